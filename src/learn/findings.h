/* Turning held-out scores into an evaluation's figures. */
#ifndef PRAD_LEARN_FINDINGS_H
#define PRAD_LEARN_FINDINGS_H

#include "learn/splitter.h"

/* The held-out scores, and those that show how much training varies. */
typedef struct prad_fold_findings {
    prad_held_out own;
    prad_held_out reference;
    double disagreement;     /* Of the reference. */
    size_t repeats_of_calls; /* See prad_training_variation. */
    bool has_reference;
    prad_interval_method interval;
} prad_fold_findings;

/* Its test patients then train no model, so their errors are independent. */
static inline bool prad_has_one_model(const prad_validation *validation) {
    return validation->method == PRAD_SPLIT_MARGIN ||
           (validation->method == PRAD_SPLIT_HOLD_OUT && validation->repeats == 1);
}

double prad_headline_auc(const prad_validation *validation, const prad_fold_findings *found,
                         const prad_numbers *fold_aucs);

/* Sets the evaluation's `estimate`, `secondary` and `curve`, and adds to its methods. */
prad_status prad_summarise(prad_arena *arena, const prad_trial *trial,
                           const prad_fold_findings *found, prad_evaluation *evaluation);

#endif
