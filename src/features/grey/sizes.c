/* The matrices of runs and of dependence, and the measures that they share with those of zones. */
#include "features/grey/matrix.h"

/* Whether some line along the offset meets the voxels twice, even with a gap between. */
static bool has_line(const prad_grey_scope *scope, const prad_offsets *offsets) {
    const prad_crop_shape *shape = &scope->grey->shape;
    const int *along = offsets->items[0].along;
    for (size_t index = 0; index < scope->voxels.stretch_count; index++) {
        const prad_stretch stretch = scope->voxels.stretches[index];
        for (ptrdiff_t here = stretch.start; here < stretch.start + stretch.length; here++) {
            ptrdiff_t steps = INT32_MAX;
            for (ptrdiff_t axis = 2, rest = here; axis >= 0; rest %= shape->strides[axis--]) {
                const ptrdiff_t place = rest / shape->strides[axis] - shape->margin;
                const ptrdiff_t room = along[axis] > 0 ? shape->size[axis] - 1 - place : place;
                steps = along[axis] != 0 && room < steps ? room : steps;
            }
            for (ptrdiff_t step = 1; step <= steps; step++) {
                if (scope->voxels.crop[here + step * offsets->in_crop[0]] != 0) {
                    return true;
                }
            }
        }
    }
    return false;
}

prad_status prad_gather_runs(prad_arena *arena, const prad_grey_scope *scope,
                             const prad_offsets *offsets, prad_grey_counts *counts) {
    /* PyRadiomics leaves out a direction in which the region has no extent. */
    if (scope->convention == PRAD_GREY_PYRADIOMICS && !has_line(scope, offsets)) {
        *counts = (prad_grey_counts){0};
        return PRAD_OK;
    }
    prad_grey_voxels_kernels_for(scope->isa)
        ->end_runs(&scope->voxels, offsets->in_crop[0], scope->lengths, scope->columns);
    return prad_count_cells(arena, scope->isa, scope->voxels.levels, scope->columns,
                            scope->voxels.count, counts);
}

prad_status prad_gather_dependence(prad_arena *arena, const prad_grey_scope *scope,
                                   const prad_offsets *offsets, prad_grey_counts *counts) {
    prad_grey_voxels_kernels_for(scope->isa)
        ->depend(&scope->voxels, offsets->in_crop, offsets->count, (uint16_t)scope->tolerance,
                 scope->columns);
    return prad_count_cells(arena, scope->isa, scope->voxels.levels, scope->columns,
                            scope->voxels.count, counts);
}

/* The weights by level or by size. A window holds few of the levels, so those are listed. */
typedef struct margin {
    size_t count;
    double *places;
    double *weights;
} margin;

typedef struct margin_sums {
    double small; /* Each over the square of its level or size, */
    double large; /* and times that. */
    double squared_weight;
    double squared_deviation;
} margin_sums;

static margin_sums sum_margin(const margin *by_place, double total) {
    double mean = 0;
    for (size_t index = 0; index < by_place->count; index++) {
        mean += by_place->weights[index] * by_place->places[index];
    }
    mean /= total;
    margin_sums sums = {0};
    for (size_t index = 0; index < by_place->count; index++) {
        const double place = by_place->places[index];
        const double weight = by_place->weights[index];
        if (weight > 0) {
            sums.small += weight / (place * place);
            sums.large += weight * place * place;
            sums.squared_weight += weight * weight;
            sums.squared_deviation += weight * (place - mean) * (place - mean);
        }
    }
    return sums;
}

/* Fills the margins and the measures that need whole cells. Returns the total weight. */
static double sum_cells(const prad_grey_counts *counts, margin *by_level, const margin *by_size,
                        double values[PRAD_GREY_MEASURES]) {
    double mixed[4] = {0};
    double squares = 0;
    double total = 0;
    for (size_t index = 0; index < counts->count; index++) {
        const prad_cell cell = counts->cells[index];
        const double weight = counts->weights[index];
        const double high = (double)cell.row * cell.row;
        const double large = (double)cell.column * cell.column;
        const double small_low = weight / (high * large);
        by_level->count += index == 0 || cell.row != counts->cells[index - 1].row;
        by_level->places[by_level->count - 1] = cell.row;
        by_level->weights[by_level->count - 1] += weight;
        by_size->places[cell.column - 1] = cell.column;
        by_size->weights[cell.column - 1] += weight;
        mixed[0] += small_low;
        mixed[1] += small_low * high * high;
        mixed[2] += small_low * large * large;
        mixed[3] += weight * high * large;
        squares += weight * weight;
        total += weight;
    }
    values[PRAD_SIZE_SMALL_LOW] = mixed[0] / total;
    values[PRAD_SIZE_SMALL_HIGH] = mixed[1] / total;
    values[PRAD_SIZE_LARGE_LOW] = mixed[2] / total;
    values[PRAD_SIZE_LARGE_HIGH] = mixed[3] / total;
    values[PRAD_SIZE_ENERGY] = squares / (total * total);
    return total;
}

prad_status prad_measure_sizes(const prad_grey_scope *scope, const prad_grey_counts *counts,
                               double values[PRAD_GREY_MEASURES]) {
    PRAD_SCRATCH(scratch);
    const size_t last_row = counts->cells[counts->count - 1].row;
    const size_t height = last_row < counts->count ? last_row : counts->count;
    size_t width = 0;
    for (size_t index = 0; index < counts->count; index++) {
        width = counts->cells[index].column > width ? counts->cells[index].column : width;
    }
    double *room = NULL;
    PRAD_NEW(&scratch, room, 2 * (height + width));
    margin by_level = {0, room, room + height};
    const margin by_size = {width, room + 2 * height, room + 2 * height + width};
    const double total = sum_cells(counts, &by_level, &by_size, values);
    const margin_sums levels = sum_margin(&by_level, total);
    const margin_sums sizes = sum_margin(&by_size, total);
    values[PRAD_SIZE_SMALL] = sizes.small / total;
    values[PRAD_SIZE_LARGE] = sizes.large / total;
    values[PRAD_SIZE_LOW] = levels.small / total;
    values[PRAD_SIZE_HIGH] = levels.large / total;
    values[PRAD_SIZE_LEVEL_UNEVENNESS] = levels.squared_weight / total;
    values[PRAD_SIZE_LEVEL_UNEVENNESS_SHARE] = levels.squared_weight / (total * total);
    values[PRAD_SIZE_UNEVENNESS] = sizes.squared_weight / total;
    values[PRAD_SIZE_UNEVENNESS_SHARE] = sizes.squared_weight / (total * total);
    values[PRAD_SIZE_PER_VOXEL] = total / counts->voxels;
    values[PRAD_SIZE_LEVEL_VARIANCE] = levels.squared_deviation / total;
    values[PRAD_SIZE_VARIANCE] = sizes.squared_deviation / total;
    values[PRAD_SIZE_ENTROPY] =
        prad_grey_voxels_kernels_for(scope->isa)->entropy(counts->weights, counts->count, total);
    return PRAD_OK;
}
