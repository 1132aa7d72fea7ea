/* Separable filters of several terms, tile by tile, so that the passes meet in the cache. */
#include "image/separable.h"

enum {
    CACHE_VALUES = 48 << 10
};

prad_box prad_separable_reach(prad_border border, const prad_grid *grid, const prad_box *box,
                              const int radius[3]) {
    prad_box read = *box;
    for (int axis = 0; axis < 3; axis++) {
        read = prad_box_stretch(read, axis, radius[axis]);
    }
    return prad_border_sources(border, grid, &read);
}

static int radius_after(const prad_cascade *cascade, int first) {
    int radius = 0;
    for (int index = first; index < cascade->count; index++) {
        radius += cascade->taps[index].radius;
    }
    return radius;
}

typedef struct tiling {
    const prad_convolution *how;
    const prad_separable *filter;
    int radius[3];
    prad_box read; /* By any term, for the tile. */
    prad_target tile;
} tiling;

/* A patch for `box` whose rows are whole vectors and also hold what a pass along x reads. */
static prad_status make_target(prad_arena *arena, const tiling *work, const prad_box *box,
                               prad_target *target) {
    const int before = (int)prad_padded_to_lanes((size_t)work->radius[0]);
    prad_box room = *box;
    room.start[0] -= before;
    room.size[0] =
        before + (int)prad_padded_to_lanes((size_t)box->size[0] + (size_t)work->radius[0]);
    *target = (prad_target){.box = *box};
    return prad_patch_create(arena, &work->tile.patch.grid, &room, &target->patch);
}

/* Sets the voxels beyond the ends of the image's rows that a kernel reads for `box`. */
static void pad_rows(prad_border border, const prad_patch *patch, const prad_box *box, int radius) {
    const int size = patch->grid.size[0];
    const int end = box->start[0] + box->size[0] + radius;
    const ptrdiff_t stride = patch->box.size[0];
    const ptrdiff_t rows = (ptrdiff_t)patch->box.size[1] * patch->box.size[2];
    for (int x = box->start[0] - radius; x < end; x++) {
        if (x < 0 || x >= size) {
            const int source = prad_border_position(border, x, size);
            double *column = patch->values + (x - patch->box.start[0]);
            for (ptrdiff_t row = 0; row < rows; row++) {
                column[row * stride] = source < 0 ? 0 : column[row * stride + (source - x)];
            }
        }
    }
}

static prad_status run_kernels(const tiling *work, const prad_patch *source, int axis,
                               const prad_cascade *cascade, const prad_target *last) {
    PRAD_SCRATCH(scratch);
    prad_patch patch = *source;
    for (int index = 0; index < cascade->count; index++) {
        prad_target target = *last;
        if (index + 1 < cascade->count) {
            const prad_box later =
                prad_box_stretch(last->box, axis, radius_after(cascade, index + 1));
            const prad_box needed = prad_border_sources(work->how->border, &patch.grid, &later);
            PRAD_TRY(make_target(&scratch, work, &needed, &target));
        }
        if (axis == 0) {
            pad_rows(work->how->border, &patch, &target.box, cascade->taps[index].radius);
        }
        PRAD_TRY(prad_patch_convolve(work->how, &patch, axis, &cascade->taps[index], target));
        patch = target.patch;
    }
    return PRAD_OK;
}

static prad_status run_cascade(const tiling *work, const prad_patch *source, int axis,
                               const prad_cascade *cascade, prad_target target) {
    if (cascade->twin == NULL) {
        return run_kernels(work, source, axis, cascade, &target);
    }
    const double half = (target.factors != NULL ? target.factors[0] : 1) / 2;
    target.factors = (double[]){half, half};
    PRAD_TRY(run_kernels(work, source, axis, cascade, &target));
    target.merging = PRAD_MERGE_ADD;
    return run_kernels(work, source, axis, cascade->twin, &target);
}

static prad_status run_last_passes(const tiling *work, const prad_patch *source, size_t first,
                                   size_t end) {
    const prad_merging later = work->filter->takes_greatest ? PRAD_MERGE_GREATER : PRAD_MERGE_ADD;
    for (size_t index = first; index < end; index++) {
        const prad_separable_term *term = &work->filter->terms[index];
        prad_target tile = work->tile;
        tile.factors = term->factors;
        tile.merging = index == 0 ? PRAD_MERGE_SET : later;
        PRAD_TRY(run_cascade(work, source, 0, term->along[0], tile));
    }
    return PRAD_OK;
}

/* Takes the terms from `first` to `end`, whose passes along the later axes made `source`. */
static prad_status run_terms(const tiling *work, const prad_patch *source, int axis, size_t first,
                             size_t end) {
    if (axis == 0) {
        return run_last_passes(work, source, first, end);
    }
    PRAD_SCRATCH(scratch);
    const prad_separable_term *terms = work->filter->terms;
    const prad_box rows = prad_box_along(work->tile.box, 0, &work->read);
    const prad_box box = axis == 2 ? prad_box_along(rows, 1, &work->read) : rows;
    prad_target target;
    PRAD_TRY(make_target(&scratch, work, &box, &target));
    for (size_t next = first + 1; first < end; first = next++) {
        const prad_cascade *cascade = terms[first].along[axis];
        while (next < end && terms[next].along[axis] == cascade) {
            next++;
        }
        PRAD_TRY(run_cascade(work, source, axis, cascade, target));
        PRAD_TRY(
            run_terms(work, cascade->count > 0 ? &target.patch : source, axis - 1, first, next));
    }
    return PRAD_OK;
}

static prad_box tile_from(const prad_box *box, prad_box tile, int axis, int offset, int most) {
    tile.start[axis] = box->start[axis] + offset;
    tile.size[axis] = box->size[axis] - offset < most ? box->size[axis] - offset : most;
    return tile;
}

prad_status prad_separable_apply(prad_arena *arena, const prad_convolution *how,
                                 const prad_separable *filter, const prad_patch *source,
                                 const prad_box *box, prad_patch *result) {
    const prad_patch given = *source;
    tiling work = {.how = how, .filter = filter};
    for (size_t term = 0; term < filter->count; term++) {
        for (int axis = 0; axis < 3; axis++) {
            const int own = radius_after(filter->terms[term].along[axis], 0);
            work.radius[axis] = own > work.radius[axis] ? own : work.radius[axis];
        }
    }
    /* Each tile repeats some of the earlier passes around it, so it cannot be very small. */
    const int thickness = 1 + 4 * radius_after(filter->terms->along[2], 1);
    const int fitting = CACHE_VALUES / box->size[0] / (2 * work.radius[2] + 3);
    const int height = fitting > 12 * work.radius[1] ? fitting : 1 + 12 * work.radius[1];
    PRAD_TRY(prad_patch_create(arena, &given.grid, box, result));
    work.tile.patch = *result;
    for (int y = 0; y < box->size[1]; y += height) {
        for (int z = 0; z < box->size[2]; z += thickness) {
            work.tile.box = tile_from(box, tile_from(box, *box, 1, y, height), 2, z, thickness);
            work.read = prad_separable_reach(how->border, &given.grid, &work.tile.box, work.radius);
            PRAD_TRY(run_terms(&work, &given, 2, 0, filter->count));
        }
    }
    return PRAD_OK;
}
