/* The settings of voxel-wise detection. */
#ifndef PRAD_WORKFLOW_DETECTION_RECIPE_H
#define PRAD_WORKFLOW_DETECTION_RECIPE_H

#include "data/setting.h"

typedef struct prad_detection_recipe {
    prad_texts regions;
} prad_detection_recipe;

extern const prad_component prad_detection_settings;

#endif
