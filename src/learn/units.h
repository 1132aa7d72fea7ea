/* The runs of rows that a split keeps together, and dealing them into folds. */
#ifndef PRAD_LEARN_UNITS_H
#define PRAD_LEARN_UNITS_H

#include "base/random.h"
#include "learn/training.h"

/* Patients, or single rows when splits are not grouped. */
typedef struct prad_units {
    size_t count;
    size_t *first_row; /* Of each, and then the number of rows. */
    size_t *positives; /* The positive rows of each. */
    size_t with_positive;
    size_t with_negative;
} prad_units;

prad_status prad_units_of(prad_arena *arena, const prad_training *training, bool grouped,
                          prad_units *units);

/* The most folds, up to `asked`, that can each hold both classes. */
size_t prad_units_most_folds(const prad_units *units, size_t asked);

/* Sets the fold of each row at random, stratified by class, site and the unit's size. */
prad_status prad_units_deal(const prad_units *units, const prad_training *training, size_t folds,
                            prad_random *random, size_t *fold);

/* Lists the rows whose fold is `wanted`, and returns their number. */
size_t prad_rows_of_fold(const size_t *fold, size_t rows, size_t wanted, size_t *listed);

/* The draws that deal a repeat of the validation's folds. */
static inline prad_random prad_outer_fold_stream(uint64_t seed, size_t repeat) {
    return prad_random_stream(seed, "outer folds", repeat);
}

/* Puts a share of the units in fold 0 and the rest in fold 1, with the same strata. Both get each
 * class that three units have. */
prad_status prad_units_draw(const prad_units *units, const prad_training *training, double share,
                            prad_random *random, size_t *fold);

#endif
