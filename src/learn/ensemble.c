#include "learn/ensemble.h"

#include "learn/by_patient.h"
#include "learn/linear.h"
#include "learn/members.h"
#include "learn/tuning.h"

#include <string.h>

enum {
    PARTS = 5, /* A mixture gives each member so many fifths. */
    MOST_MIXTURES = (PARTS + 1) * (PARTS + 2) / 2
};

typedef struct mixing {
    prad_inner_folds folds;
    prad_member members[PRAD_MEMBERS]; /* One that takes no part has no held-out scores. */
    double units[PRAD_MEMBERS];        /* What gives its scores a spread of 1. */
    double *mixed;
} mixing;

static prad_evidence try_mixture(const mixing *job, const double *shares) {
    const size_t rows = job->folds.training->rows;
    memset(job->mixed, 0, rows * sizeof *job->mixed);
    for (size_t member = 0; member < PRAD_MEMBERS; member++) {
        for (size_t row = 0; shares[member] > 0 && row < rows; row++) {
            job->mixed[row] +=
                shares[member] * job->units[member] * job->members[member].held_out[row];
        }
    }
    return prad_calibrator_fit(job->folds.calibrator, job->mixed);
}

/* Every way to share so many parts among the members. */
static size_t list_mixtures(const mixing *job, int parts, double mixtures[][PRAD_MEMBERS]) {
    size_t count = 0;
    for (int ridge = parts; ridge >= 0; ridge--) {
        for (int lasso = parts - ridge; lasso >= 0; lasso--) {
            const int given[PRAD_MEMBERS] = {ridge, lasso, parts - ridge - lasso};
            bool is_possible = true;
            for (size_t member = 0; member < PRAD_MEMBERS; member++) {
                is_possible &= given[member] == 0 || job->members[member].held_out != NULL;
            }
            for (size_t member = 0; is_possible && member < PRAD_MEMBERS; member++) {
                mixtures[count][member] = (double)given[member] / parts;
            }
            count += is_possible;
        }
    }
    return count;
}

/* The mean of the mixtures, weighted by likelihood, is near an even one where the data cannot tell
 * the members apart, and near the best where they can. */
static void find_shares(const mixing *job, prad_combination combine, double *shares) {
    double mixtures[MOST_MIXTURES][PRAD_MEMBERS] = {0};
    double weights[MOST_MIXTURES] = {0};
    const size_t count = list_mixtures(job, combine == PRAD_COMBINE_WEIGH ? PARTS : 1, mixtures);
    size_t best = 0;
    for (size_t index = 0; combine != PRAD_COMBINE_AVERAGE && index < count; index++) {
        weights[index] = try_mixture(job, mixtures[index]).log_likelihood;
        best = weights[index] > weights[best] ? index : best;
    }
    prad_weigh_by_likelihood(&job->folds, weights, count);
    for (size_t index = 0; index < count; index++) {
        const double weight = combine == PRAD_COMBINE_CHOOSE ? index == best : weights[index];
        for (size_t member = 0; member < PRAD_MEMBERS; member++) {
            shares[member] = fmin(1, shares[member] + weight * mixtures[index][member]);
        }
    }
}

static prad_status split(prad_arena *arena, const prad_fit_context *context,
                         prad_inner_folds *folds, prad_fitted_step *fitted) {
    const prad_training *training = folds->training;
    prad_choice choice = {.folds_asked =
                              (size_t)((const prad_ensemble_settings *)fitted->settings)->folds};
    PRAD_TRY(prad_tuning_split(arena, context, training, &choice, &folds->fold));
    folds->count = choice.folds_used;
    if (folds->count == 0) {
        fitted->departure = "a class was too small for inner folds, so the probabilities are rough";
    }
    double patients = 1;
    for (size_t row = 1; row < training->rows; row++) {
        patients += training->patient[row] != training->patient[row - 1];
    }
    folds->rows_per_patient = (double)training->rows / patients;
    return prad_calibrator_new(arena, training, &folds->calibrator);
}

static prad_status fit_forest(prad_arena *arena, const prad_fit_context *context,
                              const prad_forest_settings *settings, mixing *job,
                              prad_forest *forest) {
    const prad_training *training = job->folds.training;
    double *votes = NULL;
    PRAD_NEW_UNSET(arena, votes, training->rows);
    PRAD_TRY(prad_forest_grow(arena, context, settings, training, forest, votes));
    for (size_t row = 0; row < training->rows; row++) {
        votes[row] = prad_log_odds_of_vote(forest, votes[row]);
    }
    job->members[PRAD_MEMBER_FOREST] = (prad_member){.held_out = votes, .least_spread = 0.1};
    return PRAD_OK;
}

static prad_status fit_members(prad_arena *arena, const prad_fit_context *context,
                               const prad_ensemble_settings *settings, mixing *job,
                               prad_forest *forest) {
    *forest = (prad_forest){.columns = (int)job->folds.training->columns, .prevalence = 0.5};
    for (size_t member = 0; member < PRAD_MEMBERS; member++) {
        prad_member *own = &job->members[member];
        if (prad_has_member(settings, member)) {
            PRAD_TRY(member == PRAD_MEMBER_FOREST
                         ? fit_forest(arena, context, &settings->forest, job, forest)
                         : prad_linear_member(arena, &job->folds,
                                              member == PRAD_MEMBER_RIDGE ? PRAD_PENALTY_L2
                                                                          : PRAD_PENALTY_L1,
                                              own));
            const double spread = prad_calibrator_fit(job->folds.calibrator, own->held_out).spread;
            job->units[member] = spread > 0 ? 1 / fmax(spread, own->least_spread) : 1;
        }
    }
    return PRAD_OK;
}

static void sum_members(const mixing *job, prad_ensemble *learned) {
    for (size_t member = 0; member < PRAD_MEMBERS; member++) {
        const prad_member *own = &job->members[member];
        const double scale = learned->shares.items[member] * job->units[member];
        for (size_t column = 0; own->weights != NULL && column < learned->weights.count; column++) {
            learned->weights.items[column] += scale * own->weights[column];
        }
        learned->offset -= scale * own->offset;
    }
    learned->forest_weight =
        learned->shares.items[PRAD_MEMBER_FOREST] * job->units[PRAD_MEMBER_FOREST];
    if (learned->forest_weight == 0) {
        learned->forest = (prad_forest){.columns = learned->forest.columns, .prevalence = 0.5};
    }
}

/* The highest of several scores lies above a single one, so it needs a calibration of its own. */
static prad_status calibrate_patients(prad_arena *arena, mixing *job) {
    prad_training *patients = NULL;
    PRAD_NEW(arena, patients, 1);
    *patients = *job->folds.training;
    PRAD_TRY(prad_training_keep_highest(arena, patients, job->mixed));
    PRAD_TRY(prad_calibrator_new(arena, patients, &job->folds.calibrator));
    prad_calibrator_fit(job->folds.calibrator, job->mixed);
    return PRAD_OK;
}

prad_status prad_ensemble_fit(prad_arena *arena, const prad_fit_context *context,
                              prad_training *training, prad_fitted_step *fitted,
                              prad_error *error) {
    const prad_ensemble_settings *settings = fitted->settings;
    prad_ensemble *learned = fitted->learned;
    PRAD_TRY(prad_linear_check_size(training, "ensemble", error));
    PRAD_TRY(prad_training_rewrite(training, NULL, NULL));
    mixing job = {.folds = {.isa = context->runtime->isa, .training = training}};
    learned->weights.count = training->columns;
    learned->shares.count = PRAD_MEMBERS;
    PRAD_NEW(arena, learned->weights.items, training->columns);
    PRAD_NEW(arena, learned->shares.items, PRAD_MEMBERS);
    PRAD_NEW_UNSET(arena, job.mixed, training->rows);
    PRAD_TRY(split(arena, context, &job.folds, fitted));
    PRAD_TRY(fit_members(arena, context, settings, &job, &learned->forest));
    find_shares(&job, settings->combine, learned->shares.items);
    sum_members(&job, learned);
    try_mixture(&job, learned->shares.items);
    PRAD_TRY(context->by_patient ? calibrate_patients(arena, &job) : PRAD_OK);
    learned->calibration = prad_calibrator_finish(job.folds.calibrator, settings->sensitivity);
    learned->least_probability = 0.1 / (double)training->rows;
    return PRAD_OK;
}
