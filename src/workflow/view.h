/* One lesion on one image: its regions on that image's grid, and the prepared voxels around it. */
#ifndef PRAD_WORKFLOW_VIEW_H
#define PRAD_WORKFLOW_VIEW_H

#include "report/report.h"
#include "workflow/exam.h"

typedef struct prad_view {
    prad_arena *arena;
    prad_exam *exam;
    const prad_source *source;
    size_t row;
    prad_exam_file *file;
    prad_grid grid; /* Of its regions and patches. It need not be that of the file. */
    prad_region lesion;
    prad_texts notes; /* What the user should know, gathered as the view is used. */
} prad_view;

prad_status prad_view_open(prad_arena *arena, prad_exam *exam, const prad_source *source,
                           size_t row, prad_view *view, prad_error *error);

/* The region is empty if the row names no gland. */
prad_status prad_view_gland(prad_view *view, prad_region *gland, prad_error *error);

/* The zone that holds most of the lesion by the zones mask, or "" if that tells nothing. */
prad_status prad_view_zone(prad_view *view, const char **zone, prad_error *error);

/* The image's own landmarks. */
prad_status prad_view_landmarks(prad_view *view, const prad_runtime *runtime,
                                prad_landmarks *landmarks, prad_error *error);

/* The voxels of `box` as features see them: fitted, in their unit and standardised. */
prad_status prad_view_patch(prad_view *view, const prad_runtime *runtime, const prad_box *box,
                            prad_patch *patch, prad_error *error);

#define PRAD_NO_FEATURE SIZE_MAX

/* The lesion's largest slice, about `side_mm` wide, under the map of one of the bank's features. */
prad_status prad_view_picture(prad_arena *arena, prad_view *view, const prad_runtime *runtime,
                              double side_mm, size_t feature, prad_picture *picture,
                              prad_error *error);

/* Whether the image was read, even if opening the view then failed on the lesion. */
static inline bool prad_view_has_image(const prad_view *view) {
    return view->file != NULL && view->file->volume.voxels != NULL;
}

bool prad_source_is_adc(const prad_source *source);

#endif
