/* The features of one lesion on one image, with what the user should know about them. */
#ifndef PRAD_WORKFLOW_TABLE_LESION_FEATURES_H
#define PRAD_WORKFLOW_TABLE_LESION_FEATURES_H

#include "workflow/view/view.h"

/* Notes what is unusual about the lesion's voxels, which `patch` covers if there are any. */
prad_status prad_lesion_note_voxels(prad_view *view, const prad_patch *patch);

/* `wanted` and `values` have an item for each feature of the source's bank. */
prad_status prad_lesion_features(prad_view *view, const prad_runtime *runtime, const bool *wanted,
                                 double *values, prad_error *error);

#endif
