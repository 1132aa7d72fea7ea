#include "learn/predictor.h"

#include "learn/classes.h"

#include <math.h>
#include <string.h>

struct prad_predictor {
    prad_texts inputs;
    prad_instances steps;
    prad_pipeline pipeline;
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

prad_status prad_predictor_fit(prad_arena *arena, const prad_runtime *runtime,
                               const prad_design *design, const prad_dataset *dataset,
                               const prad_predictor **predictor, prad_error *error) {
    PRAD_TRY(prad_design_check(design, error));
    PRAD_TRY(prad_check_classes(dataset, 1, error));
    const prad_instances *steps = &design->pipeline;
    const prad_fit_context context = {
        .runtime = runtime, .seed = design->seed, .grouped = design->validation.grouped, .fits = 1};
    __attribute__((cleanup(prad_workspace_free))) prad_workspace workspace = {0};
    prad_training whole;
    prad_pipeline pipeline;
    PRAD_TRY(prad_training_of(arena, dataset, &workspace, &whole));
    PRAD_TRY(prad_pipeline_check_data(steps, dataset, &whole, error));
    PRAD_TRY(prad_pipeline_fit(arena, &context, steps, &whole, &pipeline, error));
    PRAD_TRY(prad_pipeline_cut_down(arena, dataset->features, &pipeline));
    return prad_predictor_of(arena, steps, &pipeline, dataset->feature_names, predictor);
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

prad_status prad_predictor_margins(const prad_runtime *runtime, const prad_predictor *predictor,
                                   const double *values, size_t rows, double *scores,
                                   double *margins) {
    /* Few enough that the steps' copy of them stays in the cache. */
    const size_t most_rows = 64;
    const size_t inputs = predictor->inputs.count;
    PRAD_SCRATCH(scratch);
    prad_batch batch = {.isa = runtime->isa};
    PRAD_NEW_UNSET(&scratch, batch.values, inputs * most_rows);
    for (size_t first = 0; first < rows; first += most_rows) {
        batch.rows = rows - first < most_rows ? rows - first : most_rows;
        batch.scores = scores + first;
        batch.margins = margins != NULL ? margins + first : NULL;
        for (size_t input = 0; input < inputs; input++) {
            memcpy(batch.values + input * batch.rows, values + input * rows + first,
                   batch.rows * sizeof *values);
        }
        prad_pipeline_apply(&predictor->pipeline, &batch);
    }
    return PRAD_OK;
}

prad_status prad_predictor_apply(const prad_runtime *runtime, const prad_predictor *predictor,
                                 const double *values, size_t rows, double *scores) {
    return prad_predictor_margins(runtime, predictor, values, rows, scores, NULL);
}

double prad_predictor_threshold(const prad_predictor *predictor) {
    return prad_pipeline_threshold(&predictor->pipeline);
}

double prad_predictor_probability(const prad_predictor *predictor, double score) {
    return prad_pipeline_probability(&predictor->pipeline, score);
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
    {0},
};

static const prad_component saved_layout = {
    .name = "predictor", .settings = saved_table, .size = sizeof(saved_predictor)};

prad_value *prad_predictor_save(prad_arena *arena, const prad_predictor *predictor) {
    saved_predictor saved = {.inputs = predictor->inputs, .pipeline = predictor->steps};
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
    if (step->width != NULL && step->width(fitted->learned) != inputs) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "it has %zu features for %zu inputs",
                         step->width(fitted->learned), inputs);
    }
    for (size_t list = 0; list < step->column_lists; list++) {
        const size_t count = prad_column_list(fitted, list)->count;
        if (count != inputs) {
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
