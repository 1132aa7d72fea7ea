/* The settings of voxel-wise detection. */
#ifndef PRAD_WORKFLOW_DETECTION_RECIPE_H
#define PRAD_WORKFLOW_DETECTION_RECIPE_H

#include "data/setting.h"

/* The parts of a gland that can have a model. As a voxel's zone, the last means that no mask tells.
 */
typedef enum prad_territory {
    PRAD_PERIPHERAL,
    PRAD_TRANSITION,
    PRAD_WHOLE_GLAND,
    PRAD_TERRITORIES,
} prad_territory;

/* As recipes, models and tables spell them. */
extern const char *const prad_territory_names[PRAD_TERRITORIES];

typedef struct prad_candidate_recipe {
    int most;
    double peak_share;
    double least_volume_cm3;
    double least_overlap;
} prad_candidate_recipe;

typedef enum prad_voxel_weighting {
    PRAD_WEIGH_VOXELS,
    PRAD_WEIGH_EXAMS,
} prad_voxel_weighting;

typedef struct prad_detection_recipe {
    prad_texts regions;
    prad_voxel_weighting weigh;
    int sample_voxels;
    int sample_megabytes;
    bool labels_are_grades;
    prad_numbers small_tumours_cm3;
    double large_tumour_cm3;
    int examples;
    prad_candidate_recipe candidates;
} prad_detection_recipe;

enum {
    PRAD_FEWEST_SAMPLE_VOXELS = 16
};

extern const prad_component prad_detection_settings;

#endif
