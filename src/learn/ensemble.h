/* Several learners, combined by how well each predicts held-out training patients, and calibrated
 * on those same predictions. */
#ifndef PRAD_LEARN_ENSEMBLE_H
#define PRAD_LEARN_ENSEMBLE_H

#include "learn/calibration.h"
#include "learn/forest.h"
#include "num/odds.h"

enum {
    PRAD_MEMBER_RIDGE,
    PRAD_MEMBER_LASSO,
    PRAD_MEMBER_FOREST,
    PRAD_MEMBERS
};

typedef enum prad_combination {
    PRAD_COMBINE_WEIGH,
    PRAD_COMBINE_AVERAGE,
    PRAD_COMBINE_CHOOSE,
} prad_combination;

typedef struct prad_ensemble_settings {
    prad_texts members;
    prad_combination combine;
    int folds;
    double sensitivity;
    prad_forest_settings forest;
} prad_ensemble_settings;

typedef struct prad_ensemble {
    prad_numbers weights; /* The linear members, summed. */
    double offset;
    double forest_weight;
    prad_numbers shares; /* Of each member in the mixture. */
    prad_learned_calibration calibration;
    double least_probability; /* Few rows cannot support a probability near 0 or 1. */
    prad_forest forest;
} prad_ensemble;

static inline bool prad_has_member(const prad_ensemble_settings *settings, size_t member) {
    static const char *const names[PRAD_MEMBERS] = {"ridge", "lasso", "forest"};
    return prad_texts_has(&settings->members, names[member]);
}

/* A unanimous vote is drawn towards the prevalence, to keep its log odds finite. */
static inline double prad_log_odds_of_vote(const prad_forest *forest, double vote) {
    return prad_log_odds_of(0.95 * vote + 0.05 * forest->prevalence);
}

/* The `fit` of the step. */
prad_status prad_ensemble_fit(prad_arena *arena, const prad_fit_context *context,
                              prad_training *training, prad_fitted_step *fitted, prad_error *error);

#endif
