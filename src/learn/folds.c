#include "learn/folds.h"

#include "learn/pipeline.h"

#include <stdatomic.h>
#include <string.h>

/* What one thread needs for a fold. Its counts are whole numbers, so it does not matter which bench
 * a fold ran on. */
typedef struct bench {
    _Alignas(64) atomic_bool taken;
    prad_workspace workspace;
    size_t *uses; /* By column. */
} bench;

typedef struct fold_choice {
    size_t chosen;
    size_t folds_used;
} fold_choice;

typedef struct fold_run {
    const prad_study *study;
    const prad_fold_plan *plan;
    prad_instances steps; /* Those after the split. */
    prad_training whole;  /* What they start from, with no row or column left out. */
    const void *prepared;
    size_t bench_count;
    bench *benches;
    fold_choice *choices;
    prad_arena *arena; /* Only the first fold uses it, for `tuned`. */
    prad_choice tuned;
} fold_run;

static prad_fit_context context_of(const prad_study *study, const prad_runtime *runtime) {
    return (prad_fit_context){.runtime = runtime,
                              .seed = study->design->seed,
                              .grouped = study->design->validation.grouped,
                              .is_fold = true};
}

static prad_status fit_before_split(prad_arena *arena, fold_run *run, prad_error *error) {
    const prad_design *design = run->study->design;
    const prad_texts *names = &design->validation.before_split;
    prad_instances before = {0};
    PRAD_NEW(arena, before.items, design->pipeline.count);
    PRAD_NEW(arena, run->steps.items, design->pipeline.count);
    for (size_t index = 0; index < design->pipeline.count; index++) {
        const prad_instance *step = &design->pipeline.items[index];
        prad_instances *side =
            prad_texts_find(names, step->component->name) < names->count ? &before : &run->steps;
        side->items[side->count++] = *step;
    }
    const prad_fit_context context = context_of(run->study, run->study->runtime);
    prad_workspace workspace = {0};
    prad_pipeline fitted;
    run->whole.workspace = &workspace;
    prad_status status = prad_pipeline_fit(arena, &context, &before, &run->whole, &fitted, error);
    status = status == PRAD_OK ? prad_training_rewrite(&run->whole, NULL, NULL) : status;
    run->whole.workspace = NULL;
    prad_arena_adopt(arena, &workspace.arena);
    return status;
}

static prad_status score_held_out(prad_arena *arena, const fold_run *run, size_t fold,
                                  const prad_fit_context *context, const prad_pipeline *pipeline) {
    prad_batch batch = {.isa = context->runtime->isa, .rows = context->held_count};
    PRAD_NEW_UNSET(arena, batch.values, batch.rows * pipeline->input_count);
    PRAD_NEW_UNSET(arena, batch.scores, batch.rows);
    prad_training held = run->whole;
    held.rows = batch.rows;
    held.stored_row = context->held;
    for (size_t input = 0; input < pipeline->input_count; input++) {
        prad_training_copy_column(&held, pipeline->inputs[input],
                                  batch.values + input * batch.rows);
    }
    prad_pipeline_apply(pipeline, &batch);
    run->plan->record(run->plan->state, fold, context->held, batch.scores, batch.rows);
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
    PRAD_NEW_UNSET(&scratch, held, run->whole.rows);
    prad_fit_context context = context_of(run->study, runtime);
    context.prepared = run->prepared;
    context.held = held;
    context.held_count = run->plan->hold_out(run->plan->state, fold, held);
    prad_training training = run->whole;
    training.workspace = &own->workspace;
    PRAD_TRY(prad_training_hold_out(&scratch, &training, held, context.held_count));
    prad_pipeline pipeline;
    PRAD_TRY(prad_pipeline_fit(&scratch, &context, &run->steps, &training, &pipeline, error));
    PRAD_TRY(prad_pipeline_cut_down(&scratch, run->whole.columns, &pipeline));
    for (size_t input = 0; input < pipeline.input_count; input++) {
        own->uses[pipeline.inputs[input]]++;
    }
    PRAD_TRY(note_choice(run, fold, &pipeline.steps[pipeline.count - 1].choice));
    return score_held_out(&scratch, run, fold, &context, &pipeline);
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

static prad_status set_up(prad_arena *arena, fold_run *run, prad_error *error) {
    const prad_runtime *runtime = run->study->runtime;
    PRAD_TRY(fit_before_split(arena, run, error));
    const prad_step *first = prad_step_of(&run->steps.items[0]);
    if (first->prepare != NULL) {
        PRAD_TRY(first->prepare(arena, runtime, run->steps.items[0].settings, &run->whole,
                                &run->prepared));
    }
    const size_t threads = runtime->threads > 0 ? runtime->threads : 1;
    run->bench_count = threads < run->plan->count ? threads : run->plan->count;
    PRAD_NEW(arena, run->choices, run->plan->count);
    PRAD_NEW(arena, run->benches, run->bench_count);
    for (size_t index = 0; index < run->bench_count; index++) {
        PRAD_NEW(arena, run->benches[index].uses, run->whole.columns);
    }
    return PRAD_OK;
}

static prad_status report_uses(prad_arena *arena, const fold_run *run,
                               prad_evaluation *evaluation) {
    PRAD_NEW(arena, evaluation->fold_shares, run->study->dataset->features);
    for (size_t column = 0; column < run->whole.columns; column++) {
        size_t uses = 0;
        for (size_t index = 0; index < run->bench_count; index++) {
            uses += run->benches[index].uses[column];
        }
        evaluation->fold_shares[run->whole.feature[column]] =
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

prad_status prad_run_folds(prad_arena *arena, const prad_study *study, const prad_fold_plan *plan,
                           prad_evaluation *evaluation, prad_error *error) {
    PRAD_SCRATCH(scratch);
    fold_run run = {.study = study, .plan = plan, .whole = study->whole, .arena = arena};
    PRAD_TRY(set_up(&scratch, &run, error));
    const prad_status status =
        prad_parallel_for(study->runtime, study->stage, plan->count, run_fold, &run, error);
    for (size_t index = 0; index < run.bench_count; index++) {
        prad_workspace_free(&run.benches[index].workspace);
    }
    PRAD_TRY(status);
    evaluation->folds = plan->count;
    PRAD_TRY(report_uses(arena, &run, evaluation));
    return report_tuning(arena, &run, evaluation);
}
