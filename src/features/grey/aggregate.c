#include "features/grey/aggregate.h"

#include <math.h>
#include <stdlib.h>

/* PyRadiomics takes every voxel whose largest step is one of the distances. IBSI takes pairs along
 * the axes and diagonals alone, and neighbourhoods that are filled. */
static bool is_chosen(prad_grey_convention convention, const prad_grey_aggregation *how,
                      const int along[3]) {
    int largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        largest = abs(along[axis]) > largest ? abs(along[axis]) : largest;
    }
    if (!how->kind->uses_distances) {
        return largest == 1;
    }
    bool is_listed = false;
    for (size_t index = 0; index < how->distances.count; index++) {
        is_listed |= how->distances.items[index] == largest;
    }
    if (convention == PRAD_GREY_PYRADIOMICS) {
        return is_listed;
    }
    for (int axis = 0; axis < 3; axis++) {
        is_listed &= along[axis] == 0 || abs(along[axis]) == largest;
    }
    return is_listed || !how->kind->has_directions;
}

prad_status prad_grey_list_offsets(prad_arena *arena, const prad_crop_shape *shape,
                                   prad_grey_convention convention, prad_grey_aggregation *how) {
    prad_offsets *offsets = &how->offsets;
    const int reach = shape->margin; /* The longest distance. */
    const int side = 2 * reach + 1;
    const int middle = side * side * side / 2;
    const int count = how->dimension != PRAD_GREY_VOLUME ? side * side / 2 : middle;
    *offsets = (prad_offsets){0};
    PRAD_NEW_UNSET(arena, offsets->items, (size_t)count);
    PRAD_NEW_UNSET(arena, offsets->in_crop, (size_t)count);
    for (int place = middle + 1; place <= middle + count; place++) {
        const prad_offset offset = {
            {place % side - reach, place / side % side - reach, place / side / side - reach}};
        if (is_chosen(convention, how, offset.along)) {
            offsets->items[offsets->count] = offset;
            offsets->in_crop[offsets->count++] = offset.along[0] +
                                                 offset.along[1] * shape->strides[1] +
                                                 offset.along[2] * shape->strides[2];
        }
    }
    return PRAD_OK;
}

/* As in PyRadiomics, runs count by their direction's length and pairs fade with it. */
static double weight_of(const prad_grey_scope *scope, const prad_grey_aggregation *how,
                        const prad_offset *offset) {
    double norms[] = {[PRAD_WEIGHT_INFINITY] = 0};
    for (int axis = 0; axis < 3; axis++) {
        const double step_mm = abs(offset->along[axis]) * scope->grey->shape.spacing_mm[axis];
        norms[PRAD_WEIGHT_MANHATTAN] += step_mm;
        norms[PRAD_WEIGHT_EUCLIDEAN] = hypot(norms[PRAD_WEIGHT_EUCLIDEAN], step_mm);
        norms[PRAD_WEIGHT_INFINITY] = fmax(norms[PRAD_WEIGHT_INFINITY], step_mm);
    }
    const double norm = norms[how->weighting];
    return how->weighting == PRAD_WEIGHT_NONE ? 1
           : how->kind->uses_distances        ? exp(-norm * norm)
                                              : norm;
}

typedef struct average {
    double totals[PRAD_GREY_MEASURES];
    size_t count;
} average;

static prad_status add_measures(const prad_grey_scope *scope, const prad_grey_kind *kind,
                                const prad_grey_counts *counts, average *mean) {
    if (counts->count > 0) {
        double values[PRAD_GREY_MEASURES] = {0};
        PRAD_TRY(kind->measure(scope, counts, values));
        for (size_t measure = 0; measure < PRAD_GREY_MEASURES; measure++) {
            mean->totals[measure] += values[measure];
        }
        mean->count++;
    }
    return PRAD_OK;
}

/* Replaces the merged matrix, which alone lives in `owner`. */
static prad_status merge(prad_arena *owner, prad_grey_counts *merged, double weight,
                         const prad_grey_counts *counts) {
    PRAD_SCRATCH(before);
    prad_arena_adopt(&before, owner);
    return prad_grey_counts_add(owner, merged, weight, counts, merged);
}

static prad_status add_scope(const prad_grey_scope *scope, const prad_grey_aggregation *how,
                             average means[PRAD_GREY_POOLINGS]) {
    const prad_offsets *offsets = &how->offsets;
    PRAD_SCRATCH(owner);
    prad_grey_counts merged = {0};
    const size_t stride = how->kind->has_directions ? 1 : offsets->count;
    for (size_t index = 0; index < offsets->count; index += stride) {
        PRAD_SCRATCH(scratch);
        const prad_offsets these = {stride, offsets->items + index, offsets->in_crop + index};
        prad_grey_counts counts;
        PRAD_TRY(how->kind->gather(&scratch, scope, &these, &counts));
        counts.voxels = (double)scope->voxels.count;
        if (how->wants[PRAD_GREY_AVERAGED]) {
            PRAD_TRY(add_measures(scope, how->kind, &counts, &means[PRAD_GREY_AVERAGED]));
        }
        if (how->wants[PRAD_GREY_MERGED] && counts.count > 0) {
            PRAD_TRY(merge(&owner, &merged, weight_of(scope, how, these.items), &counts));
        }
    }
    return add_measures(scope, how->kind, &merged, &means[PRAD_GREY_MERGED]);
}

prad_status prad_grey_aggregate(prad_grey_scope scope, const prad_grey_aggregation *how,
                                double values[PRAD_GREY_POOLINGS][PRAD_GREY_MEASURES]) {
    scope.wanted = how->wanted;
    scope.is_planar = how->dimension != PRAD_GREY_VOLUME;
    average means[PRAD_GREY_POOLINGS] = {0};
    const int slices = scope.grey->shape.size[2];
    for (scope.first_slice = 0; scope.first_slice < slices; scope.first_slice = scope.end_slice) {
        scope.end_slice = how->dimension == PRAD_GREY_SLICES ? scope.first_slice + 1 : slices;
        scope.voxels = prad_grey_slices(scope.grey, scope.first_slice, scope.end_slice);
        if (scope.voxels.count > 0) {
            PRAD_TRY(add_scope(&scope, how, means));
        }
    }
    for (size_t pooling = 0; pooling < PRAD_GREY_POOLINGS; pooling++) {
        const average *mean = &means[pooling];
        for (size_t measure = 0; measure < PRAD_GREY_MEASURES; measure++) {
            values[pooling][measure] =
                mean->count > 0 ? mean->totals[measure] / (double)mean->count : NAN;
        }
    }
    return PRAD_OK;
}
