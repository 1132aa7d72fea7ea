#include "io/mask_seg_grid.h"

#include "data/distance.h"
#include "io/dicom_stack.h"
#include "io/payload.h"
#include "io/storage_order.h"
#include "num/order.h"

#include <math.h>

enum {
    SLICE_LIMIT = 10000
};

static const double SAME_SLICE_MM = 0.05;
/* How far a frame may lie from its place on the grid, in voxels. */
static const double SLACK = 0.1;

typedef struct stack {
    const prad_dicom_frames *frames;
    double normal[3];
    const double *lowest; /* Positions. */
    const double *highest;
    double least_gap; /* Infinite if all frames are on one slice. */
} stack;

static prad_status survey(stack *at, prad_error *error) {
    PRAD_SCRATCH(scratch);
    const size_t count = at->frames->count;
    const prad_dicom_frame *first = at->frames->items;
    double *levels = NULL;
    PRAD_NEW_UNSET(&scratch, levels, count);
    const bool has_normal = prad_dicom_normal(first, at->normal);
    at->lowest = at->highest = first->position_mm;
    for (size_t index = 0; index < count; index++) {
        const double *position = first[index].position_mm;
        levels[index] = prad_dot(position, at->normal);
        if (!has_normal || !prad_dicom_shares_plane(&first[index], first) ||
            !isfinite(prad_dot(position, position))) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "frame %zu lacks a position, an orientation or a pixel size, or "
                             "differs from the first in them. Export it on one image's slices",
                             index + 1);
        }
        at->lowest = levels[index] < prad_dot(at->lowest, at->normal) ? position : at->lowest;
        at->highest = levels[index] > prad_dot(at->highest, at->normal) ? position : at->highest;
    }
    prad_sort(levels, count);
    at->least_gap = INFINITY;
    for (size_t index = 1; index < count; index++) {
        const double gap = levels[index] - levels[index - 1];
        at->least_gap = gap > SAME_SLICE_MM ? fmin(gap, at->least_gap) : at->least_gap;
    }
    return PRAD_OK;
}

/* False if the frames do not all lie on slices about that far apart. */
static bool try_spacing(const stack *at, double spacing, prad_seg_grid *found) {
    const prad_dicom_frame *first = at->frames->items;
    const double span = prad_dot(at->highest, at->normal) - prad_dot(at->lowest, at->normal);
    const double steps = round(span / spacing);
    if (!(spacing > 0 && steps < SLICE_LIMIT &&
          fabs(span / spacing - steps) <= SLACK + steps / 500)) {
        return false;
    }
    prad_grid *grid = &found->image.grid;
    *grid = (prad_grid){.size = {(int)first->size[0], (int)first->size[1], (int)steps + 1}};
    for (int axis = 0; axis < 3; axis++) {
        double *row = grid->index_to_world.rows[axis];
        row[0] = first->orientation[axis] * first->spacing_mm[0];
        row[1] = first->orientation[3 + axis] * first->spacing_mm[1];
        row[2] =
            steps > 0 ? (at->highest[axis] - at->lowest[axis]) / steps : at->normal[axis] * spacing;
        row[3] = at->lowest[axis];
    }
    if (!prad_geometry_is_usable(&grid->index_to_world)) {
        return false;
    }
    const prad_affine to_index = prad_affine_invert(&grid->index_to_world);
    for (size_t index = 0; index < at->frames->count; index++) {
        double place[3];
        prad_affine_apply(&to_index, first[index].position_mm, place);
        const double slice = fmin(fmax(round(place[2]), 0), steps);
        if (!(fabs(place[0]) <= SLACK && fabs(place[1]) <= SLACK &&
              fabs(place[2] - slice) <= SLACK)) {
            return false;
        }
        found->slices[index] = (int)slice;
    }
    return true;
}

prad_status prad_seg_grid_find(prad_arena *arena, const prad_dicom_frames *frames,
                               prad_seg_grid *found, prad_error *error) {
    stack at = {.frames = frames};
    *found = (prad_seg_grid){0};
    PRAD_NEW(arena, found->slices, frames->count);
    PRAD_TRY(survey(&at, error));
    /* The least gap may span slices that were left out, as many as its thickness goes into it. */
    const double thickness = frames->items->thickness_mm;
    const double spacings[] = {
        frames->items->slice_spacing_mm,
        isinf(at.least_gap) ? thickness : at.least_gap / floor(at.least_gap / thickness + 0.02),
        isinf(at.least_gap) ? 1 : at.least_gap, thickness};
    for (size_t index = 0; index < PRAD_COUNT_OF(spacings); index++) {
        if (try_spacing(&at, spacings[index], found)) {
            return prad_volume_to_lps(arena, &found->image);
        }
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "its frames do not lie on one stack of up to %d evenly spaced slices. Export "
                     "it on one image's slices, or as a label map",
                     SLICE_LIMIT);
}
