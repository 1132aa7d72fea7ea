/* With so few pairs, comparing them all with a window in each lane beats sliding histograms. A
 * pair's rank is the number of earlier ones like it: the count that it would find in a histogram.
 */
#include "kernels/narrow_pairs.h"

#include "kernels/vector.h"

#define WINDOWS (4 * LANES)

enum {
    SIDE = PRAD_NARROW_SIDE,
    PIXELS = SIDE * SIDE,
    PAIRS = 20,
    MIDDLE_PAIRS = 2, /* Where they begin. */
    RIGHT_PAIRS = 11,
    /* Ranks are looked up two at a time. */
    COUPLES = PAIRS / 2,
};

typedef int16_t shorts __attribute__((vector_size(WINDOWS * sizeof(int16_t))));

/* Pixels are numbered row after row. First come the pairs within the left column, then the others
 * that touch the middle one from the left or lie in it, then the same one column on. */
static const uint8_t ends[PAIRS][2] = {{0, 3}, {3, 6}, {0, 1}, {3, 4}, {6, 7}, {0, 4}, {3, 7},
                                       {1, 3}, {4, 6}, {1, 4}, {4, 7}, {1, 2}, {4, 5}, {7, 8},
                                       {1, 5}, {4, 8}, {2, 4}, {5, 7}, {2, 5}, {5, 8}};
static const int16_t neighbours[PIXELS] = {3, 5, 3, 5, 8, 5, 3, 5, 3};

/* A vector's worth of windows. */
typedef struct batch {
    shorts levels[PIXELS];
    shorts level_counts[PIXELS]; /* 0 but for the first pixel of each level. */
    shorts gaps[PAIRS];
    shorts gap_ranks[COUPLES];
    shorts sum_ranks[COUPLES];
    shorts cell_ranks[COUPLES];
    shorts squared_counts;
    shorts equal_pairs;
} batch;

VECTOR_INLINE void count_levels(batch *these) {
#pragma GCC unroll 9
    for (size_t pixel = 0; pixel < PIXELS; pixel++) {
        shorts count = {0};
        shorts is_repeated = {0};
#pragma GCC unroll 9
        for (size_t other = 0; other < PIXELS; other++) {
            const shorts is_same = these->levels[pixel] == these->levels[other];
            count += is_same & neighbours[other];
            is_repeated |= other < pixel ? is_same : (shorts){0};
        }
        these->level_counts[pixel] = count & ~is_repeated;
    }
}

VECTOR_INLINE void rank_pairs(batch *these) {
    shorts sums[PAIRS];
    these->squared_counts = these->equal_pairs = (shorts){0};
#pragma GCC unroll 20
    for (size_t pair = 0; pair < PAIRS; pair++) {
        const shorts first = these->levels[ends[pair][0]];
        const shorts second = these->levels[ends[pair][1]];
        const shorts sign = (first - second) >> 15;
        const shorts gap = these->gaps[pair] = ((first - second) ^ sign) - sign;
        const shorts sum = sums[pair] = first + second;
        shorts gap_rank = {0};
        shorts sum_rank = {0};
        shorts cell_rank = {0};
#pragma GCC unroll 20
        for (size_t earlier = 0; earlier < pair; earlier++) {
            const shorts has_gap = these->gaps[earlier] == gap;
            const shorts has_sum = sums[earlier] == sum;
            gap_rank -= has_gap;
            sum_rank -= has_sum;
            cell_rank -= has_gap & has_sum;
        }
        const shorts is_equal = gap == 0;
        const shorts square_gain = 2 * cell_rank + 1;
        these->equal_pairs -= is_equal;
        these->squared_counts += square_gain + (square_gain & is_equal);
        const size_t couple = pair / 2;
        these->gap_ranks[couple] =
            pair % 2 ? these->gap_ranks[couple] * PAIRS + gap_rank : gap_rank;
        these->sum_ranks[couple] =
            pair % 2 ? these->sum_ranks[couple] * PAIRS + sum_rank : sum_rank;
        these->cell_ranks[couple] =
            pair % 2 ? these->cell_ranks[couple] * PAIRS + cell_rank : cell_rank;
    }
}

VECTOR_INLINE prad_pooled_totals total_lane(const prad_pooled_tables *tables,
                                            const uint64_t *couple_gains, const batch *these,
                                            size_t lane) {
    prad_pooled_totals totals = {.squared_counts = (uint64_t)these->squared_counts[lane],
                                 .equal_pairs = (size_t)these->equal_pairs[lane]};
#pragma GCC unroll 9
    for (size_t pixel = 0; pixel < PIXELS; pixel++) {
        totals.information.levels += tables->information.values[these->level_counts[pixel][lane]];
        totals.level_terms +=
            (uint64_t)neighbours[pixel] * tables->level_terms[these->levels[pixel][lane]];
    }
#pragma GCC unroll 10
    for (size_t couple = 0; couple < COUPLES; couple++) {
        totals.information.gaps += couple_gains[these->gap_ranks[couple][lane]];
        totals.information.sums += couple_gains[these->sum_ranks[couple][lane]];
        totals.information.cells += couple_gains[these->cell_ranks[couple][lane]];
    }
    return totals;
}

VECTOR_INLINE prad_two_terms sum_gap_terms(const prad_pooled_tables *tables, const batch *these,
                                           size_t lane, size_t first, size_t end) {
    prad_two_terms sum = {0};
#pragma GCC unroll 9
    for (size_t pair = first; pair < end; pair++) {
        sum += tables->gap_terms[these->gaps[pair][lane]];
    }
    return sum;
}

/* One window's right pairs are the next one's middle pairs. */
VECTOR_INLINE void record_lanes(const prad_pooled_tables *tables, const uint64_t *couple_gains,
                                const batch *these, size_t count, double *const *of,
                                size_t position) {
    prad_two_terms middle = sum_gap_terms(tables, these, 0, MIDDLE_PAIRS, RIGHT_PAIRS);
    for (size_t lane = 0; lane < count; lane++) {
        prad_pooled_totals totals = total_lane(tables, couple_gains, these, lane);
        const prad_two_terms right = sum_gap_terms(tables, these, lane, RIGHT_PAIRS, PAIRS);
        totals.gap_terms = sum_gap_terms(tables, these, lane, 0, MIDDLE_PAIRS) + middle + right;
        middle = right;
        prad_pooled_record(&tables->information, PAIRS, totals, of, position + lane);
    }
}

static void gather(const prad_pooled_field *field, const prad_windows *windows,
                   const prad_pair_sums *sums) {
    const prad_pooled_tables tables = field->tables;
    const prad_rectangle *area = &field->area;
    uint64_t couple_gains[PAIRS * PAIRS];
    for (size_t ranks = 0; ranks < sizeof couple_gains / sizeof *couple_gains; ranks++) {
        couple_gains[ranks] =
            tables.information.gains[ranks / PAIRS] + tables.information.gains[ranks % PAIRS];
    }
    /* A copy, which the last vector of a run may overhang. */
    uint16_t rows[SIDE][PRAD_LONGEST_RUN + SIDE - 1] = {0};
    size_t position = 0;
    for (const prad_pixel_run *run = windows->runs; run < windows->runs + windows->run_count;
         run++) {
        const size_t length = (size_t)run->length;
        const uint16_t *corner = field->levels + (ptrdiff_t)(run->y - 1 - area->y) * area->width +
                                 (run->x - 1 - area->x);
        for (ptrdiff_t row = 0; row < SIDE; row++) {
            memcpy(rows[row], corner + row * area->width, (length + SIDE - 1) * sizeof *corner);
        }
        for (size_t first = 0; first < length; first += WINDOWS) {
            batch these;
            for (size_t pixel = 0; pixel < PIXELS; pixel++) {
                memcpy(&these.levels[pixel], &rows[pixel / SIDE][first + pixel % SIDE],
                       sizeof(shorts));
            }
            count_levels(&these);
            rank_pairs(&these);
            record_lanes(&tables, couple_gains, &these,
                         length - first < WINDOWS ? length - first : WINDOWS, sums->of,
                         position + first);
        }
        position += length;
    }
}

PRAD_DEFINE_KERNELS(narrow_pairs) = {.gather = gather};
