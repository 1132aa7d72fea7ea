/* The voxels of one exam's gland: their labels, their features and their scores. */
#ifndef PRAD_WORKFLOW_DETECTION_VOXELS_H
#define PRAD_WORKFLOW_DETECTION_VOXELS_H

#include "base/name_index.h"
#include "learn/patient_folds.h"
#include "workflow/exam/loop.h"
#include "workflow/view/exam_view.h"

/* The features of a plan whose image settings are learned. */
typedef struct prad_voxel_features {
    prad_plan plan;
    prad_texts names; /* IMAGE-FEATURE, by image. */
    prad_name_index index;
    size_t *image; /* Of each. */
    size_t *in_bank;
} prad_voxel_features;

/* Lists those of `features->plan` that the task's patterns allow. */
prad_status prad_voxel_features_list(prad_job *job, const prad_task_recipe *task,
                                     prad_voxel_features *features);

/* Each list has an item per voxel of the gland, in storage order. */
typedef struct prad_gland {
    prad_exam_view view;
    const prad_row_visit *visit;
    size_t count;
    size_t *offset; /* In the gland's box. */
    uint8_t *zone;  /* A prad_territory. */
    bool *is_cancer;
} prad_gland;

typedef prad_status (*prad_gland_task)(prad_arena *scratch, const void *shared, prad_gland *gland);

/* Opens the visit's row for `task`, and keeps its notes and any problem with its files. */
prad_status prad_gland_visit(const prad_row_visit *visit, prad_gland_task task, const void *shared,
                             prad_texts *notes, prad_texts *problems);

static inline bool prad_territory_holds(prad_territory territory, uint8_t zone) {
    return territory == PRAD_WHOLE_GLAND || territory == zone;
}

static inline double prad_voxel_volume_cm3(const prad_grid *grid) {
    const double volume_mm3 = prad_affine_determinant(&grid->index_to_world);
    return (volume_mm3 < 0 ? -volume_mm3 : volume_mm3) / 1000;
}

/* Fills columns[feature] at `voxels`, unless it is NULL. */
prad_status prad_gland_features(prad_gland *gland, const prad_voxel_features *features,
                                const prad_region *voxels, double *const *columns);

/* One of the images over `box`, as features see it. A missing voxel takes the value of the next
 * slice, if that has one. */
prad_status prad_gland_image(prad_gland *gland, const prad_plan *plan, size_t image,
                             const prad_box *box, prad_patch *patch);

/* `values`, one per voxel, over `box`, with NaN outside the gland. */
prad_status prad_gland_spread(prad_arena *arena, const prad_gland *gland, const double *values,
                              const prad_box *box, prad_patch *patch);

typedef struct prad_gland_scores {
    const prad_predictor *predictors[PRAD_TERRITORIES]; /* NULL where there is no model. */
    prad_odds_scale scales[PRAD_TERRITORIES];
    double *of_model[PRAD_TERRITORIES]; /* Of every voxel, or NULL. NaN for a missing feature. */
} prad_gland_scores;

/* Computes the features that the predictors use, and no others, and fills in `of_model`. */
prad_status prad_gland_score(prad_arena *arena, prad_gland *gland,
                             const prad_voxel_features *features, prad_gland_scores *scores);

/* The model that speaks for a zone: its own, or else the whole gland's, which may be absent too. */
static inline prad_territory prad_model_of_zone(const prad_gland_scores *scores, uint8_t zone) {
    return scores->predictors[zone] != NULL ? (prad_territory)zone : PRAD_WHOLE_GLAND;
}

/* Of each voxel, by the model of its zone or by the whole gland's. NaN where that has none. */
prad_status prad_gland_probabilities(prad_arena *arena, const prad_gland *gland,
                                     const prad_gland_scores *scores, bool is_zone_aware,
                                     double **probabilities);

#endif
