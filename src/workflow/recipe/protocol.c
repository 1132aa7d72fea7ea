/* What a recipe's protocol is called, and how it leaks. */
#include "workflow/recipe/recipe.h"

static bool leaks(const prad_design *design) {
    return !design->validation.grouped || design->validation.before_split.count > 0 ||
           design->validation.method == PRAD_SPLIT_MARGIN;
}

/* A design that leaks is never called leak-free, whichever setting made it so. */
const char *prad_protocol_name(const prad_recipe *recipe, const prad_design *design) {
    return recipe->protocol == PRAD_PROTOCOL_PUBLISHED ? "published"
           : leaks(design)                             ? "custom"
                                                       : "leak-free";
}

prad_status prad_protocol_leaks(prad_job *job, const prad_recipe *recipe, prad_texts *named) {
    prad_arena *arena = job->arena;
    const char *rows = recipe->detection.regions.count > 0 ? "voxels" : "lesions";
    prad_design design;
    PRAD_TRY(prad_recipe_design(job, recipe, NULL, &design));
    const prad_validation *validation = &design.validation;
    const bool is_by_margin = validation->method == PRAD_SPLIT_MARGIN;
    if (is_by_margin) {
        PRAD_TRY(
            PRAD_NOTE(arena, named, "The test set is chosen with the labels and a fitted model."));
    }
    if (!validation->grouped || is_by_margin) {
        PRAD_TRY(PRAD_NOTE(arena, named, "Other %s of a held-out patient stay in training.", rows));
    }
    if (validation->before_split.count > 0) {
        PRAD_TRY(PRAD_NOTE(arena, named,
                           "These pipeline steps learn from all rows, held-out ones too: %s.",
                           prad_texts_join(arena, &validation->before_split, SIZE_MAX)));
    }
    if (recipe->protocol != PRAD_PROTOCOL_PUBLISHED) {
        return PRAD_OK;
    }
    if (validation->interval == PRAD_INTERVAL_LEDELL) {
        PRAD_TRY(
            PRAD_NOTE(arena, named, "The interval treats the %s' scores as independent.", rows));
    }
    if (validation->interval == PRAD_INTERVAL_STRATIFIED) {
        PRAD_TRY(PRAD_NOTE(
            arena, named,
            "The interval resamples rows rather than patients, and takes the model as given."));
    }
    const prad_texts *others = &recipe->published.leaks;
    for (size_t index = 0; index < others->count; index++) {
        PRAD_TRY(prad_texts_add(arena, named, others->items[index]));
    }
    return PRAD_OK;
}
