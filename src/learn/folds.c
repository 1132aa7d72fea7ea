#include "learn/folds.h"

#include "learn/by_patient.h"
#include "learn/calls.h"

#include <stdatomic.h>
#include <string.h>

/* What one thread needs for a fold. Its counts are whole numbers, so it does not matter which bench
 * a fold ran on. */
typedef struct bench {
    _Alignas(64) atomic_bool taken;
    prad_workspace workspace;
    size_t *uses;     /* By column. */
    prad_arena lists; /* Of its folds' calls and features. */
} bench;

typedef struct fold_choice {
    size_t chosen;
    size_t folds_used;
} fold_choice;

typedef struct fold_run {
    const prad_trial *trial;
    const prad_training *whole;
    const prad_fold_plan *plan;
    const void *prepared;
    size_t bench_count;
    bench *benches;
    fold_choice *choices;
    prad_fold_calls *calls;
    const char **departures;      /* At [step * folds + fold]. */
    prad_fold_features *features; /* NULL unless the plan lists them. */
    prad_arena *arena;            /* Of the folds, only the first uses it, for `tuned`. */
    prad_choice tuned;
} fold_run;

static prad_status score_held_out(const fold_run *run, size_t fold, const prad_fit_context *context,
                                  const prad_pipeline *pipeline, bench *own) {
    PRAD_SCRATCH(scratch);
    prad_batch batch = {.rows = context->held_count};
    prad_training held = *run->whole;
    held.rows = batch.rows;
    held.stored_row = context->held;
    size_t *site = NULL;
    PRAD_NEW_UNSET(&scratch, site, batch.rows);
    for (size_t index = 0; index < batch.rows; index++) {
        site[index] = held.site[context->held[index]];
    }
    held.site = site;
    PRAD_NEW_UNSET(&scratch, batch.scores, 2 * batch.rows);
    batch.margins = batch.scores + batch.rows;
    PRAD_TRY(
        prad_pipeline_score(pipeline, context->runtime->isa, &held, batch.scores, batch.margins));
    if (run->trial->lesions != NULL) {
        PRAD_TRY(prad_keep_highest_lesions(&scratch, run->whole, &batch, &held));
    }
    run->plan->record(run->plan->state, fold, held.stored_row, batch.scores, batch.rows);
    return prad_calls_of(&own->lists, pipeline, &batch, &held, &run->calls[fold]);
}

/* The dataset's row that a row of the training set counts for. */
static size_t place_of(const fold_run *run, size_t row) {
    return run->trial->lesions != NULL ? run->whole->patient[row] : row;
}

static prad_status score_whole(const fold_run *run, const prad_fit_context *context,
                               const prad_pipeline *pipeline, prad_scored_whole *scored) {
    const prad_training *whole = run->whole;
    PRAD_SCRATCH(scratch);
    double *scores = NULL;
    PRAD_NEW(&scratch, scores, whole->rows);
    PRAD_TRY(prad_pipeline_score(pipeline, context->runtime->isa, whole, scores, NULL));
    scored->threshold = prad_pipeline_threshold(pipeline);
    for (size_t row = 0; row < whole->rows; row++) {
        const size_t place = place_of(run, row);
        if (row == 0 || place != place_of(run, row - 1) || scores[row] > scored->scores[place]) {
            scored->scores[place] = scores[row];
            scored->probabilities[place] = prad_pipeline_probability(
                pipeline, scores[row], prad_training_site_name(whole, row));
        }
    }
    for (size_t index = 0; index < context->held_count; index++) {
        scored->is_held[place_of(run, context->held[index])] = true;
    }
    return PRAD_OK;
}

static prad_status note_features(const fold_run *run, size_t fold, const prad_pipeline *pipeline,
                                 bench *own) {
    for (size_t input = 0; input < pipeline->input_count; input++) {
        own->uses[pipeline->inputs[input]]++;
    }
    if (run->features == NULL) {
        return PRAD_OK;
    }
    run->features[fold].count = pipeline->input_count;
    if (pipeline->input_count <= PRAD_FOLD_FEATURE_LIMIT) {
        size_t *features = NULL;
        PRAD_NEW(&own->lists, features, pipeline->input_count);
        for (size_t input = 0; input < pipeline->input_count; input++) {
            features[input] = run->whole->feature[pipeline->inputs[input]];
        }
        run->features[fold].items = features;
    }
    return PRAD_OK;
}

static prad_status note_choice(fold_run *run, size_t fold, const prad_choice *choice) {
    run->choices[fold] = (fold_choice){choice->chosen, choice->folds_used};
    if (fold == 0 && choice->setting != NULL) {
        run->tuned = *choice;
        PRAD_NEW(run->arena, run->tuned.values.items, choice->values.count);
        memcpy(run->tuned.values.items, choice->values.items,
               choice->values.count * sizeof(double));
    }
    return PRAD_OK;
}

static prad_status run_on_bench(fold_run *run, size_t fold, const prad_runtime *runtime, bench *own,
                                prad_error *error) {
    PRAD_SCRATCH(scratch);
    size_t *held = NULL;
    PRAD_NEW_UNSET(&scratch, held, run->whole->rows);
    prad_fit_context context = prad_trial_context(run->trial, runtime);
    context.prepared = run->prepared;
    context.held = held;
    context.held_count = run->plan->hold_out(run->plan->state, fold, held);
    if (run->trial->lesions != NULL) {
        PRAD_TRY(prad_list_lesions(run->whole, held, &context.held_count));
    }
    prad_training training = *run->whole;
    training.workspace = &own->workspace;
    PRAD_TRY(prad_training_hold_out(&scratch, &training, held, context.held_count));
    prad_pipeline pipeline;
    PRAD_TRY(
        prad_pipeline_fit(&scratch, &context, &run->trial->steps, &training, &pipeline, error));
    PRAD_TRY(prad_pipeline_cut_down(&scratch, run->whole->columns, &pipeline));
    for (size_t step = 0; step < pipeline.count; step++) {
        run->departures[step * run->plan->count + fold] = pipeline.steps[step].departure;
    }
    PRAD_TRY(note_features(run, fold, &pipeline, own));
    PRAD_TRY(note_choice(run, fold, &pipeline.steps[pipeline.count - 1].choice));
    if (fold == 0 && run->plan->first != NULL) {
        PRAD_TRY(score_whole(run, &context, &pipeline, run->plan->first));
    }
    return score_held_out(run, fold, &context, &pipeline, own);
}

static prad_status run_fold(void *shared, size_t fold, const prad_runtime *runtime,
                            prad_error *error) {
    fold_run *run = shared;
    /* There is a bench for every thread, so one is free. */
    size_t index = 0;
    while (atomic_exchange(&run->benches[index].taken, true)) {
        index = index + 1 < run->bench_count ? index + 1 : 0;
    }
    const prad_status status = run_on_bench(run, fold, runtime, &run->benches[index], error);
    run->benches[index].taken = false;
    return status;
}

static prad_status set_up(prad_arena *arena, fold_run *run) {
    const prad_runtime *runtime = run->trial->runtime;
    const prad_step *first = prad_step_of(&run->trial->steps.items[0]);
    if (first->prepare != NULL) {
        PRAD_TRY(first->prepare(arena, runtime, run->trial->steps.items[0].settings, run->whole,
                                &run->prepared));
    }
    const size_t threads = runtime->threads > 0 ? runtime->threads : 1;
    run->bench_count = threads < run->plan->count ? threads : run->plan->count;
    PRAD_NEW(arena, run->choices, run->plan->count);
    PRAD_NEW(arena, run->departures, run->trial->steps.count * run->plan->count);
    PRAD_NEW(arena, run->calls, run->plan->count);
    if (run->plan->lists_features) {
        PRAD_NEW(run->arena, run->features, run->plan->count);
    }
    PRAD_NEW(arena, run->benches, run->bench_count);
    for (size_t index = 0; index < run->bench_count; index++) {
        PRAD_NEW(arena, run->benches[index].uses, run->whole->columns);
    }
    return PRAD_OK;
}

static prad_status report_uses(prad_arena *arena, const fold_run *run,
                               prad_evaluation *evaluation) {
    PRAD_NEW(arena, evaluation->fold_shares, run->trial->dataset->features);
    for (size_t column = 0; column < run->whole->columns; column++) {
        size_t uses = 0;
        for (size_t index = 0; index < run->bench_count; index++) {
            uses += run->benches[index].uses[column];
        }
        evaluation->fold_shares[run->whole->feature[column]] =
            (double)uses / (double)run->plan->count;
    }
    return PRAD_OK;
}

static prad_status note_small_classes(prad_arena *arena, const fold_run *run, prad_texts *notes) {
    size_t untuned = 0;
    size_t shortened = 0;
    size_t fewest = run->tuned.folds_asked;
    for (size_t fold = 0; fold < run->plan->count; fold++) {
        const size_t used = run->choices[fold].folds_used;
        untuned += used == 0;
        shortened += used > 0 && used < run->tuned.folds_asked;
        fewest = used > 0 && used < fewest ? used : fewest;
    }
    if (shortened > 0) {
        PRAD_TRY(PRAD_NOTE(arena, notes,
                           "In %zu of %zu training sets a class was too small for %zu inner folds, "
                           "so %s was chosen with fewer folds, down to %zu.",
                           shortened, run->plan->count, run->tuned.folds_asked, run->tuned.setting,
                           fewest));
    }
    if (untuned > 0) {
        PRAD_TRY(PRAD_NOTE(arena, notes,
                           "In %zu of %zu training sets a class was too small for inner folds, so "
                           "%s took the middle of its values.",
                           untuned, run->plan->count, run->tuned.setting));
    }
    return PRAD_OK;
}

/* Counts each of one step's departures, and crosses it off. */
static prad_status note_departures(prad_arena *arena, const char **departures, size_t folds,
                                   prad_texts *notes) {
    for (size_t first = 0; first < folds; first++) {
        const char *departure = departures[first];
        size_t count = 0;
        for (size_t fold = first; departure != NULL && fold < folds; fold++) {
            if (departures[fold] == departure) {
                departures[fold] = NULL;
                count++;
            }
        }
        if (count > 0) {
            PRAD_TRY(PRAD_NOTE(arena, notes, "In %zu of %zu training sets %s.", count, folds,
                               departure));
        }
    }
    return PRAD_OK;
}

static prad_status report_tuning(prad_arena *arena, const fold_run *run,
                                 prad_evaluation *evaluation) {
    prad_tuning *tuning = &evaluation->tuning;
    *tuning = (prad_tuning){.setting = run->tuned.setting, .values = run->tuned.values};
    if (tuning->setting == NULL) {
        return PRAD_OK;
    }
    PRAD_NEW(arena, tuning->fold_shares, tuning->values.count);
    for (size_t fold = 0; fold < run->plan->count; fold++) {
        tuning->fold_shares[run->choices[fold].chosen]++;
    }
    for (size_t value = 0; value < tuning->values.count; value++) {
        tuning->fold_shares[value] /= (double)run->plan->count;
    }
    return note_small_classes(arena, run, &evaluation->notes);
}

prad_status prad_run_folds(prad_arena *arena, const prad_trial *trial, const prad_fold_plan *plan,
                           prad_evaluation *evaluation, prad_error *error) {
    PRAD_SCRATCH(scratch);
    fold_run run = {
        .trial = trial, .whole = prad_trial_training(trial), .plan = plan, .arena = arena};
    PRAD_TRY(set_up(&scratch, &run));
    const prad_status status =
        prad_parallel_for(trial->runtime, trial->stage, plan->count, run_fold, &run, error);
    for (size_t index = 0; index < run.bench_count; index++) {
        prad_workspace_free(&run.benches[index].workspace);
        prad_arena_adopt(plan->lists_features ? arena : &scratch, &run.benches[index].lists);
    }
    PRAD_TRY(status);
    evaluation->folds = plan->count;
    evaluation->fold_features = run.features;
    PRAD_TRY(prad_calls_pool(arena, trial->dataset, run.calls, plan->count, &evaluation->calls));
    PRAD_TRY(report_uses(arena, &run, evaluation));
    for (size_t step = 0; step < trial->steps.count; step++) {
        PRAD_TRY(note_departures(arena, run.departures + step * plan->count, plan->count,
                                 &evaluation->notes));
    }
    return report_tuning(arena, &run, evaluation);
}
