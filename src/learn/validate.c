#include "learn/validate.h"

#include "learn/classes.h"
#include "learn/pipeline.h"
#include "learn/splitter.h"
#include "stats/interval.h"

enum {
    /* Holding out two patients must leave one to learn from. */
    FEWEST_PATIENTS_IN_A_CLASS = 3,
    MOST_SECONDARY = 3
};

/* By prad_split_method. */
static prad_splitter *const splitters[] = {prad_leave_pair_out, prad_k_fold};

/* A ranking, and how to get an interval from it. */
typedef struct figure {
    const prad_ranking *ranking;
    bool is_ledell;
    prad_training_variation training; /* Without a reference, the bootstrap is plain. */
} figure;

/* The held-out scores, and those that show how much training varies. */
typedef struct outcome {
    prad_held_out own;
    prad_held_out reference;
    bool is_cross_validated;
} outcome;

static figure figure_of(const outcome *found, bool is_ledell, bool is_pooled) {
    const prad_comparisons *own = is_ledell ? &found->own.for_curve : &found->own.by_model;
    const prad_comparisons *reference = &found->reference.by_model;
    figure made = {.ranking = is_pooled ? &own->pooled : &own->within_site, .is_ledell = is_ledell};
    if (found->is_cross_validated) {
        made.training.disagreement = found->reference.disagreement;
        made.training.reference = is_pooled ? &reference->pooled : &reference->within_site;
    }
    return made;
}

static prad_status estimate_of(const prad_study *study, figure wanted, prad_estimate *estimate) {
    const prad_bootstrap bootstrap = {
        .draws = (size_t)study->design->validation.draws,
        .seed = study->design->seed,
        .training = wanted.training.reference != NULL ? &wanted.training : NULL};
    return wanted.is_ledell ? prad_estimate_ledell(wanted.ranking, study->dataset, estimate)
                            : prad_estimate_bootstrap(study->runtime, wanted.ranking,
                                                      study->dataset, &bootstrap, estimate);
}

static prad_status add_secondary(const prad_study *study, const char *name, figure wanted,
                                 prad_evaluation *evaluation) {
    prad_secondary *secondary = &evaluation->secondary[evaluation->secondary_count++];
    secondary->name = name;
    return estimate_of(study, wanted, &secondary->estimate);
}

static prad_status add_site_figures(prad_arena *arena, const prad_study *study, figure pooled,
                                    prad_evaluation *evaluation) {
    PRAD_SCRATCH(scratch);
    double *shares = NULL;
    prad_comparisons by_site;
    PRAD_TRY(prad_site_prevalence(&scratch, study->dataset, &shares));
    PRAD_TRY(prad_comparisons_of(&scratch, study->dataset, shares, &by_site));
    PRAD_TRY(add_secondary(study, "Pooled over sites", pooled, evaluation));
    PRAD_TRY(add_secondary(study, "Site alone (in-sample)", (figure){.ranking = &by_site.pooled},
                           evaluation));
    return PRAD_NOTE(arena, &evaluation->methods,
                     "The headline AUC and the ROC curve compare only rows from the same one of "
                     "the %zu sites. The pooled AUC also rewards telling the sites apart; site "
                     "alone scores each row by its site's share of positives.",
                     study->dataset->sites);
}

static prad_status describe_interval(prad_arena *arena, figure headline, int draws,
                                     prad_texts *methods) {
    if (headline.is_ledell) {
        return prad_texts_add(arena, methods,
                              "The 95% interval is LeDell's. It takes the rows' scores as "
                              "independent, so it tends to be too narrow.");
    }
    PRAD_TRY(PRAD_NOTE(arena, methods,
                       "The 95%% interval comes from %d bootstrap draws of patients.", draws));
    if (headline.training.reference == NULL) {
        return PRAD_OK;
    }
    return PRAD_NOTE(arena, methods,
                     "It is widened for the variance of training, by how far the models of "
                     "repeated cross-validation disagree: %.2f here, where 0 is full agreement and "
                     "1 is none.",
                     headline.training.disagreement);
}

static prad_status summarise(prad_arena *arena, const prad_study *study, const outcome *found,
                             prad_evaluation *evaluation) {
    const prad_validation *validation = &study->design->validation;
    const bool is_ledell =
        found->is_cross_validated && validation->interval == PRAD_INTERVAL_LEDELL;
    const figure headline = figure_of(found, is_ledell, false);
    PRAD_NEW(arena, evaluation->secondary, MOST_SECONDARY);
    PRAD_TRY(estimate_of(study, headline, &evaluation->estimate));
    PRAD_TRY(prad_ranking_curve(arena, &found->own.for_curve.within_site, &evaluation->curve));
    PRAD_TRY(describe_interval(arena, headline, validation->draws, &evaluation->methods));
    if (is_ledell) {
        PRAD_TRY(add_secondary(study, "With a bootstrap of patients",
                               figure_of(found, false, false), evaluation));
    }
    return study->dataset->sites > 1
               ? add_site_figures(arena, study, figure_of(found, is_ledell, true), evaluation)
               : PRAD_OK;
}

static prad_status start(const prad_dataset *dataset, size_t fewest_in_a_class,
                         prad_evaluation *evaluation, prad_error *error) {
    *evaluation = (prad_evaluation){.name = evaluation->name,
                                    .protocol = evaluation->protocol,
                                    .rows = dataset->rows,
                                    .positives = prad_count_positives(dataset),
                                    .patients = dataset->patients,
                                    .features = dataset->features};
    PRAD_TRY(prad_check_classes(dataset, fewest_in_a_class, error));
    return prad_check_sites(dataset, error);
}

static prad_status run_reference(const prad_study *study, prad_split_method method,
                                 const prad_units *units, outcome *found, prad_error *error) {
    prad_design design = *study->design;
    found->reference = found->own;
    if (method == PRAD_SPLIT_K_FOLD && design.validation.folds == PRAD_REFERENCE_FOLDS &&
        design.validation.repeats == PRAD_REFERENCE_REPEATS) {
        return PRAD_OK;
    }
    design.validation.folds = PRAD_REFERENCE_FOLDS;
    design.validation.repeats = PRAD_REFERENCE_REPEATS;
    prad_study reference = *study;
    reference.design = &design;
    /* Beside leave-pair-out it is too short to need a progress report. */
    reference.stage = method == PRAD_SPLIT_LEAVE_PAIR_OUT ? NULL : study->stage;
    prad_evaluation unused = {0};
    return prad_k_fold(found->own.arena, &reference, units, &found->reference, &unused, error);
}

static prad_status split_and_score(prad_arena *arena, const prad_study *study, outcome *found,
                                   prad_evaluation *evaluation, prad_error *error) {
    const prad_validation *validation = &study->design->validation;
    prad_split_method method = validation->method;
    if (method == PRAD_SPLIT_LEAVE_PAIR_OUT && evaluation->rows > (size_t)validation->pair_limit) {
        method = PRAD_SPLIT_K_FOLD;
        PRAD_TRY(PRAD_NOTE(arena, &evaluation->notes,
                           "Leave-pair-out grows with the square of the cohort. The %zu rows are "
                           "more than its limit of %d (validation.pair_limit), so repeated "
                           "%sk-fold cross-validation replaced it.",
                           evaluation->rows, validation->pair_limit,
                           validation->grouped ? "grouped " : ""));
    }
    prad_units units;
    PRAD_TRY(prad_units_of(found->own.arena, &study->whole, validation->grouped, &units));
    PRAD_TRY(splitters[method](arena, study, &units, &found->own, evaluation, error));
    if (prad_ranking_tally(&found->own.by_model.within_site).pairs == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "no fold holds a positive and a negative row of one site, as %zu rows are "
                         "spread over %zu sites. Merge small sites, or use fewer folds",
                         evaluation->rows, study->dataset->sites);
    }
    PRAD_TRY(run_reference(study, method, &units, found, error));
    if (validation->before_split.count == 0) {
        return PRAD_OK;
    }
    return PRAD_NOTE(arena, &evaluation->methods,
                     "These steps were instead fitted once, on all rows: %s.",
                     prad_texts_join(arena, &validation->before_split, SIZE_MAX));
}

prad_status prad_validate(prad_arena *arena, const prad_runtime *runtime, const char *stage,
                          const prad_design *design, const prad_dataset *dataset,
                          prad_evaluation *evaluation, prad_error *error) {
    PRAD_TRY(prad_design_check(design, error));
    if (design->validation.method == PRAD_SPLIT_LEAVE_PATIENT_OUT) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "validation.method: leave-one-patient-out is for voxels, as it would "
                         "compare lesions' scores from different models. Use leave-pair-out");
    }
    PRAD_TRY(start(dataset, FEWEST_PATIENTS_IN_A_CLASS, evaluation, error));
    PRAD_SCRATCH(scratch);
    prad_study study = {.runtime = runtime, .stage = stage, .design = design, .dataset = dataset};
    PRAD_TRY(prad_training_of(&scratch, dataset, NULL, &study.whole));
    PRAD_TRY(prad_pipeline_check_data(&design->pipeline, dataset, &study.whole, error));
    outcome found = {.own = {.arena = &scratch}, .is_cross_validated = true};
    PRAD_TRY(split_and_score(arena, &study, &found, evaluation, error));
    return summarise(arena, &study, &found, evaluation);
}

prad_status prad_validate_external(prad_arena *arena, const prad_runtime *runtime,
                                   const prad_design *design, const prad_dataset *dataset,
                                   const double *scores, prad_evaluation *evaluation,
                                   prad_error *error) {
    PRAD_TRY(start(dataset, 1, evaluation, error));
    PRAD_NEW(arena, evaluation->scores, dataset->rows);
    const size_t scored = prad_copy_present(scores, dataset->rows, evaluation->scores);
    if (scored < dataset->rows) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%zu of %zu rows have no score. Leave them out, or train with the step "
                         "'impute'",
                         dataset->rows - scored, dataset->rows);
    }
    evaluation->method_name = "external validation";
    PRAD_TRY(prad_texts_add(arena, &evaluation->methods,
                            "The saved model scored every row. Nothing was fitted on these rows."));
    PRAD_SCRATCH(scratch);
    outcome found = {0};
    PRAD_TRY(prad_comparisons_of(&scratch, dataset, scores, &found.own.by_model));
    found.own.for_curve = found.own.by_model;
    const prad_study study = {.runtime = runtime, .design = design, .dataset = dataset};
    return summarise(arena, &study, &found, evaluation);
}
