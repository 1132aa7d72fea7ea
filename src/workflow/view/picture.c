/* A view as a picture for a page. */
#include "num/clamp.h"
#include "workflow/view/view.h"

#include <math.h>
#include <string.h>

static int largest_slice(const prad_region *lesion) {
    const size_t area = (size_t)lesion->box.size[0] * (size_t)lesion->box.size[1];
    int largest = 0;
    size_t most = 0;
    for (int slice = 0; slice < lesion->box.size[2]; slice++) {
        size_t count = 0;
        for (size_t index = 0; index < area; index++) {
            count += lesion->inside[(size_t)slice * area + index];
        }
        largest = count > most ? slice : largest;
        most = count > most ? count : most;
    }
    return lesion->box.start[2] + largest;
}

/* A square on the lesion's largest slice, centred on the gland if that keeps the lesion in view. */
static prad_box frame_of(const prad_grid *grid, const prad_region *lesion, const prad_region *gland,
                         double side_mm) {
    const prad_box whole = prad_grid_box(grid);
    const prad_box *centre = gland->count > 0    ? &gland->box
                             : lesion->count > 0 ? &lesion->box
                                                 : &whole;
    const prad_box *shown = lesion->count > 0 ? &lesion->box : centre;
    prad_box frame = {.start[2] = lesion->count > 0 ? largest_slice(lesion)
                                                    : centre->start[2] + centre->size[2] / 2,
                      .size[2] = 1};
    for (int axis = 0; axis < 2; axis++) {
        const double pixels = round(side_mm / prad_grid_spacing_mm(grid, axis));
        const double size = prad_clamp(pixels, shown->size[axis], grid->size[axis]);
        double start = floor(centre->start[axis] + (centre->size[axis] - size) / 2);
        start =
            prad_clamp(start, shown->start[axis] + shown->size[axis] - size, shown->start[axis]);
        frame.start[axis] = (int)prad_clamp(start, 0, grid->size[axis] - size);
        frame.size[axis] = (int)size;
    }
    return frame;
}

static prad_status crop_region(prad_arena *arena, const prad_region *region, const prad_box *frame,
                               const uint8_t **cropped) {
    uint8_t *flags = NULL;
    PRAD_NEW(arena, flags, prad_box_count(frame));
    *cropped = flags;
    for (int y = frame->start[1]; y < frame->start[1] + frame->size[1]; y++) {
        for (int x = frame->start[0]; x < frame->start[0] + frame->size[0]; x++) {
            *flags++ = prad_region_contains(region, x, y, frame->start[2]);
        }
    }
    return PRAD_OK;
}

static prad_status crop_patch(prad_arena *arena, const prad_patch *patch, const prad_box *frame,
                              const double **cropped) {
    double *values = NULL;
    PRAD_NEW(arena, values, prad_box_count(frame));
    *cropped = values;
    for (int y = frame->start[1]; y < frame->start[1] + frame->size[1]; y++) {
        memcpy(values + prad_box_offset(frame, frame->start[0], y, frame->start[2]),
               patch->values + prad_box_offset(&patch->box, frame->start[0], y, frame->start[2]),
               (size_t)frame->size[0] * sizeof *values);
    }
    return PRAD_OK;
}

static prad_status map_frame(prad_arena *arena, const prad_runtime *runtime, const prad_bank *bank,
                             size_t feature, const prad_scene *scene, const prad_box *frame,
                             const double **map, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_region voxels;
    prad_map_column column = {.feature = feature};
    PRAD_TRY(prad_region_of_box(&scratch, &scene->patch.grid, frame, &voxels));
    PRAD_NEW_UNSET(arena, column.doubles, voxels.count);
    *map = column.doubles;
    return prad_bank_maps(runtime, bank, scene, &voxels, &column, 1, error);
}

static const char *unit_of(const prad_source *source) {
    return prad_source_is_adc(source) ? "mm²/s" : strcmp(source->image->map, "t2") == 0 ? "ms" : "";
}

prad_status prad_view_picture(prad_arena *arena, prad_view *view, const prad_runtime *runtime,
                              double side_mm, size_t feature, prad_picture *picture,
                              prad_error *error) {
    const prad_source *source = view->source;
    const prad_grid *grid = &view->grid;
    /* A gland mask that the features did not need must not cost the user the picture. */
    prad_region gland;
    const prad_status status = prad_view_gland(view, &gland, error);
    PRAD_TRY(status == PRAD_ERROR_INPUT ? PRAD_OK : status);
    gland.count = status == PRAD_OK ? gland.count : 0;
    const bool is_map = feature != PRAD_NO_FEATURE;
    const prad_box frame = frame_of(grid, &view->lesion, &gland, side_mm);
    prad_box reach = frame;
    if (is_map) {
        const prad_box scope = prad_bank_scope(source->bank, &view->lesion, &gland);
        const prad_box both = prad_box_around(&scope, &frame);
        reach = prad_bank_reach(source->bank, grid, &both);
    }
    *picture = (prad_picture){.title = source->image->name,
                              .unit = is_map ? "" : unit_of(source),
                              .width = (size_t)frame.size[0],
                              .height = (size_t)frame.size[1],
                              .pixel_width_mm = prad_grid_spacing_mm(grid, 0),
                              .pixel_height_mm = prad_grid_spacing_mm(grid, 1)};
    prad_patch patch;
    PRAD_TRY(prad_view_patch(view, runtime, &reach, &patch, error));
    PRAD_TRY(crop_patch(arena, &patch, &frame, &picture->image));
    PRAD_TRY(crop_region(arena, &view->lesion, &frame, &picture->lesion));
    if (gland.count > 0) {
        PRAD_TRY(crop_region(arena, &gland, &frame, &picture->gland));
    }
    prad_scene scene = prad_view_scene(view);
    scene.patch = patch;
    scene.gland = gland;
    return is_map ? map_frame(arena, runtime, source->bank, feature, &scene, &frame,
                              &picture->feature, error)
                  : PRAD_OK;
}
