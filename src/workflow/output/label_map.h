/* A mask's segments as one volume. */
#ifndef PRAD_WORKFLOW_OUTPUT_LABEL_MAP_H
#define PRAD_WORKFLOW_OUTPUT_LABEL_MAP_H

#include "io/mask_file.h"
#include "workflow/job.h"

/* Makes a label map on the grid of `reference`, or for NULL on the mask's own, and tells which
 * label is which segment. Segments that overlap each get a volume of their own. */
prad_status prad_label_map_make(prad_job *job, const prad_mask *mask, const prad_volume *reference,
                                prad_volume *map);

#endif
