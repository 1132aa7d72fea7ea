#include "image/separable.h"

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
                                const prad_taps *taps, prad_target target) {
    PRAD_SCRATCH(scratch);
    pass work = {
        how,
        source,
        axis,
        taps,
        {.is_single = how->is_single, .factors = target.factors, .merging = target.merging}};
    PRAD_NEW_UNSET(&scratch, work.stencil.offsets, 2 * (size_t)taps->radius + 1);
    PRAD_NEW_UNSET(&scratch, work.stencil.weights, 2 * (size_t)taps->radius + 1);
    const int end = target.box.start[axis] + target.box.size[axis];
    const int inner_start = source->box.start[axis] + taps->radius;
    const int inner_end = source->box.start[axis] + source->box.size[axis] - taps->radius;
    for (prad_box part = target.box; part.start[axis] < end; part.start[axis] += part.size[axis]) {
        const int position = part.start[axis];
        const bool is_inner = position >= inner_start && position < inner_end;
        part.size[axis] = is_inner ? (end < inner_end ? end : inner_end) - position : 1;
        aim(&work, position);
        weigh_box(&work, &part, &target.patch);
    }
    return PRAD_OK;
}
