#include "io/held_image.h"

#include "io/payload.h"
#include "io/storage_order.h"

#include <math.h>
#include <string.h>

static prad_status check_fields(const prad_image *image, prad_error *error) {
    if (image->voxels == NULL || (unsigned)image->type > PRAD_FLOAT64 ||
        (uintptr_t)image->voxels % prad_voxel_size(image->type) != 0 ||
        (image->dimensions != 3 && (image->dimensions != 2 || image->size[2] != 1))) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "%s: give aligned voxels of a known type, in 3 dimensions or as one slice "
                         "in 2",
                         image->name);
    }
    for (int axis = 0; axis < 3 && !image->direction_has_spacing; axis++) {
        if (!(image->spacing_mm[axis] > 0 && isfinite(image->spacing_mm[axis]))) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "%s: it has a spacing of %g. Give the voxels' size in millimetres",
                             image->name, image->spacing_mm[axis]);
        }
    }
    return PRAD_OK;
}

/* A matrix of steps places the voxels, and the spacing beside it only settles how lengths round. */
static prad_stated_grid state_steps(const prad_image *image, const prad_grid *grid) {
    prad_stated_grid stated = prad_stated_grid_of(grid, image->dimensions);
    for (int axis = 0; axis < 3; axis++) {
        const double length = prad_stated_length_mm(grid, axis);
        for (int row = 0; row < 3; row++) {
            stated.axes.rows[row][axis] = grid->index_to_world.rows[row][axis] / length;
        }
        if (axis < image->dimensions && fabs(image->spacing_mm[axis] - length) < 1e-3 * length) {
            stated.spacing_mm[axis] = image->spacing_mm[axis];
        }
    }
    return stated;
}

/* What a file's header would claim. */
static prad_payload payload_of(const prad_image *image) {
    const size_t *size = image->size;
    prad_payload payload = {
        .size = {(double)size[0], (double)size[1], (double)size[2], (double)size[3]},
        .stated.dimensions = image->dimensions,
        .type = image->type};
    for (int row = 0; row < 3; row++) {
        memcpy(payload.stated.axes.rows[row], image->direction[row], sizeof image->direction[row]);
        payload.stated.axes.rows[row][3] = image->origin_mm[row];
        payload.stated.spacing_mm[row] = image->spacing_mm[row];
    }
    payload.index_to_world = prad_stated_grid_placed(&payload.stated).index_to_world;
    if (image->direction_has_spacing) {
        payload.index_to_world = payload.stated.axes;
        payload.stated = state_steps(image, &(prad_grid){.index_to_world = payload.index_to_world});
    }
    return payload;
}

prad_status prad_held_read_as_stored(prad_arena *arena, const prad_image *image,
                                     prad_volume *volume, prad_texts *notes, prad_error *error) {
    prad_texts remarks = {0};
    PRAD_TRY(check_fields(image, error));
    const prad_payload payload = payload_of(image);
    PRAD_TRY(prad_blame(image->name, prad_payload_check(arena, &payload, &remarks, error), error));
    for (size_t index = 0; index < remarks.count; index++) {
        PRAD_TRY(PRAD_NOTE(arena, notes, "%s: %s", image->name, remarks.items[index]));
    }
    const size_t *size = image->size;
    *volume =
        (prad_volume){.grid = {{(int)size[0], (int)size[1], (int)size[2]}, payload.index_to_world},
                      .stated = payload.stated,
                      .frames = size[3],
                      .type = image->type,
                      .voxels = (void *)image->voxels,
                      .slope = image->slope != 0 ? image->slope : 1,
                      .intercept = image->slope != 0 ? image->intercept : 0};
    memcpy(volume->stated.size, volume->grid.size, sizeof volume->grid.size);
    return PRAD_OK;
}

prad_status prad_held_read(prad_arena *arena, const prad_image *image, prad_volume_use use,
                           prad_volume *volume, prad_texts *notes, prad_error *error) {
    PRAD_TRY(prad_held_read_as_stored(arena, image, volume, notes, error));
    if (prad_grid_has_reversed_axis(&volume->grid)) {
        const prad_box whole = prad_grid_box(&volume->grid);
        const size_t bytes =
            prad_box_count(&whole) * volume->frames * prad_voxel_size(volume->type);
        PRAD_ASSIGN_OR_RETURN(volume->voxels, prad_arena_unset(arena, bytes, 1));
        memcpy(volume->voxels, image->voxels, bytes);
    }
    PRAD_TRY(prad_volume_to_lps(arena, volume));
    return prad_volume_check_use(arena, image->name, use, volume, notes, error);
}

prad_image prad_held_describe(const prad_stated_grid *grid, prad_voxel_type type) {
    prad_image image = {.type = type, .dimensions = grid->dimensions, .size[3] = 1, .slope = 1};
    for (int axis = 0; axis < 3; axis++) {
        image.size[axis] = (size_t)grid->size[axis];
        image.origin_mm[axis] = grid->axes.rows[axis][3];
        image.spacing_mm[axis] = grid->spacing_mm[axis];
        memcpy(image.direction[axis], grid->axes.rows[axis], sizeof image.direction[axis]);
    }
    return image;
}
