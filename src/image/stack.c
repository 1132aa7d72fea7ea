#include "image/stack.h"

#include "image/border.h"
#include "kernels/response.h"

prad_status prad_stack_cut(prad_arena *arena, const prad_patch *patch, const prad_box *box,
                           const int margin[3], prad_plane **slices) {
    const prad_rectangle inner = prad_rectangle_of_box(box);
    const prad_rectangle area = prad_rectangle_widen(&inner, margin[0], margin[1]);
    const int depth = box->size[2] + 2 * margin[2];
    PRAD_NEW(arena, *slices, (size_t)depth);
    for (int index = 0; index < depth; index++) {
        const int z = prad_border_position(PRAD_BORDER_MIRROR, box->start[2] - margin[2] + index,
                                           patch->grid.size[2]);
        PRAD_TRY(prad_plane_cut(arena, patch, z, &area, &(*slices)[index]));
    }
    return PRAD_OK;
}

prad_status prad_convolve_slices(prad_arena *arena, prad_isa isa, const prad_plane *middle,
                                 const prad_taps *taps, prad_plane *result) {
    PRAD_TRY(prad_plane_create(arena, &middle->area, result));
    prad_response_kernels_for(isa)->convolve_slices(middle, taps, result);
    return PRAD_OK;
}
