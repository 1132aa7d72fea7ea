#include "kernels/masked_pairs.h"

#include "kernels/vector.h"

#define GAP_VECTORS (PRAD_GAP_TERMS / LANES)

typedef struct tally {
    vector_bits gap_sums[GAP_VECTORS];
    prad_two_terms sum_powers[PRAD_SUM_POWERS / 2];
    prad_count_information information;
    uint64_t squared_count;
    uint32_t largest; /* No entry of the matrix is larger. */
} tally;

/* Returns the count without this item. */
VECTOR_INLINE uint32_t count_item(uint32_t *count, const uint64_t *gains, int sign,
                                  uint64_t *information) {
    const uint32_t without = sign > 0 ? (*count)++ : --*count;
    *information += (uint64_t)sign * gains[without];
    return without;
}

VECTOR_INLINE void count_pair(const prad_masked_tables *tables, uint32_t first, uint32_t second,
                              int sign, tally *sums) {
    const size_t gap = first > second ? first - second : second - first;
    const uint64_t *gains = tables->information.gains;
    uint32_t *counts = tables->tallies; /* Of gaps, sums, levels and cells. */
    uint32_t *levels = counts + 3 * tables->levels;
    for (size_t part = 0; part < GAP_VECTORS; part++) {
        vector_bits terms;
        memcpy(&terms, tables->gap_terms[gap] + part * LANES, sizeof terms);
        sums->gap_sums[part] += sign > 0 ? terms : -terms;
    }
    for (size_t part = 0; part < PRAD_SUM_POWERS / 2; part++) {
        prad_two_terms terms;
        memcpy(&terms, tables->sum_terms[first + second] + 2 * part, sizeof terms);
        sums->sum_powers[part] += sign > 0 ? terms : -terms;
    }
    count_item(counts + gap, gains, sign, &sums->information.gaps);
    count_item(counts + tables->levels + first + second, gains, sign, &sums->information.sums);
    count_item(levels + first, gains, sign, &sums->information.levels);
    count_item(levels + second, gains, sign, &sums->information.levels);
    const uint32_t others = count_item(levels + tables->levels + prad_pair_cell(first, second),
                                       gains, sign, &sums->information.cells);
    /* On the diagonal a pair adds 2 to its entry. */
    const uint32_t entry = (others + 1) << (gap == 0);
    sums->squared_count += (uint64_t)sign * ((2 * others + 1) << (gap == 0));
    tables->reached[entry] += (uint32_t)sign;
    sums->largest = sign > 0 && entry > sums->largest ? entry : sums->largest;
}

VECTOR_INLINE void count_layer(const prad_masked_tables *tables, const prad_pair_box *box,
                               const uint16_t *centre, int sign, tally *sums) {
    for (size_t place = 0; place < box->face_count; place++) {
        const uint32_t first = centre[box->face[place]];
        const uint32_t second = centre[box->face[place] + box->offset];
        if (first * second != 0) {
            count_pair(tables, first, second, sign, sums);
        }
    }
}

/* Moves the origin to the mean level. The products may wrap around, as the results fit. */
VECTOR_INLINE void record_levels(const tally *sums, uint64_t pairs, double squared_gaps,
                                 double *const *of, size_t position) {
    uint64_t powers[] = {pairs, sums->sum_powers[0][0], sums->sum_powers[0][1],
                         sums->sum_powers[1][0], sums->sum_powers[1][1]};
    const uint64_t origin = pairs > 0 ? (uint32_t)(powers[1] + pairs) / (uint32_t)(2 * pairs) : 0;
    for (int lowest = 1; lowest <= PRAD_SUM_POWERS; lowest++) {
        for (int power = PRAD_SUM_POWERS; power >= lowest; power--) {
            powers[power] -= 2 * origin * powers[power - 1];
        }
    }
    of[PRAD_SUM_ORIGIN][position] = prad_number_of(origin);
    of[PRAD_SUM_LEVEL][position] = prad_number_of(powers[1]);
    of[PRAD_SUM_SQUARED_LEVEL][position] = (prad_number_of(powers[2]) + squared_gaps) / 2;
    of[PRAD_SUM_CUBED_SUM][position] = prad_number_of(powers[3]);
    of[PRAD_SUM_FOURTH_SUM][position] = prad_number_of(powers[4]);
}

VECTOR_INLINE void record(const prad_masked_tables *tables, tally *sums, double *const *of,
                          size_t position) {
    uint64_t gaps[PRAD_GAP_TERMS];
    memcpy(gaps, sums->gap_sums, sizeof gaps);
    const uint64_t pairs = gaps[PRAD_GAP_PAIRS];
    const double fraction = 1 / PRAD_CLOSENESS_UNIT;
    of[PRAD_SUM_PAIRS][position] = prad_number_of(pairs);
    of[PRAD_SUM_DIFFERENCE][position] = prad_number_of(gaps[PRAD_GAP_PLAIN]);
    of[PRAD_SUM_SQUARED_DIFFERENCE][position] = prad_number_of(gaps[PRAD_GAP_SQUARED]);
    of[PRAD_SUM_CLOSENESS][position] = prad_number_of(gaps[PRAD_GAP_CLOSENESS]);
    for (int term = PRAD_GAP_NEARNESS; term < PRAD_GAP_TERMS; term++) {
        of[PRAD_SUM_NEARNESS + term - PRAD_GAP_NEARNESS][position] =
            prad_number_of(gaps[term]) * fraction;
    }
    record_levels(sums, pairs, prad_number_of(gaps[PRAD_GAP_SQUARED]), of, position);
    while (sums->largest > 0 && tables->reached[sums->largest] == 0) {
        sums->largest--;
    }
    of[PRAD_SUM_LARGEST][position] = sums->largest / 2.0;
    of[PRAD_SUM_SQUARED_COUNT][position] = prad_number_of(sums->squared_count);
    prad_record_entropies(&tables->information, pairs, tables->tallies[0], sums->information, of,
                          position);
}

/* The box takes in its layers one by one, slides, and then lets them out to leave no count. */
static void gather(const prad_masked_tables *given, const prad_pair_box *shape,
                   const uint16_t *centre, size_t count, const prad_pair_sums *recorded) {
    const prad_masked_tables tables = *given;
    const prad_pair_box box = *shape;
    const ptrdiff_t layers = (ptrdiff_t)count + box.depth - 1;
    tally sums = {0};
    for (ptrdiff_t layer = 0; layer < layers + box.depth; layer++) {
        if (layer >= box.depth) {
            count_layer(&tables, &box, centre + (layer - box.depth) * box.ahead, -1, &sums);
        }
        if (layer < layers) {
            count_layer(&tables, &box, centre + layer * box.ahead, 1, &sums);
            if (layer >= box.depth - 1) {
                record(&tables, &sums, recorded->of, (size_t)(layer - box.depth + 1));
            }
        }
    }
}

PRAD_DEFINE_KERNELS(masked_pairs) = {.gather = gather};
