#include "data/volume.h"

#include <stdint.h>

#define FOR_EACH_VOXEL_TYPE(apply)                                                                 \
    apply(PRAD_UINT8, uint8_t) apply(PRAD_INT8, int8_t) apply(PRAD_UINT16, uint16_t)               \
        apply(PRAD_INT16, int16_t) apply(PRAD_UINT32, uint32_t) apply(PRAD_INT32, int32_t)         \
            apply(PRAD_UINT64, uint64_t) apply(PRAD_INT64, int64_t) apply(PRAD_FLOAT32, float)     \
                apply(PRAD_FLOAT64, double)

size_t prad_voxel_size(prad_voxel_type type) {
#define SIZE(name, stored) [name] = sizeof(stored),
    static const size_t sizes[] = {FOR_EACH_VOXEL_TYPE(SIZE)};
    return sizes[type];
}

void prad_volume_values(const prad_volume *volume, size_t first, size_t count, double *values) {
    const double slope = volume->slope;
    const double intercept = volume->intercept;
    const void *voxels = volume->voxels;
    /* value * 0 is 0 for a finite value and NaN for any other, without a branch. */
#define CONVERT(name, stored)                                                                      \
    case name:                                                                                     \
        for (size_t index = 0; index < count; index++) {                                           \
            const double value = (double)((const stored *)voxels)[first + index] * slope;          \
            values[index] = value + intercept + value * 0;                                         \
        }                                                                                          \
        break;
    switch (volume->type) { FOR_EACH_VOXEL_TYPE(CONVERT) }
}

prad_status prad_patch_create(prad_arena *arena, const prad_grid *grid, const prad_box *box,
                              prad_patch *patch) {
    *patch = (prad_patch){.grid = *grid, .box = *box};
    PRAD_NEW_UNSET(arena, patch->values, prad_box_count(box));
    return PRAD_OK;
}

prad_status prad_volume_patch(prad_arena *arena, const prad_volume *volume, size_t frame,
                              const prad_box *box, prad_patch *patch) {
    PRAD_TRY(prad_patch_create(arena, &volume->grid, box, patch));
    const prad_box whole = prad_grid_box(&volume->grid);
    const size_t frame_start = frame * prad_box_count(&whole);
    const int x = box->start[0];
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            prad_volume_values(volume, frame_start + prad_box_offset(&whole, x, y, z),
                               (size_t)box->size[0], patch->values + prad_box_offset(box, x, y, z));
        }
    }
    return PRAD_OK;
}

prad_status prad_volume_mean(prad_arena *arena, const prad_volume *volume, const bool *chosen,
                             const prad_box *box, prad_patch *patch) {
    const size_t count = prad_box_count(box);
    size_t frames = 0;
    for (size_t frame = 0; frame < volume->frames; frame++) {
        if (chosen != NULL && !chosen[frame]) {
            continue;
        }
        if (++frames == 1) {
            PRAD_TRY(prad_volume_patch(arena, volume, frame, box, patch));
            continue;
        }
        PRAD_SCRATCH(scratch);
        prad_patch next;
        PRAD_TRY(prad_volume_patch(&scratch, volume, frame, box, &next));
        const double share = 1 / (double)frames;
        for (size_t voxel = 0; voxel < count; voxel++) {
            patch->values[voxel] += (next.values[voxel] - patch->values[voxel]) * share;
        }
    }
    return PRAD_OK;
}
