/* What NIfTI has no place for, written beside it. */
#ifndef PRAD_WORKFLOW_OUTPUT_SIDECAR_FILES_H
#define PRAD_WORKFLOW_OUTPUT_SIDECAR_FILES_H

#include "data/volume.h"
#include "workflow/job.h"

/* Brings the .bval and .json beside `path` in line with a volume that was read from `sources` and
 * is about to be written there. Those that it writes join `written`. */
prad_status prad_sidecar_files_write(prad_job *job, const prad_texts *sources,
                                     const prad_volume *volume, const char *path,
                                     prad_texts *written);

#endif
