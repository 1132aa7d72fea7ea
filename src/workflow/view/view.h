/* One lesion on one image: its regions on that image's grid, and the prepared voxels around it. */
#ifndef PRAD_WORKFLOW_VIEW_VIEW_H
#define PRAD_WORKFLOW_VIEW_VIEW_H

#include "report/report.h"
#include "workflow/exam/exam.h"

typedef struct prad_view {
    prad_arena *arena;
    prad_exam *exam;
    const prad_source *source;
    size_t row;
    prad_exam_file *file;
    prad_affine to_anatomy; /* From the file's millimetres to those of the T2w image. */
    prad_grid stored;       /* The file's grid, moved by that. */
    prad_grid grid;         /* Of its regions and patches. */
    bool
        has_foreign_grid; /* `grid` is another image's, and what lies beyond this one is missing. */
    prad_region lesion;
    prad_region outline; /* The lesion, before a square or a perturbation took its place. */
    prad_region drawn;   /* On the stored grid, if the lesion was interpolated from there. */
    double noise;        /* The deviation of what is added to each stored voxel. */
    prad_random noise_stream;
    bool uses_splines; /* In place of the interpolation that the recipe names. */
    double adc_unit;   /* The mm²/s in 1 of a patch of stored values, if that is known; else 0. */
    prad_texts notes;  /* What the user should know, gathered as the view is used. */
} prad_view;

prad_status prad_view_open(prad_arena *arena, prad_exam *exam, const prad_source *source,
                           size_t row, prad_view *view, prad_error *error);

/* The same, with no lesion. */
prad_status prad_view_open_image(prad_arena *arena, prad_exam *exam, const prad_source *source,
                                 size_t row, prad_view *view, prad_error *error);

/* The region is empty if the row names no gland. */
prad_status prad_view_gland_on(prad_view *view, const prad_grid *grid, prad_region *gland,
                               prad_error *error);

static inline prad_status prad_view_gland(prad_view *view, prad_region *gland, prad_error *error) {
    return prad_view_gland_on(view, &view->grid, gland, error);
}

/* The zone that holds most of the lesion by the zones mask, or "" if that tells nothing. */
prad_status prad_view_zone(prad_view *view, const char **zone, prad_error *error);

/* That zone's voxels, or none. */
prad_status prad_view_zone_region(prad_view *view, prad_region *zone, prad_error *error);

/* Whether the row's lesion cannot do without the source's image, by its `needed_zones`. */
prad_status prad_row_needs_image(prad_exam *exam, const prad_source *source, size_t row,
                                 bool *is_needed);

/* The image's own landmarks. */
prad_status prad_view_landmarks(prad_view *view, const prad_runtime *runtime,
                                prad_landmarks *landmarks, prad_error *error);

/* The voxels of `box` as features see them: fitted, in their unit, corrected, resampled and
 * standardised. */
prad_status prad_view_patch(prad_view *view, const prad_runtime *runtime, const prad_box *box,
                            prad_patch *patch, prad_error *error);

/* The deviation of the image's own noise around a lesion that has voxels. */
prad_status prad_view_measure_noise(prad_view *view, const prad_runtime *runtime, double *noise,
                                    prad_error *error);

/* One of the perturbed copies of that lesion. */
prad_status prad_view_perturb(prad_arena *arena, const prad_view *view, size_t copy, double noise,
                              prad_view *perturbed);

#define PRAD_NO_FEATURE SIZE_MAX

/* The lesion's largest slice, about `side_mm` wide, under the map of one of the bank's features. */
prad_status prad_view_picture(prad_arena *arena, prad_view *view, const prad_runtime *runtime,
                              double side_mm, size_t feature, prad_picture *picture,
                              prad_error *error);

/* Whether the image was read, even if opening the view then failed on the lesion. */
static inline bool prad_view_has_image(const prad_view *view) {
    return view->file != NULL && view->file->volume.voxels != NULL;
}

static inline bool prad_units_agree(double first, double second) {
    return first < 1.01 * second && second < 1.01 * first;
}

/* A scene of the view's lesion, which still lacks its patch and its gland. */
prad_scene prad_view_scene(const prad_view *view);

bool prad_source_is_adc(const prad_source *source);

#endif
