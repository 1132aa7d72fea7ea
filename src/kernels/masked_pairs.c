/* Each pair is looked at once. What it adds by itself goes into running totals over the layers, and
 * a window's sums are the difference of two. Only what depends on counts has to slide. */
#include "kernels/masked_pairs.h"

#include "kernels/vector.h"

#define GAP_VECTORS (PRAD_GAP_TERMS / LANES)

enum {
    MOST_LAYERS = PRAD_LONGEST_RUN + PRAD_WIDEST_MASKED_WINDOW - 1
};

/* Of all the pairs before a layer. */
typedef struct running_totals {
    uint64_t by_gap[PRAD_GAP_TERMS];
    uint64_t powers[PRAD_SUM_POWERS];
} running_totals;

typedef struct tally {
    prad_count_information information;
    uint64_t squared_count;
    uint32_t largest; /* No entry of the matrix is larger. */
} tally;

VECTOR_INLINE void list_pairs(const prad_masked_tables *given, const prad_pair_box *shape,
                              const uint16_t *centre, size_t layers, running_totals *totals) {
    const prad_masked_tables tables = *given;
    const prad_pair_box box = *shape;
    const uint32_t levels = (uint32_t)tables.levels;
    vector_bits by_gap[GAP_VECTORS] = {0};
    prad_two_terms powers[PRAD_SUM_POWERS / 2] = {0};
    prad_masked_pair *next = tables.pairs;
    totals[0] = (running_totals){0};
    for (size_t layer = 0; layer < layers; layer++, centre += box.ahead) {
        for (size_t place = 0; place < box.face_count; place++) {
            const uint32_t first = centre[box.face[place]];
            const uint32_t second = centre[box.face[place] + box.offset];
            if (first * second == 0) {
                continue;
            }
            const uint32_t gap = (uint32_t)__builtin_abs((int)first - (int)second);
            for (size_t part = 0; part < GAP_VECTORS; part++) {
                vector_bits terms;
                memcpy(&terms, tables.gap_terms[gap] + part * LANES, sizeof terms);
                by_gap[part] += terms;
            }
            for (size_t part = 0; part < PRAD_SUM_POWERS / 2; part++) {
                prad_two_terms terms;
                memcpy(&terms, tables.sum_terms[first + second] + 2 * part, sizeof terms);
                powers[part] += terms;
            }
            *next++ = (prad_masked_pair){.gap = gap,
                                         .sum = levels + first + second,
                                         .first = 3 * levels + first,
                                         .second = 3 * levels + second,
                                         .cell = 4 * levels + prad_pair_cell(first, second),
                                         .is_diagonal = gap == 0};
        }
        memcpy(totals[layer + 1].by_gap, by_gap, sizeof by_gap);
        memcpy(totals[layer + 1].powers, powers, sizeof powers);
    }
}

/* Moves the origin to the mean level. The products may wrap around, as the results fit. */
VECTOR_INLINE void record_levels(const uint64_t *before, const uint64_t *after, uint64_t pairs,
                                 double *const *of, size_t position) {
    const uint64_t plain = after[0] - before[0];
    const uint64_t squares = after[1] - before[1];
    const uint64_t cubes = after[2] - before[2];
    const uint64_t fourths = after[3] - before[3];
    const uint64_t origin = pairs > 0 ? (uint32_t)(plain + pairs) / (uint32_t)(2 * pairs) : 0;
    const uint64_t shift = 2 * origin;
    const uint64_t moved = shift * pairs;
    of[PRAD_SUM_ORIGIN][position] = prad_number_of(origin);
    of[PRAD_SUM_LEVEL][position] = prad_number_of(plain - moved);
    of[PRAD_SUM_SQUARED_LEVEL][position] = (prad_number_of(squares - shift * (2 * plain - moved)) +
                                            of[PRAD_SUM_SQUARED_DIFFERENCE][position]) /
                                           2;
    of[PRAD_SUM_CUBED_SUM][position] =
        prad_number_of(cubes - shift * (3 * squares - shift * (3 * plain - moved)));
    of[PRAD_SUM_FOURTH_SUM][position] = prad_number_of(
        fourths - shift * (4 * cubes - shift * (6 * squares - shift * (4 * plain - moved))));
}

VECTOR_INLINE void record_totals(const running_totals *before, const running_totals *after,
                                 double *const *of, size_t position) {
    static const prad_pair_sum sums[PRAD_GAP_TERMS] = {PRAD_SUM_PAIRS,
                                                       PRAD_SUM_DIFFERENCE,
                                                       PRAD_SUM_SQUARED_DIFFERENCE,
                                                       PRAD_SUM_CLOSENESS,
                                                       PRAD_SUM_NEARNESS,
                                                       PRAD_SUM_RELATIVE_NEARNESS,
                                                       PRAD_SUM_RELATIVE_CLOSENESS,
                                                       PRAD_SUM_INVERSE_SQUARE};
#pragma GCC unroll 8
    for (int term = 0; term < PRAD_GAP_TERMS; term++) {
        of[sums[term]][position] = prad_number_of(after->by_gap[term] - before->by_gap[term]) *
                                   (term < PRAD_GAP_NEARNESS ? 1 : 1 / PRAD_CLOSENESS_UNIT);
    }
    record_levels(before->powers, after->powers,
                  after->by_gap[PRAD_GAP_PAIRS] - before->by_gap[PRAD_GAP_PAIRS], of, position);
}

/* Returns the count without this item. */
VECTOR_INLINE size_t count_item(uint32_t *count, const uint64_t *gains, int sign,
                                uint64_t *information) {
    const uint32_t without = sign > 0 ? (*count)++ : --*count;
    *information += (uint64_t)sign * gains[without];
    return without;
}

VECTOR_INLINE void count_layer(const prad_masked_tables *tables, const running_totals *layer,
                               int sign, tally *sums) {
    const uint64_t *gains = tables->information.gains;
    uint32_t *counts = tables->tallies;
    const prad_masked_pair *end = tables->pairs + layer[1].by_gap[PRAD_GAP_PAIRS];
    for (const prad_masked_pair *pair = tables->pairs + layer->by_gap[PRAD_GAP_PAIRS]; pair < end;
         pair++) {
        count_item(counts + pair->gap, gains, sign, &sums->information.gaps);
        count_item(counts + pair->sum, gains, sign, &sums->information.sums);
        count_item(counts + pair->first, gains, sign, &sums->information.levels);
        count_item(counts + pair->second, gains, sign, &sums->information.levels);
        const size_t others =
            count_item(counts + pair->cell, gains, sign, &sums->information.cells);
        /* On the diagonal a pair adds 2 to its entry. */
        const uint32_t entry = (uint32_t)(others + 1) << pair->is_diagonal;
        sums->squared_count += (uint64_t)sign * ((2 * others + 1) << pair->is_diagonal);
        tables->reached[entry] += (uint32_t)sign;
        sums->largest = sign > 0 && entry > sums->largest ? entry : sums->largest;
    }
}

VECTOR_INLINE void record_counts(const prad_masked_tables *tables, tally *sums, size_t pairs,
                                 double *const *of, size_t position) {
    while (sums->largest > 0 && tables->reached[sums->largest] == 0) {
        sums->largest--;
    }
    of[PRAD_SUM_LARGEST][position] = sums->largest / 2.0;
    of[PRAD_SUM_SQUARED_COUNT][position] = prad_number_of(sums->squared_count);
    prad_record_entropies(&tables->information, pairs, tables->tallies[0], sums->information, of,
                          position);
}

/* The box takes in its layers one by one, slides, and then lets them out to leave no count. */
static void slide(const prad_masked_tables *given, const running_totals *totals, size_t depth,
                  size_t layers, double *const *of) {
    const prad_masked_tables tables = *given;
    tally sums = {0};
    for (size_t layer = 0; layer < layers + depth; layer++) {
        if (layer >= depth) {
            count_layer(&tables, totals + layer - depth, -1, &sums);
        }
        if (layer < layers) {
            count_layer(&tables, totals + layer, 1, &sums);
            if (layer + 1 >= depth) {
                const size_t window = layer + 1 - depth;
                const size_t pairs = totals[layer + 1].by_gap[PRAD_GAP_PAIRS] -
                                     totals[window].by_gap[PRAD_GAP_PAIRS];
                record_counts(&tables, &sums, pairs, of, window);
            }
        }
    }
}

static void gather(const prad_masked_tables *tables, const prad_pair_box *box,
                   const uint16_t *centre, size_t count, const prad_pair_sums *recorded) {
    const size_t depth = (size_t)box->depth;
    running_totals totals[MOST_LAYERS + 1];
    list_pairs(tables, box, centre, count + depth - 1, totals);
    for (size_t window = 0; window < count; window++) {
        record_totals(&totals[window], &totals[window + depth], recorded->of, window);
    }
    slide(tables, totals, depth, count + depth - 1, recorded->of);
}

PRAD_DEFINE_KERNELS(masked_pairs) = {.gather = gather};
