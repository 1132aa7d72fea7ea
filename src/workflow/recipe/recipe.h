/* A study as settings. Every option that can change a result is one of them. */
#ifndef PRAD_WORKFLOW_RECIPE_RECIPE_H
#define PRAD_WORKFLOW_RECIPE_RECIPE_H

#include "learn/validate.h"
#include "workflow/detection/recipe.h"
#include "workflow/job.h"
#include "workflow/recipe/extraction.h"

enum {
    PRAD_RECIPE_FORMAT = 1,
    PRAD_HIGHEST_GRADE = 5,
    PRAD_MOST_GROUPS = 16 /* And so many grade sets. */
};

typedef enum prad_adc_unit {
    PRAD_ADC_UNIT_AUTOMATIC,
    PRAD_ADC_UNIT_ONE,
    PRAD_ADC_UNIT_MILLI,
    PRAD_ADC_UNIT_MICRO,
} prad_adc_unit;

/* Facts about the user's files that the files do not state. */
typedef struct prad_input_recipe {
    prad_texts columns;
    const char *encoding;
    prad_numbers b_values;
    prad_numbers echo_times_ms;
    prad_adc_unit adc_unit;
    prad_numbers times_s;
    prad_numbers arrival_s;
} prad_input_recipe;

typedef struct prad_group_recipe {
    const char *name;
    prad_texts zones;
    prad_texts images;
} prad_group_recipe;

typedef struct prad_grade_set {
    const char *name;
    prad_integers grades;
} prad_grade_set;

typedef enum prad_unit_of_analysis {
    PRAD_UNIT_LESION,
    PRAD_UNIT_PATIENT,
} prad_unit_of_analysis;

typedef struct prad_task_recipe {
    const char *label;
    prad_texts positive;
    prad_integers positive_grades;
    prad_integers left_out_grades;
    prad_texts features;
    prad_texts exclude;
    bool zone_input;
    prad_texts covariates;
    prad_unit_of_analysis unit;
    PRAD_LIST_OF(prad_group_recipe) groups;
    PRAD_LIST_OF(prad_grade_set) grade_sets;
} prad_task_recipe;

typedef enum prad_protocol {
    PRAD_PROTOCOL_LEAK_FREE,
    PRAD_PROTOCOL_PUBLISHED,
} prad_protocol;

typedef struct prad_published {
    const prad_value *set;
    prad_texts leaks;
} prad_published;

typedef struct prad_variant {
    const char *name;
    prad_texts features;
    const prad_value *set;
} prad_variant;

typedef struct prad_comparison_recipe {
    const char *title;
    prad_texts image_sets;
    PRAD_LIST_OF(prad_variant) variants;
} prad_comparison_recipe;

typedef struct prad_recipe {
    int format;
    const char *name;
    const char *title;
    const char *citation;
    double seed;
    prad_input_recipe input;
    prad_texts default_images;
    prad_texts images;
    prad_extraction extraction;
    prad_task_recipe task;
    prad_detection_recipe detection;
    prad_instances pipeline;
    prad_validation validation;
    int permutations;
    prad_protocol protocol;
    prad_published published;
    double top_share;
    prad_instances maps;
    int drivers;
    PRAD_LIST_OF(prad_variant) baselines;
    bool compare;
    PRAD_LIST_OF(prad_comparison_recipe) comparisons;
    prad_instances analyses;
} prad_recipe;

/* What a recipe can list under `analyses`. Ends with NULL. */
extern const prad_component *const prad_analyses[];

extern const prad_component prad_recipe_settings;

/* Whether a list of zones, in any of their spellings, holds this one. An empty list holds all. */
bool prad_zones_hold(const prad_texts *zones, const char *zone);

/* Refuses groups and grade sets that could not be told apart. */
prad_status prad_task_recipe_check(const prad_task_recipe *task, prad_error *error);

/* The images to take from a cohort. */
static inline const prad_texts *prad_recipe_images(const prad_recipe *recipe) {
    return recipe->images.count > 0 ? &recipe->images : &recipe->default_images;
}

/* A built-in recipe or a file, without the job's options. */
prad_status prad_recipe_read(prad_job *job, const char *name, prad_recipe *recipe);

/* Applies the job's options. */
prad_status prad_recipe_apply_options(prad_job *job, prad_recipe *recipe);

/* Both of those, for the recipe that the options name, or else the default one. */
prad_status prad_recipe_load(prad_job *job, prad_recipe *recipe);

/* The same, with every setting at its default if they name none. */
prad_status prad_recipe_load_or_default(prad_job *job, prad_recipe *recipe);

/* What to fit and how to split, under the recipe's protocol and a variant, which may be NULL. */
prad_status prad_recipe_design(prad_job *job, const prad_recipe *recipe,
                               const prad_variant *variant, prad_design *design);

/* "leak-free", "published", or "custom" for a design that leaks by the user's own settings. */
const char *prad_protocol_name(const prad_recipe *recipe, const prad_design *design);

/* Adds a sentence to `named` for each leak of the recipe under its protocol. */
prad_status prad_protocol_leaks(prad_job *job, const prad_recipe *recipe, prad_texts *named);

/* Commented YAML that reads back as the same recipe. */
prad_status prad_recipe_format(const prad_recipe *recipe, prad_text *yaml);

/* Refuses a document whose `format` is newer than ours, before its keys can puzzle the user. */
prad_status prad_check_format(const prad_value *document, int newest, prad_error *error);

#endif
