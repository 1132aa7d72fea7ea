#include "image/separable.h"

#include "kernels/lines.h"

typedef struct pass {
    const prad_convolution *how;
    const prad_patch *source;
    int axis;
    const prad_taps *taps;
    prad_stencil stencil;
} pass;

/* For results at `position`, with offsets from the source's voxel there. */
static void aim(pass *work, int position) {
    const int radius = work->taps->radius;
    const int size = work->source->grid.size[work->axis];
    const int start = work->source->box.start[work->axis];
    const int end = start + work->source->box.size[work->axis];
    const int beyond = work->how->wraps_backwards ? position + radius + 1 - size : 0;
    prad_stencil *stencil = &work->stencil;
    stencil->count = 0;
    for (int turn = 0; turn <= 2 * radius; turn++) {
        const int tap = turn < beyond ? beyond - 1 - turn : turn;
        const double weight = work->taps->weights[tap];
        const int wanted = position + radius - tap;
        const bool is_held = wanted >= start && wanted < end;
        const int place = is_held ? wanted : prad_border_position(work->how->border, wanted, size);
        if (weight != 0 && (is_held || place >= 0)) {
            stencil->offsets[stencil->count] =
                (place - position) * prad_patch_stride(work->source, work->axis);
            stencil->weights[stencil->count++] = weight;
        }
    }
}

static void weigh_box(const pass *work, const prad_box *box, const prad_patch *result) {
    const prad_patch *source = work->source;
    /* Whole rows on both sides join into one. */
    const bool joins = box->size[0] == source->box.size[0] && box->size[0] == result->box.size[0];
    for (int z = 0; z < box->size[2]; z++) {
        const int voxel[] = {box->start[0], box->start[1], box->start[2] + z};
        const prad_rows rows = {prad_patch_at(source, voxel),
                                source->box.size[0],
                                prad_patch_at(result, voxel),
                                result->box.size[0],
                                (ptrdiff_t)box->size[0] * (joins ? box->size[1] : 1),
                                joins ? 1 : box->size[1]};
        prad_lines_kernels_for(work->how->isa)->weigh(&rows, &work->stencil);
    }
}

prad_status prad_patch_convolve(const prad_convolution *how, const prad_patch *source, int axis,
                                const prad_taps *taps, const prad_patch *result) {
    PRAD_SCRATCH(scratch);
    prad_patch from = *source;
    const prad_box read = prad_box_stretch(result->box, axis, taps->radius);
    /* A stencil for each place near the border would leave the lanes of a row idle. */
    if (axis == 0 && !how->wraps_backwards &&
        (read.start[0] < 0 || read.start[0] + read.size[0] > source->grid.size[0])) {
        PRAD_TRY(prad_patch_pad(&scratch, source, how->border, &read, &from));
    }
    pass work = {how, &from, axis, taps, {.is_single = how->is_single}};
    PRAD_NEW_UNSET(&scratch, work.stencil.offsets, 2 * (size_t)taps->radius + 1);
    PRAD_NEW_UNSET(&scratch, work.stencil.weights, 2 * (size_t)taps->radius + 1);
    const int end = result->box.start[axis] + result->box.size[axis];
    const int inner_start = from.box.start[axis] + taps->radius;
    const int inner_end = from.box.start[axis] + from.box.size[axis] - taps->radius;
    for (prad_box part = result->box; part.start[axis] < end; part.start[axis] += part.size[axis]) {
        const int position = part.start[axis];
        const bool is_inner = position >= inner_start && position < inner_end;
        part.size[axis] = is_inner ? (end < inner_end ? end : inner_end) - position : 1;
        aim(&work, position);
        weigh_box(&work, &part, result);
    }
    return PRAD_OK;
}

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

/* Replaces `patch` with its response over `box`. */
static prad_status run_cascade(prad_arena *arena, const prad_convolution *how, int axis,
                               const prad_cascade *cascade, const prad_box *box,
                               prad_patch *patch) {
    for (int index = 0; index < cascade->count; index++) {
        const prad_box later = prad_box_stretch(*box, axis, radius_after(cascade, index + 1));
        const prad_box needed =
            index + 1 < cascade->count ? prad_border_sources(how->border, &patch->grid, &later) : *box;
        const prad_patch source = *patch;
        PRAD_TRY(prad_patch_create(arena, &source.grid, &needed, patch));
        PRAD_TRY(prad_patch_convolve(how, &source, axis, &cascade->taps[index], patch));
    }
    return PRAD_OK;
}

typedef struct slab_work {
    const prad_convolution *how;
    const prad_separable *filter;
    prad_box read; /* By any term, for the whole box. */
    prad_patch slab;
} slab_work;

/* Takes the terms from `first` to `end`, whose passes along the later axes made `source`. */
static prad_status run_terms(const slab_work *work, const prad_patch *source, int axis,
                             size_t first, size_t end) {
    const prad_separable_term *terms = work->filter->terms;
    prad_box box = work->slab.box;
    for (int earlier = 0; earlier < axis; earlier++) {
        box = prad_box_along(box, earlier, &work->read);
    }
    for (size_t next = first + 1; first < end; first = next++) {
        PRAD_SCRATCH(scratch);
        while (axis > 0 && next < end && terms[next].along[axis] == terms[first].along[axis]) {
            next++;
        }
        prad_patch response = *source;
        PRAD_TRY(run_cascade(&scratch, work->how, axis, terms[first].along[axis], &box, &response));
        if (axis > 0) {
            PRAD_TRY(run_terms(work, &response, axis - 1, first, next));
        } else {
            prad_lines_kernels_for(work->how->isa)
                ->pool(response.values, terms[first].factors, first == 0,
                       work->filter->takes_greatest, prad_box_count(&box), work->slab.values);
        }
    }
    return PRAD_OK;
}

prad_status prad_separable_apply(prad_arena *arena, const prad_convolution *how,
                                 const prad_separable *filter, const prad_patch *source,
                                 const prad_box *box, prad_patch *result) {
    const prad_patch given = *source;
    int radius[3] = {0};
    for (size_t term = 0; term < filter->count; term++) {
        for (int axis = 0; axis < 3; axis++) {
            const int own = radius_after(filter->terms[term].along[axis], 0);
            radius[axis] = own > radius[axis] ? own : radius[axis];
        }
    }
    slab_work work = {how, filter, prad_separable_reach(how->border, &given.grid, box, radius),
                      .slab.box = *box};
    /* Thin slabs stay in the cache, but each repeats a cascade's early passes around it. */
    const int thickness = 1 + 2 * radius_after(filter->terms->along[2], 1);
    PRAD_TRY(prad_patch_create(arena, &given.grid, box, result));
    for (int z = 0; z < box->size[2]; z += thickness) {
        work.slab.box.start[2] = box->start[2] + z;
        work.slab.box.size[2] = box->size[2] - z < thickness ? box->size[2] - z : thickness;
        work.slab.values = prad_patch_at(result, work.slab.box.start);
        PRAD_TRY(run_terms(&work, &given, 2, 0, filter->count));
    }
    return PRAD_OK;
}
