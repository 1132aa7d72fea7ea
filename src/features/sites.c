#include "features/sites.h"

#include "data/run.h"

static int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

/* The centres in `box` of the windows that fit in the image. */
static prad_rectangle fitting_centres(const prad_grid *grid, const prad_box *box, int side) {
    int start[2];
    int size[2];
    for (int axis = 0; axis < 2; axis++) {
        const int end = box->start[axis] + box->size[axis];
        start[axis] = clamp(side / 2, box->start[axis], end);
        size[axis] = clamp(grid->size[axis] - side / 2, start[axis], end) - start[axis];
    }
    return (prad_rectangle){start[0], start[1], size[0], size[1]};
}

/* Appends the windows centred on `length` pixels from (x, y). */
static prad_status add_runs(prad_arena *arena, prad_windows *windows, int x, int y, int length) {
    const prad_rectangle centres = {x, y, length, 1};
    const prad_rectangle cover =
        prad_rectangle_widen(&centres, windows->side / 2, windows->side / 2);
    windows->cover = prad_rectangle_join(&windows->cover, &cover);
    windows->count += (size_t)length;
    prad_pixel_run *runs = (prad_pixel_run *)windows->runs;
    for (int done = 0; done < length; done += PRAD_LONGEST_RUN) {
        PRAD_GROW(arena, runs, windows->run_count);
        runs[windows->run_count++] =
            (prad_pixel_run){x + done, y, clamp(length - done, 0, PRAD_LONGEST_RUN)};
    }
    windows->runs = runs;
    return PRAD_OK;
}

prad_status prad_windows_of_slice(prad_arena *arena, const prad_region *region, int z, int side,
                                  prad_windows *windows) {
    const prad_box *box = &region->box;
    const prad_rectangle centres = fitting_centres(&region->grid, box, side);
    *windows = (prad_windows){.side = side};
    for (int y = centres.y; y < centres.y + centres.height && centres.width > 0; y++) {
        const uint8_t *inside = region->inside + prad_box_offset(box, centres.x, y, z);
        for (int x = 0, length = 0; (length = prad_next_run(inside, centres.width, &x)) > 0;
             x += length) {
            PRAD_TRY(add_runs(arena, windows, centres.x + x, y, length));
        }
    }
    return PRAD_OK;
}

typedef struct census {
    const prad_region *region;
    /* For each slice, the region's voxels above and to the left of each corner of a voxel. */
    uint32_t *corners;
    /* At prad_box_offset: the region's voxels in the window centred there, or 0 if that is no
     * candidate. */
    uint16_t *counts;
} census;

static uint32_t *corner_row(const census *tally, int y, int z) {
    const int *size = tally->region->box.size;
    return tally->corners + ((size_t)z * ((size_t)size[1] + 1) + (size_t)y) * ((size_t)size[0] + 1);
}

static prad_status start_census(prad_arena *arena, const prad_region *region, census *tally) {
    const int *size = region->box.size;
    tally->region = region;
    PRAD_NEW(arena, tally->corners,
             ((size_t)size[0] + 1) * ((size_t)size[1] + 1) * (size_t)size[2]);
    PRAD_NEW_UNSET(arena, tally->counts, prad_box_count(&region->box));
    const uint8_t *inside = region->inside;
    for (int z = 0; z < size[2]; z++) {
        for (int y = 0; y < size[1]; y++) {
            const uint32_t *above = corner_row(tally, y, z);
            uint32_t *below = corner_row(tally, y + 1, z);
            uint32_t in_row = 0;
            for (int x = 1; x <= size[0]; x++) {
                in_row += *inside++;
                below[x] = above[x] + in_row;
            }
        }
    }
    return PRAD_OK;
}

/* Fills the counts for one side, and returns the highest. */
static unsigned count_windows(const census *tally, int side) {
    const prad_box *box = &tally->region->box;
    const prad_rectangle centres = fitting_centres(&tally->region->grid, box, side);
    const int first[2] = {centres.x - box->start[0], centres.y - box->start[1]};
    const int half = side / 2;
    unsigned highest = 0;
    size_t voxel = 0;
    for (int z = 0; z < box->size[2]; z++) {
        for (int y = 0; y < box->size[1]; y++) {
            const uint32_t *top = corner_row(tally, clamp(y - half, 0, box->size[1]), z);
            const uint32_t *bottom = corner_row(tally, clamp(y + half + 1, 0, box->size[1]), z);
            const bool row_fits = y >= first[1] && y < first[1] + centres.height;
            for (int x = 0; x < box->size[0]; x++, voxel++) {
                unsigned count = 0;
                if (tally->region->inside[voxel] && row_fits && x >= first[0] &&
                    x < first[0] + centres.width) {
                    const int left = clamp(x - half, 0, box->size[0]);
                    const int right = clamp(x + half + 1, 0, box->size[0]);
                    count = bottom[right] - bottom[left] - top[right] + top[left];
                }
                tally->counts[voxel] = (uint16_t)count;
                highest = count > highest ? count : highest;
            }
        }
    }
    return highest;
}

/* Lists windows of `side` wherever the count is `kept`. */
static prad_status collect(prad_arena *arena, const census *tally, unsigned kept, int side,
                           prad_sites *sites) {
    const prad_box *box = &tally->region->box;
    *sites = (prad_sites){0};
    PRAD_NEW(arena, sites->slices, (size_t)box->size[2]);
    const uint16_t *row = tally->counts;
    for (int z = 0; z < box->size[2] && kept > 0; z++) {
        prad_windows *windows = &sites->slices[z];
        windows->side = side;
        for (int y = 0; y < box->size[1]; y++, row += box->size[0]) {
            for (int x = 0; x < box->size[0]; x++) {
                const int start = x;
                while (x < box->size[0] && row[x] == kept) {
                    x++;
                }
                if (x > start) {
                    PRAD_TRY(add_runs(arena, windows, box->start[0] + start, box->start[1] + y,
                                      x - start));
                }
            }
        }
        sites->count += windows->count;
    }
    return PRAD_OK;
}

static prad_status every_voxel(prad_arena *arena, const prad_region *region, prad_sites *sites) {
    const prad_box *box = &region->box;
    sites->count = region->count;
    PRAD_NEW(arena, sites->slices, (size_t)box->size[2]);
    for (int z = 0; z < box->size[2]; z++) {
        PRAD_TRY(prad_windows_of_slice(arena, region, box->start[2] + z, 1, &sites->slices[z]));
    }
    return PRAD_OK;
}

prad_status prad_sites_of_region(prad_arena *arena, const prad_region *region,
                                 const prad_support *supports, const bool *needed, size_t count,
                                 prad_sites *sites) {
    PRAD_SCRATCH(scratch);
    census tally = {0};
    for (size_t index = 0; index < count; index++) {
        if (!needed[index]) {
            continue;
        }
        if (supports[index].side == 1 && !supports[index].is_eroded) {
            PRAD_TRY(every_voxel(arena, region, &sites[index]));
            continue;
        }
        if (tally.region == NULL) {
            PRAD_TRY(start_census(&scratch, region, &tally));
        }
        const int side = supports[index].side;
        const unsigned full = 3 * 3;
        const bool survives = supports[index].is_eroded && count_windows(&tally, 3) == full;
        const unsigned kept = survives ? full : count_windows(&tally, side);
        PRAD_TRY(collect(arena, &tally, kept, side, &sites[index]));
    }
    return PRAD_OK;
}
