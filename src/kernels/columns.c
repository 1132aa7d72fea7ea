#include "kernels/columns.h"

#include "kernels/lane_sum.h"

#include <stdlib.h>

typedef int16_t short_vector __attribute__((vector_size(sizeof(vector))));

enum {
    SHORT_LANES = sizeof(short_vector) / sizeof(int16_t)
};

VECTOR_INLINE short_vector short_load(const int16_t *values) {
    short_vector loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

/* Wins less losses of one positive row against some negative rows. */
VECTOR_INLINE void lead_over(const prad_rank_block *own, const prad_rank_block *cells,
                             size_t stride, const size_t *negatives, size_t count, int16_t *leads) {
    for (size_t lane = 0; lane < PRAD_RANK_BLOCK; lane += SHORT_LANES) {
        const short_vector rank = short_load(own->rank + lane);
        short_vector lead = {0};
        for (size_t index = 0; index < count; index++) {
            const short_vector other = short_load(cells[negatives[index] * stride].rank + lane);
            /* A comparison that holds is -1. */
            lead += ((rank < other) - (rank > other)) & (other != 0);
        }
        lead &= rank != 0;
        memcpy(leads + lane, &lead, sizeof lead);
    }
}

static void strengths_without(const prad_rank_table *table, const size_t *held,
                              size_t held_positives, size_t held_count, double *strengths) {
    for (size_t block = 0; block < table->blocks; block++) {
        const prad_rank_block *cells = table->cells + block;
        int32_t lead[PRAD_RANK_BLOCK];
        memcpy(lead, table->lead + block * PRAD_RANK_BLOCK, sizeof lead);
        for (size_t index = 0; index < held_count; index++) {
            const prad_rank_block *own = cells + held[index] * table->blocks;
            /* A pair of two held rows would otherwise be taken away twice. */
            int16_t shared[PRAD_RANK_BLOCK];
            lead_over(own, cells, table->blocks, held + held_positives,
                      index < held_positives ? held_count - held_positives : 0, shared);
            for (size_t lane = 0; lane < PRAD_RANK_BLOCK; lane++) {
                lead[lane] += shared[lane] - own->lead[lane];
            }
        }
        for (size_t lane = 0; lane < PRAD_RANK_BLOCK; lane++) {
            strengths[block * PRAD_RANK_BLOCK + lane] = abs(lead[lane]);
        }
    }
}

VECTOR_INLINE prad_shifted_sums sums_of(const double *values, const double *weights, size_t count) {
    vector sums[PARTS] = {0};
    vector squares[PARTS] = {0};
    size_t index = 0;
    for (; index + PRAD_MOST_LANES <= count; index += PRAD_MOST_LANES) {
        for (size_t part = 0; part < PARTS; part++) {
            const size_t at = index + part * LANES;
            const vector difference = vector_load(values + at) - values[0];
            const vector weighed = weights ? difference * vector_load(weights + at) : difference;
            sums[part] += weighed;
            squares[part] += weighed * difference;
        }
    }
    prad_shifted_sums total = {vector_total(sums), vector_total(squares)};
    for (; index < count; index++) {
        const double difference = values[index] - values[0];
        const double weighed = weights ? difference * weights[index] : difference;
        total.sum += weighed;
        total.squares += weighed * difference;
    }
    return total;
}

static prad_shifted_sums shifted_sums(const double *values, const double *weights, size_t count) {
    return weights != NULL ? sums_of(values, weights, count) : sums_of(values, NULL, count);
}

/* Halves are exact, and the difference of two cannot overflow. */
static void standardise(double *values, size_t count, double mean, double deviation) {
    const double factor = deviation > 0 ? 2 / deviation : 0;
    for (size_t index = 0; index < count; index++) {
        values[index] = (0.5 * values[index] - 0.5 * mean) * factor;
    }
}

PRAD_DEFINE_KERNELS(columns) = {.strengths_without = strengths_without,
                                .shifted_sums = shifted_sums,
                                .standardise = standardise};
