/* What the parts of the extractor share. */
#ifndef PRAD_WORKFLOW_PYRADIOMICS_STAGES_H
#define PRAD_WORKFLOW_PYRADIOMICS_STAGES_H

#include "workflow/pyradiomics/extractor.h"

/* Sets the case's mask from one channel of `mask`, which is in storage order. With diagnostics,
 * `*hash` is that of the channel as 32-bit labels. */
prad_status prad_extractor_read_mask(const prad_extractor_request *request, const prad_volume *mask,
                                     prad_pyradiomics_case *work, const char **hash,
                                     prad_error *error);

/* Appends the diagnostics of a prepared case. `arena` owns them. */
prad_status prad_extractor_diagnose(prad_arena *arena, const prad_extractor_request *request,
                                    prad_pyradiomics_case *work, const char *mask_hash,
                                    prad_value *values);

#endif
