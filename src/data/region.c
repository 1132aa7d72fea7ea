#include "data/region.h"

#include "data/run.h"

#include <limits.h>
#include <math.h>
#include <string.h>

bool prad_region_next_run(const prad_region *region, prad_region_run *run) {
    const int *size = region->box.size;
    run->x += run->length;
    for (; run->z < size[2]; run->z++, run->y = 0) {
        for (; run->y < size[1]; run->y++, run->x = 0) {
            const size_t row = (size_t)run->z * (size_t)size[1] + (size_t)run->y;
            run->length = prad_next_run(region->inside + row * (size_t)size[0], size[0], &run->x);
            if (run->length > 0) {
                return true;
            }
        }
    }
    return false;
}

static prad_box bounds_of_flags(const prad_box *box, const uint8_t *flags) {
    int low[3] = {INT_MAX, INT_MAX, INT_MAX};
    int high[3] = {-1, -1, -1};
    for (int z = 0; z < box->size[2]; z++) {
        for (int y = 0; y < box->size[1]; y++) {
            for (int x = 0; x < box->size[0]; x++) {
                if (*flags++ == 0) {
                    continue;
                }
                const int voxel[3] = {x, y, z};
                for (int axis = 0; axis < 3; axis++) {
                    low[axis] = voxel[axis] < low[axis] ? voxel[axis] : low[axis];
                    high[axis] = voxel[axis] > high[axis] ? voxel[axis] : high[axis];
                }
            }
        }
    }
    prad_box bounds = {0};
    for (int axis = 0; axis < 3 && high[axis] >= 0; axis++) {
        bounds.start[axis] = box->start[axis] + low[axis];
        bounds.size[axis] = high[axis] - low[axis] + 1;
    }
    return bounds;
}

prad_status prad_region_from_flags(prad_arena *arena, const prad_grid *grid, const prad_box *box,
                                   const uint8_t *flags, prad_region *region) {
    const prad_box bounds = bounds_of_flags(box, flags);
    *region = (prad_region){.grid = *grid, .box = bounds};
    PRAD_NEW_UNSET(arena, region->inside, prad_box_count(&bounds));
    uint8_t *inside = region->inside;
    size_t count = 0;
    for (int z = bounds.start[2]; z < bounds.start[2] + bounds.size[2]; z++) {
        for (int y = bounds.start[1]; y < bounds.start[1] + bounds.size[1]; y++) {
            const uint8_t *row = flags + prad_box_offset(box, bounds.start[0], y, z);
            for (int x = 0; x < bounds.size[0]; x++) {
                *inside = row[x] != 0;
                count += *inside++;
            }
        }
    }
    region->count = count;
    return PRAD_OK;
}

prad_status prad_region_of_box(prad_arena *arena, const prad_grid *grid, const prad_box *box,
                               prad_region *region) {
    *region = (prad_region){.grid = *grid, .box = *box, .count = prad_box_count(box)};
    PRAD_NEW_UNSET(arena, region->inside, region->count);
    memset(region->inside, 1, region->count);
    return PRAD_OK;
}

void prad_region_centre(const prad_region *region, double centre[3]) {
    const prad_box *box = &region->box;
    const uint8_t *inside = region->inside;
    double sums[3] = {0};
    for (int z = 0; z < box->size[2]; z++) {
        for (int y = 0; y < box->size[1]; y++) {
            for (int x = 0; x < box->size[0]; x++, inside++) {
                sums[0] += *inside * x;
                sums[1] += *inside * y;
                sums[2] += *inside * z;
            }
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = box->start[axis] + sums[axis] / (double)region->count;
    }
}

prad_status prad_region_values(prad_arena *arena, const prad_region *region,
                               const prad_patch *patch, prad_numbers *values) {
    *values = (prad_numbers){0};
    PRAD_NEW_UNSET(arena, values->items, region->count);
    const int *start = region->box.start;
    double *next = values->items;
    for (prad_region_run run = {0}; prad_region_next_run(region, &run);) {
        const double *row =
            prad_patch_row(patch, start[0] + run.x, start[1] + run.y, start[2] + run.z);
        for (int x = 0; x < run.length; x++) {
            *next = row[x];
            next += isfinite(row[x]) != 0;
        }
    }
    values->count = (size_t)(next - values->items);
    return PRAD_OK;
}

void prad_region_spread(const prad_region *region, const double *values, double blank,
                        const prad_box *box, double *voxels) {
    const prad_box *own = &region->box;
    const uint8_t *inside = region->inside;
    for (size_t index = 0, count = prad_box_count(box); index < count; index++) {
        voxels[index] = blank;
    }
    for (int z = own->start[2]; z < own->start[2] + own->size[2]; z++) {
        for (int y = own->start[1]; y < own->start[1] + own->size[1]; y++, inside += own->size[0]) {
            double *row = voxels + prad_box_offset(box, own->start[0], y, z);
            for (int x = 0, length = 0; (length = prad_next_run(inside, own->size[0], &x)) > 0;
                 x += length, values += length) {
                memcpy(row + x, values, (size_t)length * sizeof *values);
            }
        }
    }
}
