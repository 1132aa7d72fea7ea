/* The co-occurrence matrix of a region: its pairs, and the sums that its measures need. */
#include "features/grey/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

prad_status prad_gather_pairs(prad_arena *arena, const prad_grey_scope *scope,
                              const prad_offsets *offsets, prad_grey_counts *counts) {
    prad_grey_voxels_kernels_for(scope->isa)
        ->pair(&scope->voxels, offsets->in_crop[0], scope->is_symmetric, scope->rows,
               scope->columns);
    return prad_count_cells(arena, scope->isa, scope->rows, scope->columns, scope->voxels.count,
                            counts);
}

/* The weights of the pairs by level, by the sum of their levels and by the gap between them. */
typedef struct margins {
    size_t size; /* One more than the highest level. */
    double *first;
    double *second;
    double *gaps;
    double *sums; /* Twice as long. */
    double pairs;
} margins;

static prad_status sum_margins(prad_arena *arena, const prad_grey_scope *scope,
                               const prad_grey_counts *counts, margins *by) {
    *by = (margins){.size = (size_t)scope->grey->levels.highest + 1};
    PRAD_NEW(arena, by->first, 5 * by->size + PRAD_MOST_LANES);
    by->second = by->first + by->size;
    by->gaps = by->second + by->size;
    by->sums = by->gaps + by->size;
    for (size_t index = 0; index < counts->count;) {
        const uint32_t row = counts->cells[index].row;
        double in_row = 0;
        for (; index < counts->count && counts->cells[index].row == row; index++) {
            const uint32_t column = counts->cells[index].column;
            const double weight = counts->weights[index];
            in_row += weight;
            by->second[column] += weight;
            by->gaps[abs((int)row - (int)column)] += weight;
            by->sums[row + column] += weight;
        }
        by->first[row] = in_row;
        by->pairs += in_row;
    }
    for (size_t level = 0; scope->is_symmetric && level < by->size; level++) {
        by->first[level] = by->second[level] = (by->first[level] + by->second[level]) / 2;
    }
    return PRAD_OK;
}

static void sum_gaps(const margins *by, double sums[PRAD_PAIR_SUMS]) {
    const double highest = (double)(by->size - 1);
    for (size_t index = 0; index < by->size; index++) {
        const double gap = (double)index;
        const double weight = by->gaps[index];
        if (weight > 0) {
            sums[PRAD_SUM_DIFFERENCE] += weight * gap;
            sums[PRAD_SUM_SQUARED_DIFFERENCE] += weight * gap * gap;
            double fractions[PRAD_GAP_FRACTIONS];
            prad_gap_fractions(gap, highest, fractions);
            sums[PRAD_SUM_CLOSENESS] += weight * fractions[0] * PRAD_CLOSENESS_UNIT;
            for (int term = 1; term < PRAD_GAP_FRACTIONS; term++) {
                sums[PRAD_SUM_NEARNESS + term - 1] += weight * fractions[term];
            }
        }
    }
}

static void sum_levels(const margins *by, double sums[PRAD_PAIR_SUMS]) {
    double total = 0;
    for (size_t level = 1; level < by->size; level++) {
        total += (double)level * by->first[level];
    }
    const double origin = round(total / by->pairs);
    sums[PRAD_SUM_ORIGIN] = origin;
    for (size_t index = 1; index < by->size; index++) {
        const double level = (double)index - origin;
        const double both = by->first[index] + by->second[index];
        const double lean = by->first[index] - by->second[index];
        sums[PRAD_SUM_LEVEL] += both * level;
        sums[PRAD_SUM_SQUARED_LEVEL] += both * level * level;
        sums[PRAD_SUM_SIGNED_DIFFERENCE] += lean * level;
        sums[PRAD_SUM_SIGNED_SQUARES] += lean * level * level;
    }
    for (size_t index = 2; index < 2 * by->size; index++) {
        const double sum = (double)index - 2 * origin;
        const double cubed = by->sums[index] * sum * sum * sum;
        sums[PRAD_SUM_CUBED_SUM] += cubed;
        sums[PRAD_SUM_FOURTH_SUM] += cubed * sum;
    }
}

/* Off the diagonal, a cell of a symmetric matrix is two entries of half its weight. */
static void sum_entries(const prad_grey_scope *scope, const prad_grey_counts *counts,
                        double sums[PRAD_PAIR_SUMS]) {
    const double shares[] = {1, scope->is_symmetric ? 0.5 : 1};
    double squares = 0;
    double largest = 0;
    for (size_t index = 0; index < counts->count; index++) {
        const prad_cell cell = counts->cells[index];
        const double entry = counts->weights[index] * shares[cell.row != cell.column];
        squares += entry * counts->weights[index];
        largest = entry > largest ? entry : largest;
    }
    sums[PRAD_SUM_SQUARED_COUNT] = 2 * squares;
    sums[PRAD_SUM_LARGEST] = largest;
}

static void sum_entropies(const prad_grey_scope *scope, const prad_grey_counts *counts,
                          const margins *by, double sums[PRAD_PAIR_SUMS]) {
    const prad_grey_voxels_kernels *kernels = prad_grey_voxels_kernels_for(scope->isa);
    const double pairs = by->pairs;
    sums[PRAD_SUM_JOINT_ENTROPY] = pairs * kernels->entropy(counts->weights, counts->count, pairs);
    sums[PRAD_SUM_FIRST_ENTROPY] = pairs * kernels->entropy(by->first, by->size, pairs);
    sums[PRAD_SUM_SUM_ENTROPY] = pairs * kernels->entropy(by->sums, 2 * by->size, pairs);
    sums[PRAD_SUM_DIFFERENCE_ENTROPY] = pairs * kernels->entropy(by->gaps, by->size, pairs);
    if (scope->is_symmetric) {
        sums[PRAD_SUM_JOINT_ENTROPY] += pairs - by->gaps[0];
    } else {
        sums[PRAD_SUM_ENTROPY_EXCESS] =
            pairs * kernels->entropy(by->second, by->size, pairs) - sums[PRAD_SUM_FIRST_ENTROPY];
    }
}

static prad_status measure_sums(const prad_grey_scope *scope, const prad_grey_counts *counts,
                                double values[PRAD_GREY_MEASURES]) {
    PRAD_SCRATCH(scratch);
    margins by;
    PRAD_TRY(sum_margins(&scratch, scope, counts, &by));
    /* A vector's further lanes hold other sums; only the first is read. */
    double totals[PRAD_PAIR_SUMS + PRAD_MOST_LANES] = {[PRAD_SUM_PAIRS] = by.pairs};
    sum_gaps(&by, totals);
    sum_levels(&by, totals);
    sum_entries(scope, counts, totals);
    sum_entropies(scope, counts, &by, totals);
    prad_pair_sums sums;
    for (size_t sum = 0; sum < PRAD_PAIR_SUMS; sum++) {
        sums.of[sum] = &totals[sum];
    }
    for (prad_pair_measure measure = 0; measure < PRAD_PAIR_MEASURES; measure++) {
        double lanes[PRAD_MOST_LANES];
        prad_pair_measures_kernels_for(scope->isa)->measure(measure, &sums, 1, 1, lanes, NULL);
        values[measure] = lanes[0];
    }
    return PRAD_OK;
}

prad_status prad_measure_pairs(const prad_grey_scope *scope, const prad_grey_counts *counts,
                               double values[PRAD_GREY_MEASURES]) {
    if (memchr(scope->wanted, true, PRAD_PAIR_MEASURES) != NULL) {
        PRAD_TRY(measure_sums(scope, counts, values));
    }
    return scope->wanted[PRAD_PAIR_MAXIMAL_CORRELATION]
               ? prad_maximal_correlation(scope, counts, &values[PRAD_PAIR_MAXIMAL_CORRELATION])
               : PRAD_OK;
}
