/* An image on the voxels of its file, before it is resampled or standardised. */
#ifndef PRAD_WORKFLOW_VIEW_STORED_H
#define PRAD_WORKFLOW_VIEW_STORED_H

#include "workflow/view/view.h"

/* `box` of the view's stored grid: fitted, in its unit and free of bias. */
prad_status prad_view_stored_patch(prad_view *view, const prad_runtime *runtime,
                                   const prad_box *box, prad_patch *patch, prad_error *error);

/* The stored voxels in the slices of a lesion that has voxels, up to so far from its box. */
prad_box prad_view_surroundings(const prad_view *view, double margin_mm);

#endif
