/* Choosing a support vector machine by repeated inner folds. */
#ifndef PRAD_LEARN_SVM_TUNING_H
#define PRAD_LEARN_SVM_TUNING_H

#include "learn/step.h"

typedef struct prad_svm_model {
    prad_numbers weights;
    double intercept;
} prad_svm_model;

typedef struct prad_svm_tuning {
    const prad_fit_context *context;
    const prad_training *training; /* With no row or column left out. */
    size_t repeats;
    /* It holds the values of C, rising, and the folds asked for. If a class is too small for two,
     * no folds are used and the middle value is chosen. */
    prad_choice *choice;
} prad_svm_tuning;

/* Chooses the C with the highest mean AUC over all folds of all repeats. */
prad_status prad_svm_choose_cost(const prad_svm_tuning *tuning);

/* Each repeat chooses its own C, and puts forward its fold model with the highest validation AUC,
 * among those that did no better there than on their own training rows. `model`, whose weights must
 * have room, becomes the one with the highest AUC on all rows, and then informedness. If every
 * model did better, none is passed over and `*all_did_better` is set. */
prad_status prad_svm_choose_fold_model(const prad_svm_tuning *tuning, prad_svm_model *model,
                                       bool *all_did_better);

/* A score for each row of such a training set. */
void prad_svm_score(const prad_svm_model *model, const prad_training *training, double *scores);

#endif
