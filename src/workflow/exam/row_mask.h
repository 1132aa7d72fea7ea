/* The mask that a row gives for one image, and the image that it was drawn on. */
#ifndef PRAD_WORKFLOW_EXAM_ROW_MASK_H
#define PRAD_WORKFLOW_EXAM_ROW_MASK_H

#include "workflow/view/view.h"

typedef struct prad_row_mask {
    const char *path; /* NULL if the row gives none. */
    prad_mask mask;
    const prad_volume *reference;
    bool is_own; /* It was drawn on the view's image, and so moves with it. */
} prad_row_mask;

/* Opens a file of the view's exam, and takes over its notes. */
prad_status prad_view_open_file(prad_view *view, const char *cell, prad_column_kind kind,
                                prad_exam_file **file, prad_error *error);

prad_status prad_row_mask_open(prad_view *view, prad_mask_kind kind, prad_row_mask *opened,
                               prad_error *error);

/* Opens the row's zones, to tell them apart. */
prad_status prad_row_zones_open(prad_view *view, prad_row_mask *opened, prad_error *error);

/* Its segments together, on the grid that they were drawn on. */
prad_status prad_row_mask_region(const prad_view *view, const prad_row_mask *opened,
                                 prad_region *region, prad_texts *notes, prad_error *error);

/* Puts the mask and the image before the message of a failure. */
prad_status prad_row_mask_blame(const prad_view *view, const prad_row_mask *opened,
                                prad_status status, prad_error *error);

/* Sets `*point` to NULL if the row gives none. */
prad_status prad_view_read_point(const prad_view *view, double coordinates[3], const double **point,
                                 prad_error *error);

/* Fills in the view's lesion, from the row's mask or else around `point`. */
prad_status prad_view_find_lesion(prad_view *view, const double *point, prad_error *error);

#endif
