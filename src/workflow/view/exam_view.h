/* A whole exam on one grid, for work voxel by voxel. Its plan comes from prad_plan_exams. */
#ifndef PRAD_WORKFLOW_VIEW_EXAM_VIEW_H
#define PRAD_WORKFLOW_VIEW_EXAM_VIEW_H

#include "workflow/view/view.h"

typedef struct prad_exam_view {
    /* The reference image's, at that image's `spacing_mm`. Every region and view lies on it. */
    prad_grid grid;
    /* The T2w image if the plan has one, and else its first. Maps are written on this grid, in this
     * storage order. */
    const prad_volume *reference;
    prad_grid
        reference_grid; /* Its voxels, where registration has put them. Resample maps to this. */
    /* One for each of the plan's sources, for prad_view_patch. A voxel that lies beyond an image is
     * NaN. Each gathers notes of its own. */
    prad_view *views;
    prad_region gland; /* Never empty. */
    /* They divide the gland between them, or are both empty if no mask gives zones. The central
     * zone and the anterior stroma go with the transition zone. */
    prad_region peripheral;
    prad_region transition;
    /* Every label of the lesion mask, also where it leaves the gland. It may well be empty. */
    prad_region cancer;
    double highest_label; /* Of that mask, or 0. */
    bool has_cancer_mask; /* False if the row names none, as for a new patient. */
} prad_exam_view;

prad_status prad_exam_view_open(prad_arena *arena, prad_exam *exam, size_t row,
                                prad_exam_view *whole, prad_error *error);

/* Divides the gland of `whole`, which lies on the view's grid, by the row's zones mask. */
prad_status prad_exam_view_find_zones(prad_view *view, prad_exam_view *whole, prad_error *error);

/* The cancer as it was drawn, placed on another grid. */
prad_status prad_exam_view_cancer_on(const prad_exam_view *whole, const prad_grid *grid,
                                     prad_region *cancer, prad_error *error);

#endif
