/* The tables that define a recipe's settings. */
#include "workflow/recipe/recipe.h"

#include "base/number.h"
#include "codec/yaml.h"
#include "features/bank.h"

#include <math.h>
#include <string.h>

#define SECTION_OF(type, table)                                                                    \
    &(const prad_component) {                                                                      \
        .name = #table, .settings = (table), .size = sizeof(type)                                  \
    }

static const prad_setting input_table[] = {
    {PRAD_FIELD(prad_input_recipe, columns, TEXTS), .fallback = "",
     .help = "ROLE=NAME for each column that has a role under another name (--column)."},
    {PRAD_FIELD(prad_input_recipe, encoding, TEXT), .fallback = "",
     .help = "Of the table, if it is not UTF-8 (--encoding)."},
    {PRAD_FIELD(prad_input_recipe, b_values, NUMBERS), .fallback = "",
     .help = "In s/mm², for a diffusion series that has no .bval file."},
    {PRAD_FIELD(prad_input_recipe, echo_times_ms, NUMBERS), .fallback = "",
     .help = "For a multi-echo series that has no .json file."},
    {PRAD_FIELD(prad_input_recipe, adc_unit, CHOICE), .fallback = "auto",
     .choices = (const char *const[]){"auto", "1", "1e-3", "1e-6", NULL},
     .help = "The mm²/s in one stored unit of a finished ADC map: 1, 1e-3, 1e-6, or auto to tell "
             "from each map's tissue."},
    {PRAD_FIELD(prad_input_recipe, times_s, NUMBERS), .fallback = "",
     .help = "Of each frame, for a contrast series that has no .json file."},
    {PRAD_FIELD(prad_input_recipe, arrival_s, NUMBERS), .fallback = "",
     .help = "The time of the first frame with contrast. If empty, it is found in each exam."},
    {0},
};

static const prad_setting group_table[] = {
    {PRAD_FIELD(prad_group_recipe, name, TEXT), .help = "Its name in the results."},
    {PRAD_FIELD(prad_group_recipe, zones, TEXTS), .fewest = 1, .help = "The zones of its lesions."},
    {PRAD_FIELD(prad_group_recipe, images, TEXTS), .fallback = "",
     .help = "The images whose features it uses, unless --images names others."},
    {0},
};

static const prad_setting grade_set_table[] = {
    {PRAD_FIELD(prad_grade_set, name, TEXT), .help = "Its name in the results."},
    {PRAD_FIELD(prad_grade_set, grades, INTEGERS), .maximum = PRAD_HIGHEST_GRADE, .fewest = 1,
     .help = "The Grade Groups that are positive."},
    {0},
};

static const prad_setting task_table[] = {
    {PRAD_FIELD(prad_task_recipe, label, TEXT), .fallback = "",
     .help = "The column to predict (--label). If empty, the grade."},
    {PRAD_FIELD(prad_task_recipe, positive, TEXTS), .fallback = "",
     .help = "Its positive values (--positive). If empty, the grades below, or the larger of two "
             "values."},
    {PRAD_FIELD(prad_task_recipe, positive_grades, INTEGERS), .fallback = "2, 3, 4, 5",
     .maximum = PRAD_HIGHEST_GRADE, .fewest = 1, .help = "The Grade Groups that are positive."},
    {PRAD_FIELD(prad_task_recipe, left_out_grades, INTEGERS), .fallback = "",
     .maximum = PRAD_HIGHEST_GRADE, .help = "The Grade Groups that take no part. 0 is benign."},
    {PRAD_FIELD(prad_task_recipe, features, TEXTS), .fallback = "",
     .help = "If given, only columns that match one of these patterns are features (--features)."},
    {PRAD_FIELD(prad_task_recipe, exclude, TEXTS), .fallback = "",
     .help = "Columns that match one of these are not (--exclude)."},
    {PRAD_FIELD(prad_task_recipe, zone_input, FLAG), .fallback = "false",
     .help = "Whether the model is told the zone, as inputs such as zone=PZ."},
    {PRAD_FIELD(prad_task_recipe, covariates, TEXTS), .fallback = "",
     .help = "Clinical columns that the model is given too, as inputs such as covariate:psa."},
    {PRAD_FIELD(prad_task_recipe, unit, CHOICE), .fallback = "lesion",
     .choices = (const char *const[]){"lesion", "patient", NULL},
     .help = "lesion, or patient for one label per patient and the score of the highest lesion "
             "(--unit)."},
    {PRAD_FIELD(prad_task_recipe, groups, SECTIONS),
     .section = SECTION_OF(prad_group_recipe, group_table),
     .help = "If given, each group of zones gets its own models, and other zones get none."},
    {PRAD_FIELD(prad_task_recipe, grade_sets, SECTIONS),
     .section = SECTION_OF(prad_grade_set, grade_set_table),
     .help = "If given, a task for each, in place of positive_grades. A label or positive values "
             "name one task instead."},
    {0},
};

static const prad_setting published_table[] = {
    {PRAD_FIELD(prad_published, set, DOCUMENT), .help = "Its settings, as for --set."},
    {PRAD_FIELD(prad_published, leaks, TEXTS), .fallback = "",
     .help = "What makes it optimistic, besides those settings."},
    {0},
};

static const prad_setting variant_table[] = {
    {PRAD_FIELD(prad_variant, name, TEXT), .help = "Its name in the results."},
    {PRAD_FIELD(prad_variant, features, TEXTS), .fallback = "",
     .help = "If given, it sees only the features that match one of these patterns."},
    {PRAD_FIELD(prad_variant, set, DOCUMENT),
     .help = "Its changes to the pipeline or the validation, as for --set."},
    {0},
};

static const prad_setting comparison_table[] = {
    {PRAD_FIELD(prad_comparison_recipe, title, TEXT), .help = "The table's heading."},
    {PRAD_FIELD(prad_comparison_recipe, image_sets, TEXTS), .fallback = "",
     .help = "Its rows, each the names of some images. A set that the data lacks is skipped."},
    {PRAD_FIELD(prad_comparison_recipe, variants, SECTIONS), .fewest = 1,
     .section = SECTION_OF(prad_variant, variant_table), .help = "Its columns."},
    {0},
};

static const prad_setting recipe_table[] = {
    {PRAD_FIELD(prad_recipe, format, INTEGER), .fallback = "1", .maximum = PRAD_RECIPE_FORMAT,
     .help = "The version of the recipe format."},
    {PRAD_FIELD(prad_recipe, name, TEXT), .fallback = "custom",
     .help = "The name of the headline result."},
    {PRAD_FIELD(prad_recipe, title, TEXT), .fallback = "Prostate MRI radiomics",
     .help = "The report's heading."},
    {PRAD_FIELD(prad_recipe, citation, TEXT), .fallback = "",
     .help = "The study that the recipe follows."},
    {PRAD_FIELD(prad_recipe, seed, NUMBER), .fallback = "0", .maximum = 0x1p53,
     .help = "Decides every random draw (--seed)."},
    {PRAD_FIELD(prad_recipe, input, SECTION), .section = SECTION_OF(prad_input_recipe, input_table),
     .help = "What your files do not say about themselves."},
    {PRAD_FIELD(prad_recipe, default_images, TEXTS), .fallback = "",
     .help =
         "The images to take from a cohort. With 'other' among them, those that it has, and its "
         "other 3D images."},
    {PRAD_FIELD(prad_recipe, images, TEXTS), .fallback = "",
     .help = "If given, these replace them, and select a feature table's columns by their prefix "
             "(--images)."},
    {PRAD_FIELD(prad_recipe, extraction, SECTION), .section = &prad_extraction_settings,
     .help = "From images to features."},
    {PRAD_FIELD(prad_recipe, task, SECTION), .section = SECTION_OF(prad_task_recipe, task_table),
     .help = "What to predict, and from which features."},
    {PRAD_FIELD(prad_recipe, detection, SECTION), .section = &prad_detection_settings,
     .help = "For a model of voxels rather than of lesions."},
    {PRAD_FIELD(prad_recipe, pipeline, COMPONENTS), .registry = prad_steps,
     .help = "The steps that learn, in order. Each is fitted on training rows only."},
    {PRAD_FIELD(prad_recipe, validation, SECTION), .section = &prad_validation_settings,
     .help = "How rows are held out, and how the interval is found."},
    {PRAD_FIELD(prad_recipe, permutations, INTEGER), .fallback = "0", .maximum = 100000,
     .help = "How many shuffles of the labels to analyse too (--permutations)."},
    {PRAD_FIELD(prad_recipe, protocol, CHOICE), .fallback = "leak-free",
     .choices = (const char *const[]){"leak-free", "published", NULL},
     .help = "leak-free, or published to follow the paper, leaks included (--protocol)."},
    {PRAD_FIELD(prad_recipe, published, SECTION),
     .section = SECTION_OF(prad_published, published_table), .help = "The paper's protocol."},
    {PRAD_FIELD(prad_recipe, top_share, NUMBER), .fallback = "0.01", .minimum = 1e-6, .maximum = 1,
     .help = "The share of each image's features whose families the report counts."},
    {PRAD_FIELD(prad_recipe, maps, COMPONENTS), .registry = prad_families,
     .help = "If there are any, the command maps writes these in place of extraction.families."},
    {PRAD_FIELD(prad_recipe, drivers, INTEGER), .fallback = "0", .maximum = 1000,
     .help = "How many inputs predict names for each score. Above 0 it also flags rows outside the "
             "training range."},
    {PRAD_FIELD(prad_recipe, baselines, SECTIONS),
     .section = SECTION_OF(prad_variant, variant_table),
     .help = "Simpler models to set beside the headline."},
    {PRAD_FIELD(prad_recipe, compare, FLAG), .fallback = "false",
     .help = "Whether to run the comparisons too (--compare)."},
    {PRAD_FIELD(prad_recipe, comparisons, SECTIONS),
     .section = SECTION_OF(prad_comparison_recipe, comparison_table),
     .help = "Tables of variants, as in the paper."},
    {PRAD_FIELD(prad_recipe, analyses, COMPONENTS), .registry = prad_analyses,
     .help = "Further chapters of the report."},
    {0},
};

static prad_status check_recipe(const void *settings, prad_error *error) {
    const prad_recipe *recipe = settings;
    if (recipe->seed != floor(recipe->seed)) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE, "seed: %g is not a whole number", recipe->seed);
    }
    return prad_task_recipe_check(&recipe->task, error);
}

const prad_component prad_recipe_settings = {
    .name = "recipe", .settings = recipe_table, .size = sizeof(prad_recipe), .check = check_recipe};

prad_status prad_recipe_format(const prad_recipe *recipe, prad_text *yaml) {
    return prad_yaml_format(prad_settings_write(yaml->arena, &prad_recipe_settings, recipe), yaml);
}

prad_status prad_check_format(const prad_value *document, int newest, prad_error *error) {
    const prad_value *format = prad_value_find(document, "format");
    double number = format != NULL ? format->number : 0;
    const bool is_number = format == NULL || format->text == NULL ||
                           prad_number_parse(format->text, strlen(format->text), &number);
    if (is_number && number > newest) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "it has format %g, and this prostrad reads formats up to %d. Use a newer "
                         "prostrad",
                         number, newest);
    }
    return PRAD_OK;
}
