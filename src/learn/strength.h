/* Ranking features by how well each separates the classes on its own. A feature's strength is the
 * size of its wins less its losses over the positive-negative pairs. That is a whole number, so
 * ties are exact, and it orders features as max(AUC, 1 - AUC) does. A missing value ties with all.
 */
#ifndef PRAD_LEARN_STRENGTH_H
#define PRAD_LEARN_STRENGTH_H

#include "base/parallel.h"
#include "kernels/columns.h"
#include "learn/units.h"
#include "learn/weighted.h"

prad_status prad_measure_strengths(const prad_runtime *runtime, const prad_training *training,
                                   double *strengths);

/* floor(share * count), but at least one of any. */
size_t prad_top_count(double share, size_t count);

/* The positions of the `keep` strongest, rising. Ties go to the lower position. `least` must be a
 * strength that `keep` of them reach: 0 will do, and a higher one saves time. */
prad_status prad_strongest(prad_arena *arena, const double *strengths, size_t count, size_t keep,
                           double least, const size_t **positions);

enum {
    PRAD_RANK_TABLE_ROW_LIMIT = INT16_MAX
};

/* Ranks every column once, so that the strengths of any training set follow by subtraction. */
prad_status prad_rank_table_make(prad_arena *arena, const prad_runtime *runtime,
                                 const prad_training *whole, prad_rank_table *table);

/* The strengths without the `held` rows. `positive` is by row of the table. */
prad_status prad_strengths_without(prad_arena *arena, prad_isa isa, const prad_rank_table *table,
                                   const bool *positive, const size_t *held, size_t held_count,
                                   double **strengths);

/* Of one column of weighted rows: its strength without each patient, and then with all. */
prad_status prad_strengths_by_patient(const prad_weighted_rows *column, const prad_units *patients,
                                      double *strengths);

#endif
