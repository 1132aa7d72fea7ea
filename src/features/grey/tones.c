/* The neighbourhood grey tone difference matrix (Amadasun and King 1989). Each occupied level has
 * two cells: its voxels, and the sum of their differences from the mean of their neighbours. */
#include "features/grey/matrix.h"

#include <math.h>

prad_status prad_gather_tones(prad_arena *arena, const prad_grey_scope *scope,
                              const prad_offsets *offsets, prad_grey_counts *counts) {
    PRAD_SCRATCH(scratch);
    const prad_voxel_list *voxels = &scope->voxels;
    const size_t highest = (size_t)scope->grey->levels.highest;
    double(*by_level)[2] = NULL;
    PRAD_NEW(&scratch, by_level, highest + 1);
    prad_grey_voxels_kernels_for(scope->isa)
        ->surround(voxels, offsets->in_crop, offsets->count, scope->columns, scope->totals);
    for (size_t voxel = 0; voxel < voxels->count; voxel++) {
        const uint16_t level = voxels->levels[voxel];
        const double neighbours = scope->columns[voxel];
        if (neighbours > 0) {
            by_level[level][0]++;
            by_level[level][1] += fabs(level - scope->totals[voxel] / neighbours);
        } else {
            /* IBSI leaves out a voxel that stands alone. */
            by_level[level][0] += scope->convention == PRAD_GREY_PYRADIOMICS;
        }
    }
    PRAD_TRY(prad_grey_counts_create(arena, 2 * highest, counts));
    for (uint32_t level = 1; level <= highest; level++) {
        for (uint32_t column = 0; column < 2 && by_level[level][0] > 0; column++) {
            counts->cells[counts->count] = (prad_cell){level, column + 1};
            counts->weights[counts->count++] = by_level[level][column];
        }
    }
    return PRAD_OK;
}

/* Over the pairs of occupied levels i and j, in both orders, with shares p and differences s. */
typedef struct tone_sums {
    double contrast;   /* p(i) p(j) (i - j)² */
    double busyness;   /* |i p(i) - j p(j)| */
    double complexity; /* |i - j| (p(i) s(i) + p(j) s(j)) / (p(i) + p(j)) */
    double strength;   /* (p(i) + p(j)) (i - j)² */
} tone_sums;

/* Counts stand in for the shares until the end, so that a busyness of 0 is exact. */
static tone_sums sum_pairs(const prad_grey_counts *counts, double voxels) {
    const double *weights = counts->weights;
    tone_sums sums = {0};
    for (size_t high = 0; high < counts->count; high += 2) {
        for (size_t low = 0; low < high; low += 2) {
            const double i = counts->cells[high].row;
            const double j = counts->cells[low].row;
            const double both = weights[high] + weights[low];
            sums.contrast += weights[high] * weights[low] * (i - j) * (i - j);
            sums.busyness += fabs(i * weights[high] - j * weights[low]);
            sums.complexity +=
                (i - j) * (weights[high] * weights[high + 1] + weights[low] * weights[low + 1]) /
                both;
            sums.strength += both * (i - j) * (i - j);
        }
    }
    return (tone_sums){2 * sums.contrast / (voxels * voxels), 2 * sums.busyness / voxels,
                       2 * sums.complexity, 2 * sums.strength / voxels};
}

prad_status prad_measure_tones(const prad_grey_scope *scope, const prad_grey_counts *counts,
                               double values[PRAD_GREY_MEASURES]) {
    (void)scope;
    double voxels = 0;
    double difference = 0;
    double weighted = 0;
    for (size_t index = 0; index < counts->count; index += 2) {
        voxels += counts->weights[index];
        difference += counts->weights[index + 1];
        weighted += counts->weights[index] * counts->weights[index + 1];
    }
    weighted /= voxels;
    const double levels = (double)counts->count / 2;
    const tone_sums sums = sum_pairs(counts, voxels);
    /* IBSI and PyRadiomics agree on what stands in for each division by 0. */
    values[PRAD_TONE_COARSENESS] = weighted > 0 ? 1 / weighted : 1e6;
    values[PRAD_TONE_CONTRAST] =
        levels > 1 ? sums.contrast / (levels * (levels - 1)) * difference / voxels : 0;
    values[PRAD_TONE_BUSYNESS] = sums.busyness > 0 ? weighted / sums.busyness : 0;
    values[PRAD_TONE_COMPLEXITY] = sums.complexity / voxels;
    values[PRAD_TONE_STRENGTH] = difference > 0 ? sums.strength / difference : 0;
    return PRAD_OK;
}
