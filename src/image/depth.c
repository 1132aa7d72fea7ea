/* Felzenszwalb and Huttenlocher (2012): along each axis in turn, the squared distance is the lower
 * envelope of a parabola at each voxel. */
#include "image/depth.h"

#include <math.h>

typedef struct parabola {
    double apex_mm;
    double height;
    double lowest_from_mm;
} parabola;

static size_t find_envelope(const double *line, size_t stride, size_t length, double spacing_mm,
                            parabola *envelope) {
    size_t count = 0;
    for (size_t index = 0; index < length; index++) {
        parabola next = {(double)index * spacing_mm, line[index * stride], -INFINITY};
        /* Amid zeros, a zero is nearest to no other voxel. */
        if (isinf(next.height) || (next.height == 0 && index > 0 && index + 1 < length &&
                                   line[(index - 1) * stride] + line[(index + 1) * stride] == 0)) {
            continue;
        }
        for (; count > 0; count--) {
            const parabola *last = &envelope[count - 1];
            next.lowest_from_mm = ((next.height - last->height) / (next.apex_mm - last->apex_mm) +
                                   next.apex_mm + last->apex_mm) /
                                  2;
            if (next.lowest_from_mm > last->lowest_from_mm) {
                break;
            }
        }
        envelope[count++] = next;
    }
    return count;
}

static void lower_line(double *line, size_t stride, size_t length, double spacing_mm,
                       parabola *envelope) {
    const parabola *end = envelope + find_envelope(line, stride, length, spacing_mm, envelope);
    for (size_t index = 0; index < length && envelope < end; index++) {
        if (line[index * stride] == 0) {
            continue;
        }
        const double at_mm = (double)index * spacing_mm;
        while (envelope + 1 < end && envelope[1].lowest_from_mm < at_mm) {
            envelope++;
        }
        line[index * stride] =
            (at_mm - envelope->apex_mm) * (at_mm - envelope->apex_mm) + envelope->height;
    }
}

prad_status prad_distance_map(prad_arena *arena, const prad_region *region, bool is_to_outside,
                              const prad_box *box, prad_patch *distances) {
    const size_t count = prad_box_count(box);
    PRAD_TRY(prad_patch_create(arena, &region->grid, box, distances));
    double *next = distances->values;
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            for (int x = box->start[0]; x < box->start[0] + box->size[0]; x++) {
                *next++ = prad_region_contains(region, x, y, z) != is_to_outside ? 0 : INFINITY;
            }
        }
    }
    size_t stride = 1;
    for (int axis = 0; axis < 3; axis++) {
        const size_t length = (size_t)box->size[axis];
        const double spacing_mm = prad_grid_spacing_mm(&region->grid, axis);
        parabola *envelope = NULL;
        PRAD_NEW_UNSET(arena, envelope, length);
        for (size_t block = 0; block < count; block += stride * length) {
            for (size_t first = block; first < block + stride; first++) {
                lower_line(distances->values + first, stride, length, spacing_mm, envelope);
            }
        }
        stride *= length;
    }
    for (size_t offset = 0; offset < count; offset++) {
        distances->values[offset] = sqrt(distances->values[offset]);
    }
    return PRAD_OK;
}
