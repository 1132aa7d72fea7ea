/* How a learner can speed up a search for the subset with the highest cross-validated AUC. Its
 * screen runs through the subsets, and offers each one that it cannot rule out. The search judges
 * those with the learner itself, so a screen may round as it likes and never changes the choice. */
#ifndef PRAD_LEARN_SUBSET_SCREEN_H
#define PRAD_LEARN_SUBSET_SCREEN_H

#include "learn/subset.h"
#include "learn/tuning.h"

typedef struct prad_subset_sink {
    void *state;
    double best; /* Some subset has this AUC. An offer may raise it. */
    /* `hopes` has a held-out score for each row, at least as favourable as the true one. */
    prad_status (*offer)(struct prad_subset_sink *sink, const prad_subset *subset,
                         const double *hopes);
} prad_subset_sink;

typedef struct prad_subset_screen {
    /* Roughly, the seconds that it spends on a subset. */
    double (*seconds)(const void *settings, size_t rows);
    prad_status (*prepare)(prad_arena *arena, const void *settings, const prad_training *training,
                           const prad_fold_cells *cells, const void **prepared);
    /* The pieces that the subsets of one size are walked in. */
    size_t (*pieces)(size_t columns, size_t size);
    prad_status (*walk)(const void *prepared, prad_isa isa, size_t size, size_t piece,
                        prad_subset_sink *sink);
} prad_subset_screen;

#endif
