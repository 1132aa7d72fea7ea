#include "learn/pipeline.h"

#include <math.h>

prad_status prad_pipeline_check(const prad_instances *steps, prad_error *error) {
    if (steps->count == 0 || !prad_step_of(&steps->items[steps->count - 1])->is_learner) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "pipeline: the last step is not a learner. End with one, such as "
                         "'logistic'");
    }
    for (size_t index = 0; index + 1 < steps->count; index++) {
        if (prad_step_of(&steps->items[index])->is_learner) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "pipeline: the learner '%s' is step %zu of %zu. Keep one learner, as "
                             "the last step",
                             steps->items[index].component->name, index + 1, steps->count);
        }
    }
    return PRAD_OK;
}

static prad_status check_gap(const prad_instances *steps, const char *name, prad_error *error) {
    for (size_t index = 0; index < steps->count; index++) {
        if (prad_step_of(&steps->items[index])->fills_gaps) {
            return PRAD_OK;
        }
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "the feature '%s' has missing values, and no step of the pipeline fills them. "
                     "Train with the step 'impute' before the learner",
                     name);
}

prad_status prad_pipeline_check_data(const prad_instances *steps, const prad_dataset *dataset,
                                     const prad_training *whole, prad_error *error) {
    if (dataset->features == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "there are no features to learn from. Choose at least one");
    }
    const prad_step *learner = prad_step_of(&steps->items[steps->count - 1]);
    if (dataset->features < learner->fewest_features) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the learner '%s' needs at least %zu features, and has %zu. Offer more, "
                         "or use another learner",
                         learner->component.name, learner->fewest_features, dataset->features);
    }
    for (size_t feature = 0; whole->has_gaps != NULL && feature < dataset->features; feature++) {
        if (whole->has_gaps[feature]) {
            return check_gap(steps, dataset->feature_names[feature], error);
        }
    }
    return PRAD_OK;
}

prad_status prad_check_filled(const prad_training *training, const char *place, prad_error *error) {
    for (size_t column = 0; training->has_gaps != NULL && column < training->columns; column++) {
        if (training->has_gaps[training->feature[column]]) {
            return PRAD_FAIL(
                error, PRAD_ERROR_INPUT,
                "%s: it meets missing values. Put 'impute' ahead of it in the "
                "pipeline, and in validation.before_split if it works before the split",
                place);
        }
    }
    return PRAD_OK;
}

prad_status prad_pipeline_fit(prad_arena *arena, const prad_fit_context *context,
                              const prad_instances *steps, prad_training *training,
                              prad_pipeline *pipeline, prad_error *error) {
    *pipeline = (prad_pipeline){.count = steps->count};
    PRAD_NEW(arena, pipeline->steps, steps->count);
    prad_fit_context own = *context;
    for (size_t index = 0; index < steps->count; index++) {
        prad_fitted_step *fitted = &pipeline->steps[index];
        own.learner = context->learner != NULL ? context->learner : &steps->items[steps->count - 1];
        fitted->step = prad_step_of(&steps->items[index]);
        fitted->settings = steps->items[index].settings;
        PRAD_ASSIGN_OR_RETURN(fitted->learned,
                              prad_arena_zeroed(arena, 1, fitted->step->learned.size));
        if (fitted->step->refuses_gaps) {
            PRAD_TRY(prad_check_filled(training, fitted->step->component.name, error));
        }
        PRAD_TRY(fitted->step->fit(arena, &own, training, fitted, error));
        own.prepared = NULL;
    }
    return PRAD_OK;
}

prad_numbers *prad_column_list(const prad_fitted_step *fitted, size_t list) {
    return (prad_numbers *)((char *)fitted->learned + fitted->step->learned.settings[list].offset);
}

size_t prad_numbers_per_column(const prad_fitted_step *fitted) {
    const prad_step *step = fitted->step;
    return step->numbers_per_column != NULL ? step->numbers_per_column(fitted->learned) : 1;
}

static void cut_list(prad_numbers *list, size_t each, const size_t *wanted, size_t count) {
    if (list->count > count * each) {
        for (size_t index = 0; index < count; index++) {
            for (size_t number = 0; number < each; number++) {
                list->items[index * each + number] = list->items[wanted[index] * each + number];
            }
        }
        list->count = count * each;
    }
}

prad_status prad_pipeline_cut_down(prad_arena *arena, size_t columns, prad_pipeline *pipeline) {
    size_t count = columns;
    for (size_t index = 0; index < pipeline->count; index++) {
        count = pipeline->steps[index].kept != NULL ? pipeline->steps[index].kept_count : count;
    }
    size_t *wanted = NULL;
    PRAD_NEW_UNSET(arena, wanted, count);
    for (size_t input = 0; input < count; input++) {
        wanted[input] = input;
    }
    for (size_t index = pipeline->count; index-- > 0;) {
        prad_fitted_step *fitted = &pipeline->steps[index];
        for (size_t input = 0; fitted->kept != NULL && input < count; input++) {
            wanted[input] = fitted->kept[wanted[input]];
        }
        fitted->kept = NULL;
        for (size_t list = 0; list < fitted->step->column_lists; list++) {
            cut_list(prad_column_list(fitted, list), prad_numbers_per_column(fitted), wanted,
                     count);
        }
    }
    pipeline->input_count = count;
    pipeline->inputs = wanted;
    return PRAD_OK;
}

void prad_pipeline_apply(const prad_pipeline *pipeline, const prad_batch *batch) {
    for (size_t index = 0; index < pipeline->count; index++) {
        const prad_fitted_step *fitted = &pipeline->steps[index];
        if (fitted->step->apply != NULL) {
            fitted->step->apply(fitted->learned, batch);
        }
    }
    if (batch->margins != NULL && !pipeline->steps[pipeline->count - 1].step->has_margins) {
        const double threshold = prad_pipeline_threshold(pipeline);
        for (size_t row = 0; row < batch->rows; row++) {
            batch->margins[row] = batch->scores[row] - threshold;
        }
    }
}

prad_status prad_pipeline_score(const prad_pipeline *pipeline, prad_isa isa,
                                const prad_training *rows, double *scores, double *margins) {
    PRAD_SCRATCH(scratch);
    prad_batch batch = {.isa = isa, .rows = rows->rows};
    batch.scores = scores;
    batch.margins = margins;
    PRAD_NEW_UNSET(&scratch, batch.values, batch.rows * pipeline->input_count);
    for (size_t input = 0; input < pipeline->input_count; input++) {
        prad_training_copy_column(rows, pipeline->inputs[input], batch.values + input * batch.rows);
    }
    const char **sites = NULL;
    if (prad_training_site_name(rows, 0) != NULL) {
        PRAD_NEW_UNSET(&scratch, sites, batch.rows);
        for (size_t row = 0; row < batch.rows; row++) {
            sites[row] = prad_training_site_name(rows, row);
        }
    }
    batch.sites = sites;
    prad_pipeline_apply(pipeline, &batch);
    return PRAD_OK;
}

double prad_pipeline_threshold(const prad_pipeline *pipeline) {
    const prad_fitted_step *learner = &pipeline->steps[pipeline->count - 1];
    return learner->step->threshold != NULL ? learner->step->threshold(learner->learned) : NAN;
}

double prad_pipeline_site_intercept(const prad_pipeline *pipeline, const char *site) {
    double sum = 0;
    for (size_t index = 0; index < pipeline->count; index++) {
        const prad_fitted_step *fitted = &pipeline->steps[index];
        if (fitted->step->site_intercept != NULL) {
            sum += fitted->step->site_intercept(fitted->learned, site);
        }
    }
    return sum;
}

double prad_pipeline_probability(const prad_pipeline *pipeline, double score, const char *site) {
    const prad_fitted_step *learner = &pipeline->steps[pipeline->count - 1];
    if (learner->step->probability == NULL) {
        return NAN;
    }
    const double intercept = prad_pipeline_site_intercept(pipeline, site);
    return learner->step->probability(learner->learned,
                                      isnan(intercept) ? score : score + intercept);
}
