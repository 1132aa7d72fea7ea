/* A cohort's features under image settings that only some of its rows contributed to. */
#include "workflow/table/feature_table.h"

#include "base/name_index.h"
#include "workflow/inspection/inspection.h"

/* Forgets what was learned. False if nothing was that its features depend on. */
static bool reopen(const prad_extraction *recipe, const prad_plan *plan, prad_image_recipe *image) {
    const prad_image_recipe *open = prad_extraction_image(recipe, image->name);
    open = open != NULL ? open : prad_extraction_image(recipe, PRAD_OTHER_IMAGE);
    image->landmarks = open->landmarks;
    image->grey_range = open->grey_range;
    return prad_image_is_open(&plan->extraction, image);
}

/* Leaves the images that have to be measured again. */
static prad_status plan_again(prad_job *job, const prad_extraction *recipe,
                              const prad_feature_table *table, const bool *chosen,
                              prad_plan *plan) {
    bool *is_changed = NULL;
    const size_t count = table->plan->extraction.images.count;
    PRAD_TRY(prad_plan_copy(job->arena, table->plan, plan));
    PRAD_NEW(job->arena, is_changed, count);
    prad_image_recipe *images = plan->extraction.images.items;
    for (size_t index = 0; index < count; index++) {
        is_changed[index] = reopen(recipe, plan, &images[index]);
    }
    PRAD_TRY(prad_inspection_learn(job, table->inspection, chosen, plan));
    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        if (is_changed[index]) {
            images[kept] = images[index];
            plan->sources[kept] = plan->sources[index];
            plan->sources[kept].image = &images[kept];
            kept++;
        }
    }
    plan->extraction.images.count = kept;
    plan->is_for_training = false;
    return PRAD_OK;
}

prad_status prad_feature_table_relearn(const prad_job *job, const prad_extraction *recipe,
                                       const bool *chosen, prad_feature_table *table) {
    /* The rows that fail have been told. */
    prad_options options = *job->options;
    options.message = NULL;
    prad_job quiet = {
        .arena = job->arena, .options = &options, .runtime = job->runtime, .error = job->error};
    prad_plan plan;
    prad_feature_table again;
    prad_name_index names;
    PRAD_TRY(plan_again(&quiet, recipe, table, chosen, &plan));
    if (plan.extraction.images.count == 0) {
        return PRAD_OK;
    }
    PRAD_TRY(prad_feature_table_extract(&quiet, &plan, NULL, &again));
    PRAD_TRY(prad_name_index_create(job->arena, &again.names, &names));
    double **before = table->values;
    PRAD_NEW(job->arena, table->values, table->names.count);
    for (size_t feature = 0; feature < table->names.count; feature++) {
        const size_t found = prad_name_index_find(&names, table->names.items[feature]);
        table->values[feature] = found < again.names.count ? again.values[found] : before[feature];
    }
    return PRAD_OK;
}
