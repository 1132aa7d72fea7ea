#include "image/gradient.h"

/* Mirroring repeats the edge pixel, so a central difference there is half the one-sided one. */
static void double_line(const prad_plane *slope, int axis, int position) {
    const prad_rectangle area = slope->area;
    const int offset = position - (axis == 0 ? area.x : area.y);
    const int extents[] = {area.width, area.height};
    const ptrdiff_t steps[] = {1, slope->stride};
    for (int index = 0; offset >= 0 && offset < extents[axis] && index < extents[1 - axis];
         index++) {
        slope->values[offset * steps[axis] + index * steps[1 - axis]] *= 2;
    }
}

prad_status prad_gradient(prad_arena *arena, prad_isa isa, const prad_plane *source,
                          const int size[2], int axis, const prad_rectangle *area,
                          prad_plane *slope) {
    const prad_taps halves = {1, (const double[]){0.5, 0, -0.5}};
    PRAD_TRY(prad_plane_create(arena, area, slope));
    prad_filter_kernels_for(isa)->convolve(source, &halves, axis == 0 ? 1 : source->stride, false,
                                           slope);
    double_line(slope, axis, 0);
    double_line(slope, axis, size[axis] - 1);
    return PRAD_OK;
}
