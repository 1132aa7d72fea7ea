#include "image/slice.h"

#include "image/border.h"
#include "kernels/dispatch.h"

#include <math.h>
#include <string.h>

prad_rectangle prad_rectangle_join(const prad_rectangle *first, const prad_rectangle *second) {
    if (first->width == 0 || second->width == 0) {
        return first->width == 0 ? *second : *first;
    }
    const int x = first->x < second->x ? first->x : second->x;
    const int y = first->y < second->y ? first->y : second->y;
    const int rights[] = {first->x + first->width, second->x + second->width};
    const int bottoms[] = {first->y + first->height, second->y + second->height};
    return (prad_rectangle){x, y, rights[rights[1] > rights[0]] - x,
                            bottoms[bottoms[1] > bottoms[0]] - y};
}

prad_status prad_plane_create(prad_arena *arena, const prad_rectangle *area, prad_plane *plane) {
    *plane = (prad_plane){*area, (ptrdiff_t)prad_padded_to_lanes((size_t)area->width), NULL};
    const size_t length = prad_plane_length(plane);
    PRAD_NEW_UNSET(arena, plane->values, length + PRAD_MOST_LANES);
    /* Vectors overhang the rows. What they find there is never used, but stray subnormal numbers
     * would be slow. */
    const size_t bytes = PRAD_MOST_LANES * sizeof *plane->values;
    for (size_t end = (size_t)plane->stride; end <= length; end += (size_t)plane->stride) {
        memset(plane->values + end - PRAD_MOST_LANES, 0, bytes);
    }
    memset(plane->values + length, 0, bytes);
    return PRAD_OK;
}

static int mirror(int position, int size) {
    return prad_border_position(PRAD_BORDER_MIRROR, position, size);
}

static double or_zero(double value) {
    return fabs(value) < INFINITY ? value : 0;
}

prad_status prad_plane_cut(prad_arena *arena, const prad_patch *patch, int z,
                           const prad_rectangle *area, prad_plane *plane) {
    PRAD_TRY(prad_plane_create(arena, area, plane));
    const int *size = patch->grid.size;
    const int first = patch->box.start[0];
    /* The columns between these need no mirror, which lets their loop be vectorised. */
    const int inner = (int)fmin(fmax(-area->x, 0), area->width);
    const int outer = (int)fmin(fmax(size[0] - area->x, inner), area->width);
    for (int y = area->y; y < area->y + area->height; y++) {
        const double *from = prad_patch_row(patch, first, mirror(y, size[1]), z);
        double *to = prad_plane_at(plane, area->x, y);
        for (int x = 0; x < inner; x++) {
            to[x] = or_zero(from[mirror(area->x + x, size[0]) - first]);
        }
        for (int x = inner; x < outer; x++) {
            to[x] = or_zero(from[area->x + x - first]);
        }
        for (int x = outer; x < area->width; x++) {
            to[x] = or_zero(from[mirror(area->x + x, size[0]) - first]);
        }
    }
    return PRAD_OK;
}
