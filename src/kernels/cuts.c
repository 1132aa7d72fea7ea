#include "kernels/cuts.h"

#include "kernels/lane_sum.h"

#define SHORTS (4 * LANES)
#define FLOATS (2 * LANES)

typedef int16_t shorts __attribute__((vector_size(sizeof(vector))));
typedef int16_t half_shorts __attribute__((vector_size(sizeof(vector) / 2)));
typedef int32_t integers __attribute__((vector_size(sizeof(vector))));
typedef float floats __attribute__((vector_size(sizeof(vector))));

/* A number for each cut. */
typedef union by_cut {
    int16_t each[PRAD_CUTS_AT_ONCE];
    shorts whole[PRAD_CUTS_AT_ONCE / SHORTS];
    half_shorts halves[PRAD_CUTS_AT_ONCE / FLOATS];
} by_cut;

/* The best column for each cut. Gains are never negative, so their bits order as they do. */
typedef struct leaders {
    integers gains[PRAD_CUTS_AT_ONCE / FLOATS];
    integers columns[PRAD_CUTS_AT_ONCE / FLOATS];
} leaders;

VECTOR_INLINE by_cut count_right(const int16_t *bins, const prad_row_list *rows,
                                 const by_cut *cuts) {
    shorts counts[PRAD_CUTS_AT_ONCE / SHORTS] = {0};
    for (size_t index = 0; index < rows->count; index++) {
        const int16_t bin = bins[rows->items[index]];
        UNROLLED for (size_t part = 0; part < PRAD_CUTS_AT_ONCE / SHORTS; part++) {
            counts[part] -= (cuts->whole[part] - bin) >> 15;
        }
    }
    by_cut counted;
    memcpy(&counted, counts, sizeof counted);
    return counted;
}

VECTOR_INLINE floats floats_of(half_shorts counts) {
    return __builtin_convertvector(__builtin_convertvector(counts, integers), floats);
}

VECTOR_INLINE void try_column(const prad_cut_search *search, uint32_t column, const by_cut *cuts,
                              leaders *best) {
    const int16_t *bins = search->bins + column * search->stride;
    const by_cut negatives = count_right(bins, &search->classes[false], cuts);
    const by_cut positives = count_right(bins, &search->classes[true], cuts);
    const float all_negatives = (float)(int)search->classes[false].count;
    const float all_positives = (float)(int)search->classes[true].count;
    const float leaf = (float)(int)search->leaf;
    UNROLLED for (size_t part = 0; part < PRAD_CUTS_AT_ONCE / FLOATS; part++) {
        const floats negative = floats_of(negatives.halves[part]);
        const floats positive = floats_of(positives.halves[part]);
        const floats right = negative + positive;
        const floats left = (all_negatives + all_positives) - right;
        const floats lead = positive * all_negatives - negative * all_positives;
        const integers gain =
            (integers)(lead * lead / (left * right)) & (left >= leaf) & (right >= leaf);
        const integers wins = gain > best->gains[part];
        best->gains[part] = (wins & gain) | (~wins & best->gains[part]);
        best->columns[part] = (wins & (int32_t)column) | (~wins & best->columns[part]);
    }
}

static prad_cut best_cut(const prad_cut_search *search) {
    by_cut cuts;
    for (int lane = 0; lane < PRAD_CUTS_AT_ONCE; lane++) {
        cuts.each[lane] = (int16_t)(search->first_cut + lane * search->step);
    }
    leaders best = {0};
    for (size_t index = 0; index < search->column_count; index++) {
        try_column(search, search->columns[index], &cuts, &best);
    }
    int32_t gains[PRAD_CUTS_AT_ONCE];
    uint32_t columns[PRAD_CUTS_AT_ONCE];
    memcpy(gains, best.gains, sizeof gains);
    memcpy(columns, best.columns, sizeof columns);
    /* The lane takes the place of the gain's last bits, so that one maximum finds both. */
    int32_t most = 0;
    for (int32_t lane = 0; lane < PRAD_CUTS_AT_ONCE; lane++) {
        const int32_t key = (gains[lane] & -PRAD_CUTS_AT_ONCE) | lane;
        most = key > most ? key : most;
    }
    const int lane = most % PRAD_CUTS_AT_ONCE;
    prad_cut found = {.column = columns[lane], .cut = cuts.each[lane]};
    memcpy(&found.gain, &gains[lane], sizeof found.gain);
    return found;
}

static void bin_by_counting(const double *values, size_t count, double scale, int16_t *bins) {
    for (size_t first = 0; first < count; first += LANES) {
        const vector own = vector_load(values + first);
        vector_bits below = {0};
        vector_bits above = {0};
        for (size_t other = 0; other < count; other++) {
            below -= (vector_bits)(values[other] < own);
            above -= (vector_bits)(values[other] > own);
        }
        for (size_t lane = 0; lane < LANES && first + lane < count; lane++) {
            const double place = (double)(int64_t)(count + below[lane] - above[lane]) / 2;
            bins[first + lane] = (int16_t)(place * scale);
        }
    }
}

PRAD_DEFINE_KERNELS(cuts) = {best_cut, bin_by_counting};
