#include "workflow/detection/recipe.h"

const char *const prad_territory_names[PRAD_TERRITORIES] = {"PZ", "TZ", "gland"};

static const prad_setting candidate_table[] = {
    {PRAD_FIELD(prad_candidate_recipe, most, INTEGER), .fallback = "5", .minimum = 1,
     .maximum = 1000, .help = "The most to list for one exam."},
    {PRAD_FIELD(prad_candidate_recipe, peak_share, NUMBER), .fallback = "0.5", .maximum = 1,
     .help = "A candidate takes the connected voxels with this share of its peak probability."},
    {PRAD_FIELD(prad_candidate_recipe, least_volume_cm3, NUMBER), .fallback = "0.02",
     .maximum = 1000, .help = "Smaller ones are left out."},
    {PRAD_FIELD(prad_candidate_recipe, least_overlap, NUMBER), .fallback = "0.1", .minimum = 1e-6,
     .maximum = 1, .help = "The intersection over union with which a candidate hits a tumour."},
    {0},
};

static const prad_component candidate_settings = {
    .name = "candidates", .settings = candidate_table, .size = sizeof(prad_candidate_recipe)};

static const prad_setting detection_table[] = {
    {PRAD_FIELD(prad_detection_recipe, regions, TEXTS), .fallback = "",
     .help = "Those of PZ, TZ and gland that each get a model of voxels. If empty, the recipe "
             "grades lesions."},
    {PRAD_FIELD(prad_detection_recipe, weigh, CHOICE), .fallback = "voxels",
     .choices = (const char *const[]){"voxels", "exams", NULL},
     .help = "What counts alike in training: every voxel, or each exam's cancer and each exam's "
             "benign tissue."},
    {PRAD_FIELD(prad_detection_recipe, sample_voxels, INTEGER), .fallback = "1000",
     .minimum = PRAD_FEWEST_SAMPLE_VOXELS, .maximum = 10000000,
     .help = "The most voxels of one exam that training sees. Scoring uses all."},
    {PRAD_FIELD(prad_detection_recipe, sample_megabytes, INTEGER), .fallback = "512", .minimum = 1,
     .maximum = 1000000,
     .help = "The memory for all exams' samples. In a large cohort, each exam gives fewer voxels."},
    {PRAD_FIELD(prad_detection_recipe, labels_are_grades, FLAG), .fallback = "false",
     .help = "Whether a lesion mask's highest label is the exam's Grade Group, for the report "
             "alone. A grade column comes first."},
    {PRAD_FIELD(prad_detection_recipe, small_tumours_cm3, NUMBERS), .fallback = "0.5, 1",
     .maximum = 1000, .help = "Tumours under each of these volumes are compared with large ones."},
    {PRAD_FIELD(prad_detection_recipe, large_tumour_cm3, NUMBER), .fallback = "1", .maximum = 1000,
     .help = "A tumour over this volume is large."},
    {PRAD_FIELD(prad_detection_recipe, examples, INTEGER), .fallback = "3", .maximum = 20,
     .help = "The exams whose heat maps the report shows."},
    {PRAD_FIELD(prad_detection_recipe, candidates, SECTION), .section = &candidate_settings,
     .help = "The lesions that are listed from a probability map."},
    {0},
};

static prad_status check_detection(const void *settings, prad_error *error) {
    const prad_detection_recipe *recipe = settings;
    const prad_texts known = {PRAD_TERRITORIES, (const char **)prad_territory_names};
    for (size_t index = 0; index < recipe->regions.count; index++) {
        if (!prad_texts_has(&known, recipe->regions.items[index])) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "regions: '%s' is not known. Choose from PZ, TZ, gland",
                             recipe->regions.items[index]);
        }
    }
    for (size_t index = 0; index < recipe->small_tumours_cm3.count; index++) {
        if (recipe->small_tumours_cm3.items[index] > recipe->large_tumour_cm3) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "small_tumours_cm3: a tumour under %g cm³ could be large too. Lower "
                             "it, or raise large_tumour_cm3",
                             recipe->small_tumours_cm3.items[index]);
        }
    }
    return PRAD_OK;
}

const prad_component prad_detection_settings = {.name = "detection",
                                                .settings = detection_table,
                                                .size = sizeof(prad_detection_recipe),
                                                .check = check_detection};
