#include "features/map_column.h"

#include "data/run.h"
#include "image/resample.h"

#include <math.h>

void prad_column_store(const prad_map_column *column, size_t place, const double *values,
                       size_t count) {
    /* x - x is NaN for an infinite x, and leaves the loops without branches. */
    for (size_t index = 0; column->doubles != NULL && index < count; index++) {
        column->doubles[place + index] = values[index] - (values[index] - values[index]);
    }
    for (size_t index = 0; column->floats != NULL && index < count; index++) {
        const float value = (float)values[index];
        column->floats[place + index] = value - (value - value);
    }
}

void prad_column_clear(const prad_map_column *column, size_t first, size_t end) {
    for (size_t place = first; place < end; place++) {
        prad_column_store(column, place, &(double){NAN}, 1);
    }
}

static bool holds_voxels(const prad_patch *map, const prad_region *voxels) {
    const prad_box both = prad_box_around(&map->box, &voxels->box);
    return prad_box_count(&both) == prad_box_count(&map->box) &&
           prad_grids_match(&map->grid, &voxels->grid);
}

static void copy_runs(const prad_map_column *column, const prad_patch *map,
                      const prad_region *voxels) {
    const prad_box *box = &voxels->box;
    size_t place = 0;
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            const double *row = prad_patch_row(map, box->start[0], y, z);
            const uint8_t *flags = voxels->inside + prad_box_offset(box, box->start[0], y, z);
            for (int x = 0, length = 0; (length = prad_next_run(flags, box->size[0], &x)) > 0;
                 x += length) {
                prad_column_store(column, place, row + x, (size_t)length);
                place += (size_t)length;
            }
        }
    }
}

prad_status prad_column_interpolate(const prad_map_column *column, const prad_patch *map,
                                    const prad_region *voxels) {
    if (holds_voxels(map, voxels)) {
        copy_runs(column, map, voxels);
        return PRAD_OK;
    }
    /* As a whole image, so that nothing beyond its box is read. */
    const prad_grid alone = prad_grid_crop(&map->grid, &map->box);
    const prad_patch source = {alone, prad_grid_box(&alone), map->values};
    const uint8_t *inside = voxels->inside;
    size_t place = 0;
    for (int z = 0; z < voxels->box.size[2]; z++) {
        PRAD_SCRATCH(scratch);
        prad_box slice = voxels->box;
        slice.start[2] += z;
        slice.size[2] = 1;
        prad_patch moved;
        PRAD_TRY(prad_patch_resample(&scratch, &source, &(prad_resampling){.repeats_edge = true},
                                     &voxels->grid, &slice, &moved));
        size_t count = 0;
        for (size_t pixel = 0; pixel < prad_box_count(&slice); pixel++) {
            moved.values[count] = moved.values[pixel];
            count += *inside++;
        }
        prad_column_store(column, place, moved.values, count);
        place += count;
    }
    return PRAD_OK;
}
