#include "learn/predictor.h"

#include "learn/classes.h"
#include "num/rounding.h"

#include <float.h>
#include <math.h>
#include <string.h>

struct prad_predictor {
    prad_texts inputs;
    prad_instances steps;
    prad_pipeline pipeline;
    prad_numbers ranges; /* Each input's low and high end. May be empty. */
};

prad_status prad_predictor_of(prad_arena *arena, const prad_instances *steps,
                              const prad_pipeline *cut_down, const char *const *feature_names,
                              const prad_predictor **predictor) {
    prad_predictor *made = NULL;
    PRAD_NEW(arena, made, 1);
    *made = (prad_predictor){.steps = *steps, .pipeline = *cut_down};
    *predictor = made;
    for (size_t input = 0; input < cut_down->input_count; input++) {
        PRAD_TRY(prad_texts_add(arena, &made->inputs, feature_names[cut_down->inputs[input]]));
    }
    return PRAD_OK;
}

/* The ends lie strictly outside the values, so they are no patient's own. */
static void find_range(const double *values, size_t rows, double *ends) {
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t row = 0; row < rows; row++) {
        low = fmin(low, values[row]);
        high = fmax(high, values[row]);
    }
    const double size = fmax(fabs(low), fabs(high));
    const double reach = fmax(high / 20 - low / 20, size > 0 ? 1e-9 * size : 1e-9);
    const bool is_usable = low <= high && size < DBL_MAX / 2;
    ends[0] = is_usable ? prad_round_between(low - 2 * reach, low) : -DBL_MAX;
    ends[1] = is_usable ? prad_round_between(high, high + 2 * reach) : DBL_MAX;
}

static prad_status find_ranges(prad_arena *arena, const prad_dataset *dataset,
                               prad_predictor *predictor) {
    const prad_pipeline *pipeline = &predictor->pipeline;
    predictor->ranges.count = 2 * pipeline->input_count;
    PRAD_NEW(arena, predictor->ranges.items, predictor->ranges.count);
    for (size_t input = 0; input < pipeline->input_count; input++) {
        find_range(dataset->values + pipeline->inputs[input] * dataset->rows, dataset->rows,
                   predictor->ranges.items + 2 * input);
    }
    return PRAD_OK;
}

prad_status prad_predictor_fit(prad_arena *arena, const prad_runtime *runtime,
                               const prad_design *design, const prad_dataset *dataset,
                               const prad_predictor **predictor, prad_error *error) {
    const bool by_patient = dataset->lesions != NULL;
    dataset = by_patient ? dataset->lesions : dataset;
    PRAD_TRY(prad_design_check(design, error));
    PRAD_TRY(prad_check_classes(dataset, 1, error));
    const prad_instances *steps = &design->pipeline;
    const prad_fit_context context = {.runtime = runtime,
                                      .seed = design->seed,
                                      .grouped = design->validation.grouped,
                                      .by_patient = by_patient,
                                      .fits = 1};
    __attribute__((cleanup(prad_workspace_free))) prad_workspace workspace = {0};
    prad_training whole;
    prad_pipeline pipeline;
    PRAD_TRY(prad_training_of(arena, dataset, &workspace, &whole));
    PRAD_TRY(prad_pipeline_check_data(steps, dataset, &whole, error));
    PRAD_TRY(prad_pipeline_fit(arena, &context, steps, &whole, &pipeline, error));
    PRAD_TRY(prad_pipeline_cut_down(arena, dataset->features, &pipeline));
    PRAD_TRY(prad_predictor_of(arena, steps, &pipeline, dataset->feature_names, predictor));
    return find_ranges(arena, dataset, (prad_predictor *)*predictor);
}

const prad_pipeline *prad_predictor_pipeline(const prad_predictor *predictor) {
    return &predictor->pipeline;
}

const prad_texts *prad_predictor_inputs(const prad_predictor *predictor) {
    return &predictor->inputs;
}

const double *prad_predictor_weights(const prad_predictor *predictor) {
    const prad_fitted_step *learner = &predictor->pipeline.steps[predictor->pipeline.count - 1];
    return learner->step->weights != NULL ? learner->step->weights(learner->learned) : NULL;
}

prad_status prad_predictor_describe(prad_arena *arena, const prad_predictor *predictor,
                                    prad_texts *sentences) {
    for (size_t index = 0; index < predictor->pipeline.count; index++) {
        const prad_fitted_step *fitted = &predictor->pipeline.steps[index];
        PRAD_TRY(prad_texts_add(arena, sentences,
                                fitted->step->describe(arena, fitted->settings, fitted->learned)));
    }
    return PRAD_OK;
}

/* The batch holds what the learner saw. */
static void explain(const prad_predictor *predictor, const prad_batch *batch,
                    double *contributions) {
    const prad_fitted_step *learner = &predictor->pipeline.steps[predictor->pipeline.count - 1];
    if (learner->step->explain != NULL) {
        learner->step->explain(learner->learned, batch, contributions);
        return;
    }
    const double *weights = prad_predictor_weights(predictor);
    for (size_t index = 0; index < predictor->inputs.count * batch->rows; index++) {
        contributions[index] =
            weights != NULL ? weights[index / batch->rows] * batch->values[index] : NAN;
    }
}

static void copy_lines(double *to, size_t to_stride, const double *from, size_t from_stride,
                       size_t lines, size_t length) {
    for (size_t line = 0; line < lines; line++) {
        memcpy(to + line * to_stride, from + line * from_stride, length * sizeof *to);
    }
}

prad_status prad_predictor_predict(const prad_runtime *runtime, const prad_predictor *predictor,
                                   const prad_new_rows *rows, const prad_predictions *predictions) {
    /* Few enough that the steps' copy of them stays in the cache. */
    const size_t most_rows = 64;
    const size_t inputs = predictor->inputs.count;
    PRAD_SCRATCH(scratch);
    prad_batch batch = {.isa = runtime->isa};
    PRAD_NEW_UNSET(&scratch, batch.values, 2 * inputs * most_rows);
    double *shares = batch.values + inputs * most_rows;
    for (size_t first = 0; first < rows->count; first += most_rows) {
        batch.rows = rows->count - first < most_rows ? rows->count - first : most_rows;
        batch.scores = predictions->scores + first;
        batch.margins = predictions->margins != NULL ? predictions->margins + first : NULL;
        batch.sites = rows->sites != NULL ? rows->sites + first : NULL;
        copy_lines(batch.values, batch.rows, rows->values + first, rows->count, inputs, batch.rows);
        prad_pipeline_apply(&predictor->pipeline, &batch);
        for (size_t row = 0; predictions->probabilities != NULL && row < batch.rows; row++) {
            predictions->probabilities[first + row] = prad_pipeline_probability(
                &predictor->pipeline, batch.scores[row], prad_batch_site(&batch, row));
        }
        if (predictions->contributions != NULL) {
            explain(predictor, &batch, shares);
            copy_lines(predictions->contributions + first, rows->count, shares, batch.rows, inputs,
                       batch.rows);
        }
    }
    return PRAD_OK;
}

prad_status prad_predictor_margins(const prad_runtime *runtime, const prad_predictor *predictor,
                                   const double *values, size_t rows, double *scores,
                                   double *margins) {
    return prad_predictor_predict(runtime, predictor, &(prad_new_rows){rows, values, NULL},
                                  &(prad_predictions){.scores = scores, .margins = margins});
}

bool prad_predictor_knows_site(const prad_predictor *predictor, const char *site) {
    return !isnan(prad_pipeline_site_intercept(&predictor->pipeline, site));
}

prad_input_range prad_predictor_range(const prad_predictor *predictor, size_t input) {
    const double *ends = predictor->ranges.items;
    return predictor->ranges.count > 0 ? (prad_input_range){ends[2 * input], ends[2 * input + 1]}
                                       : (prad_input_range){-INFINITY, INFINITY};
}

prad_status prad_predictor_apply(const prad_runtime *runtime, const prad_predictor *predictor,
                                 const double *values, size_t rows, double *scores) {
    return prad_predictor_margins(runtime, predictor, values, rows, scores, NULL);
}

double prad_predictor_threshold(const prad_predictor *predictor) {
    return prad_pipeline_threshold(&predictor->pipeline);
}

double prad_predictor_probability(const prad_predictor *predictor, double score) {
    return prad_pipeline_probability(&predictor->pipeline, score, NULL);
}

bool prad_predictor_has_log_odds(const prad_predictor *predictor) {
    return predictor->pipeline.steps[predictor->pipeline.count - 1].step->has_log_odds;
}

/* What the steps before the learner make of a value in every input. */
static void transform(const prad_predictor *predictor, double value, const prad_batch *batch) {
    for (size_t input = 0; input < predictor->inputs.count; input++) {
        batch->values[input] = value;
    }
    prad_pipeline before = predictor->pipeline;
    before.count--;
    prad_pipeline_apply(&before, batch);
}

prad_status prad_predictor_equation(prad_arena *arena, const prad_predictor *predictor,
                                    double *intercept, const double **weights) {
    const double *scaled = prad_predictor_weights(predictor);
    *weights = NULL;
    for (size_t index = 0; index < predictor->pipeline.count; index++) {
        scaled = predictor->pipeline.steps[index].step->bends_columns ? NULL : scaled;
    }
    if (scaled == NULL) {
        return PRAD_OK;
    }
    /* Steps only shift and stretch a column, so two values give its slope. They are far apart so
     * that the shift cannot swamp it. */
    const double far = 0x1p200;
    prad_batch at_zero = {.rows = 1, .scores = intercept};
    prad_batch at_far = {.rows = 1};
    PRAD_NEW(arena, at_zero.values, predictor->inputs.count);
    PRAD_NEW(arena, at_far.values, predictor->inputs.count);
    transform(predictor, 0, &at_zero);
    transform(predictor, far, &at_far);
    for (size_t input = 0; input < predictor->inputs.count; input++) {
        at_far.values[input] = scaled[input] * (at_far.values[input] - at_zero.values[input]) / far;
    }
    *weights = at_far.values;
    const prad_fitted_step *learner = &predictor->pipeline.steps[predictor->pipeline.count - 1];
    learner->step->apply(learner->learned, &at_zero);
    return PRAD_OK;
}

typedef struct saved_step {
    const char *step;
    const prad_value *values;
} saved_step;

typedef struct saved_predictor {
    prad_texts inputs;
    prad_instances pipeline;
    PRAD_LIST_OF(saved_step) learned;
    prad_numbers ranges;
} saved_predictor;

static const prad_setting saved_step_table[] = {
    {PRAD_FIELD(saved_step, step, TEXT)},
    {PRAD_FIELD(saved_step, values, DOCUMENT)},
    {0},
};

static const prad_component saved_step_layout = {
    .name = "learned", .settings = saved_step_table, .size = sizeof(saved_step)};

static const prad_setting saved_table[] = {
    {PRAD_FIELD(saved_predictor, inputs, TEXTS)},
    {PRAD_FIELD(saved_predictor, pipeline, COMPONENTS), .registry = prad_steps},
    {PRAD_FIELD(saved_predictor, learned, SECTIONS), .section = &saved_step_layout},
    {PRAD_FIELD(saved_predictor, ranges, NUMBERS), .fallback = ""},
    {0},
};

static const prad_component saved_layout = {
    .name = "predictor", .settings = saved_table, .size = sizeof(saved_predictor)};

prad_value *prad_predictor_save(prad_arena *arena, const prad_predictor *predictor) {
    saved_predictor saved = {
        .inputs = predictor->inputs, .pipeline = predictor->steps, .ranges = predictor->ranges};
    saved.learned.count = predictor->pipeline.count;
    saved.learned.items = prad_arena_zeroed(arena, saved.learned.count, sizeof(saved_step));
    if (saved.learned.items == NULL) {
        return NULL;
    }
    for (size_t index = 0; index < saved.learned.count; index++) {
        const prad_fitted_step *fitted = &predictor->pipeline.steps[index];
        saved.learned.items[index] =
            (saved_step){fitted->step->component.name,
                         prad_settings_write(arena, &fitted->step->learned, fitted->learned)};
    }
    prad_value *map = prad_settings_write(arena, &saved_layout, &saved);
    return prad_arena_status(arena) == PRAD_OK ? map : NULL;
}

static prad_status load_step(prad_arena *arena, const saved_step *saved, size_t inputs,
                             prad_fitted_step *fitted, prad_error *error) {
    const prad_step *step = fitted->step;
    if (strcmp(saved->step, step->component.name) != 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "what '%s' learned is in its place", saved->step);
    }
    PRAD_ASSIGN_OR_RETURN(fitted->learned, prad_arena_zeroed(arena, 1, step->learned.size));
    PRAD_TRY(prad_settings_read(arena, &step->learned, saved->values, fitted->learned, error));
    if (step->restore != NULL) {
        PRAD_TRY(step->restore(arena, fitted->learned, error));
    }
    if (step->width != NULL && step->width(fitted->learned) != inputs) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "it has %zu features for %zu inputs",
                         step->width(fitted->learned), inputs);
    }
    for (size_t list = 0; list < step->column_lists; list++) {
        const size_t count = prad_column_list(fitted, list)->count;
        if (count != inputs * prad_numbers_per_column(fitted)) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT, "%s: there are %zu for %zu inputs",
                             step->learned.settings[list].name, count, inputs);
        }
    }
    return PRAD_OK;
}

static prad_status load(prad_arena *arena, const prad_value *map, prad_predictor *made,
                        prad_error *error) {
    saved_predictor saved = {0};
    PRAD_TRY(prad_settings_read(arena, &saved_layout, map, &saved, error));
    PRAD_TRY(prad_pipeline_check(&saved.pipeline, error));
    if (saved.learned.count != saved.pipeline.count) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "learned: there are %zu items for %zu steps",
                         saved.learned.count, saved.pipeline.count);
    }
    if (saved.ranges.count > 0 && saved.ranges.count != 2 * saved.inputs.count) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "ranges: there are %zu ends for %zu inputs",
                         saved.ranges.count, saved.inputs.count);
    }
    made->ranges = saved.ranges;
    made->inputs = saved.inputs;
    made->steps = saved.pipeline;
    made->pipeline.count = saved.pipeline.count;
    PRAD_NEW(arena, made->pipeline.steps, made->pipeline.count);
    for (size_t index = 0; index < made->pipeline.count; index++) {
        prad_fitted_step *fitted = &made->pipeline.steps[index];
        fitted->step = prad_step_of(&saved.pipeline.items[index]);
        fitted->settings = saved.pipeline.items[index].settings;
        const prad_status status =
            load_step(arena, &saved.learned.items[index], saved.inputs.count, fitted, error);
        if (status != PRAD_OK) {
            return status == PRAD_ERROR_MEMORY
                       ? status
                       : PRAD_FAIL_AT(error, status, "%s", fitted->step->component.name);
        }
    }
    return PRAD_OK;
}

prad_status prad_predictor_load(prad_arena *arena, const prad_value *saved,
                                const prad_predictor **predictor, prad_error *error) {
    prad_predictor *made = NULL;
    PRAD_NEW(arena, made, 1);
    *predictor = made;
    prad_error cause = {0};
    const prad_status status = load(arena, saved, made, &cause);
    if (status == PRAD_OK || status == PRAD_ERROR_MEMORY) {
        return status;
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "the model is damaged (%s). Restore the file, or train again", cause.message);
}
