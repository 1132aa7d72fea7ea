#include "learn/findings.h"

#include "learn/classes.h"

#include <math.h>
#include <string.h>

enum {
    MOST_SECONDARY = 3
};

/* A ranking, and how to get an interval from it. */
typedef struct figure {
    const prad_ranking *ranking;
    prad_interval_method method;
    prad_training_variation training; /* Without a reference, the bootstrap is plain. */
} figure;

static figure figure_of(const prad_fold_findings *found, prad_interval_method method,
                        bool is_pooled) {
    const prad_comparisons *own =
        method == PRAD_INTERVAL_BOOTSTRAP ? &found->own.by_model : &found->own.for_curve;
    const prad_comparisons *reference = &found->reference.by_model;
    figure made = {.ranking = is_pooled ? &own->pooled : &own->within_site, .method = method};
    if (found->has_reference) {
        made.training.disagreement = found->disagreement;
        made.training.repeats_of_calls = found->repeats_of_calls;
        made.training.reference = is_pooled ? &reference->pooled : &reference->within_site;
    }
    return made;
}

static prad_status estimate_of(const prad_trial *trial, figure wanted, prad_estimate *estimate) {
    return prad_estimate_by(trial, wanted.method, wanted.ranking, trial->dataset,
                            wanted.training.reference != NULL ? &wanted.training : NULL, estimate);
}

double prad_headline_auc(const prad_validation *validation, const prad_fold_findings *found,
                         const prad_numbers *fold_aucs) {
    prad_tally total = {0};
    if (validation->average == PRAD_AVERAGE_FOLDS && fold_aucs->count > 0) {
        for (size_t fold = 0; fold < fold_aucs->count; fold++) {
            if (!isnan(fold_aucs->items[fold])) {
                total.wins += fold_aucs->items[fold];
                total.pairs++;
            }
        }
    } else {
        total = prad_ranking_tally(figure_of(found, found->interval, false).ranking);
    }
    /* Only a shuffle comes here without a pair. */
    return total.pairs > 0 ? total.wins / total.pairs : 0.5;
}

static prad_status add_secondary(const prad_trial *trial, const char *name, figure wanted,
                                 prad_evaluation *evaluation) {
    prad_secondary *secondary = &evaluation->secondary[evaluation->secondary_count++];
    secondary->name = name;
    return estimate_of(trial, wanted, &secondary->estimate);
}

static prad_status add_site_figures(prad_arena *arena, const prad_trial *trial, figure pooled,
                                    prad_evaluation *evaluation) {
    PRAD_SCRATCH(scratch);
    double *shares = NULL;
    prad_comparisons by_site;
    PRAD_TRY(prad_site_prevalence(&scratch, trial->dataset, &shares));
    PRAD_TRY(prad_comparisons_of(&scratch, trial->dataset, shares, &by_site));
    PRAD_TRY(add_secondary(trial, "Pooled over sites", pooled, evaluation));
    PRAD_TRY(add_secondary(trial, "Site alone (in-sample)", (figure){.ranking = &by_site.pooled},
                           evaluation));
    return PRAD_NOTE(arena, &evaluation->methods,
                     "The headline AUC and the ROC curve compare only rows from the same one of "
                     "the %zu sites. The pooled AUC also rewards telling the sites apart; site "
                     "alone scores each row by its site's share of positives.",
                     trial->dataset->sites);
}

static prad_status describe_interval(prad_arena *arena, figure headline,
                                     const prad_validation *validation, prad_texts *methods) {
    const int draws = validation->draws;
    if (headline.method == PRAD_INTERVAL_STRATIFIED) {
        return PRAD_NOTE(arena, methods,
                         "The 95%% interval comes from %d bootstrap draws of each class's rows. It "
                         "takes their scores as independent, so it tends to be too narrow.",
                         draws);
    }
    if (headline.method != PRAD_INTERVAL_BOOTSTRAP) {
        return PRAD_NOTE(arena, methods,
                         "The 95%% interval is %s's. It takes the rows' scores as independent, so "
                         "it tends to be too narrow.",
                         headline.method == PRAD_INTERVAL_LEDELL ? "LeDell" : "DeLong");
    }
    PRAD_TRY(PRAD_NOTE(arena, methods,
                       "The 95%% interval comes from %d bootstrap draws of patients.", draws));
    if (headline.training.reference == NULL || prad_has_one_model(validation)) {
        return PRAD_OK;
    }
    return PRAD_NOTE(arena, methods,
                     "It is widened for the variance of training, by how far the models of "
                     "repeated cross-validation disagree: %.2f here, where 0 is full agreement and "
                     "1 is none.",
                     headline.training.disagreement);
}

static prad_status keep_compared(prad_arena *arena, const prad_trial *trial,
                                 const prad_fold_findings *found, prad_compared *compared) {
    const prad_ranking *own = &found->own.by_model.within_site;
    prad_ranking *kept = NULL;
    PRAD_NEW(arena, kept, 1);
    PRAD_TRY(prad_ranking_start(arena, own->count, kept));
    memcpy(kept->items, own->items, own->count * sizeof *own->items);
    kept->count = own->count;
    *compared = (prad_compared){kept, trial->dataset->rows,
                                found->has_reference ? found->disagreement : NAN};
    return PRAD_OK;
}

prad_status prad_summarise(prad_arena *arena, const prad_trial *trial,
                           const prad_fold_findings *found, prad_evaluation *evaluation) {
    const prad_validation *validation = &trial->design->validation;
    const figure headline = figure_of(found, found->interval, false);
    prad_estimate *estimate = &evaluation->estimate;
    PRAD_NEW(arena, evaluation->secondary, MOST_SECONDARY);
    PRAD_TRY(estimate_of(trial, headline, estimate));
    PRAD_TRY(prad_find_sources_of_error(arena, &found->own.by_model.within_site, trial->dataset,
                                        found->has_reference ? &headline.training : NULL,
                                        &evaluation->errors));
    PRAD_TRY(keep_compared(arena, trial, found, &evaluation->compared));
    estimate->auc = prad_headline_auc(validation, found, &evaluation->fold_aucs);
    estimate->low = fmin(estimate->low, estimate->auc);
    estimate->high = fmax(estimate->high, estimate->auc);
    PRAD_TRY(prad_ranking_curve(arena, &found->own.for_curve.within_site, &evaluation->curve));
    PRAD_TRY(describe_interval(arena, headline, validation, &evaluation->methods));
    if (found->interval == PRAD_INTERVAL_LEDELL) {
        PRAD_TRY(add_secondary(trial, "With a bootstrap of patients",
                               figure_of(found, PRAD_INTERVAL_BOOTSTRAP, false), evaluation));
    }
    return trial->dataset->sites > 1
               ? add_site_figures(arena, trial, figure_of(found, found->interval, true), evaluation)
               : PRAD_OK;
}
