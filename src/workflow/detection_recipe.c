#include "workflow/detection_recipe.h"

static const prad_setting detection_table[] = {
    {PRAD_FIELD(prad_detection_recipe, regions, TEXTS), .fallback = "",
     .help = "The regions that each get a model of voxels. If empty, the recipe grades lesions."},
    {0},
};

const prad_component prad_detection_settings = {
    .name = "detection", .settings = detection_table, .size = sizeof(prad_detection_recipe)};
