#include "features/grey/region.h"

#include "data/run.h"

#include <string.h>

void prad_crop_set_strides(prad_crop_shape *shape) {
    shape->length = 1;
    for (int axis = 0; axis < 3; axis++) {
        shape->strides[axis] = (ptrdiff_t)shape->length;
        shape->length *= (size_t)shape->size[axis] + 2 * (size_t)shape->margin;
    }
    shape->length += PRAD_LEVEL_OVERHANG;
}

static prad_status shape_crop(const prad_region_job *job, const prad_grey_request *request,
                              prad_crop_shape *shape) {
    shape->margin = request->margin;
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) {
        const int source = prad_grid_axis(request->slice_axis, axis);
        shape->size[axis] = job->outline->box.size[source];
        shape->spacing_mm[axis] = prad_grid_spacing_mm(&job->patch->grid, source);
        fits &= shape->size[axis] < UINT16_MAX;
    }
    prad_crop_set_strides(shape);
    return fits && shape->length <= INT32_MAX
               ? PRAD_OK
               : PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                           "the region spans %d by %d by %d voxels, which is too large for "
                           "grey-level matrices. Resample the image more coarsely",
                           shape->size[0], shape->size[1], shape->size[2]);
}

/* A box's steps along the crop's axes, in an array that covers it. */
static void steps_in(const prad_box *box, int slice_axis, ptrdiff_t steps[3]) {
    const ptrdiff_t strides[3] = {1, box->size[0], (ptrdiff_t)box->size[0] * box->size[1]};
    for (int axis = 0; axis < 3; axis++) {
        steps[axis] = strides[prad_grid_axis(slice_axis, axis)];
    }
}

prad_status prad_crop_cover_create(prad_arena *arena, const prad_crop_shape *shape, size_t voxels,
                                   prad_crop_cover *cover) {
    PRAD_NEW_UNSET(arena, cover->stretches, voxels);
    PRAD_NEW(arena, cover->first_stretch, (size_t)shape->size[2] + 1);
    PRAD_NEW(arena, cover->first_voxel, (size_t)shape->size[2] + 1);
    return PRAD_OK;
}

typedef struct tracer {
    prad_stretch *stretches;
    size_t stretch_count;
    double *values; /* Or NULL. */
    size_t count;
    ptrdiff_t flag_steps[3];
    ptrdiff_t value_steps[3];
} tracer;

/* As prad_next_run, for flags that lie `step` apart. */
static int next_stretch(const uint8_t *flags, ptrdiff_t step, int width, int *first) {
    if (step == 1) {
        return prad_next_run(flags, width, first);
    }
    while (*first < width && flags[*first * step] == 0) {
        (*first)++;
    }
    int end = *first;
    while (end < width && flags[end * step] != 0) {
        end++;
    }
    return end - *first;
}

static void trace_row(tracer *trace, const uint8_t *flags, const double *values, int width,
                      ptrdiff_t start) {
    const ptrdiff_t step = trace->value_steps[0];
    for (int x = 0, length = 0; (length = next_stretch(flags, trace->flag_steps[0], width, &x)) > 0;
         x += length) {
        trace->stretches[trace->stretch_count++] =
            (prad_stretch){(uint32_t)(start + x), (uint32_t)length};
        for (int place = 0; trace->values != NULL && place < length; place++) {
            trace->values[trace->count + (size_t)place] = values[(x + place) * step];
        }
        trace->count += (size_t)length;
    }
}

/* Finds the stretches of a region within the outline, and copies its values unless that is NULL. */
static prad_status trace_region(const prad_region_job *job, const prad_region *region,
                                int slice_axis, const prad_crop_shape *shape, double *values,
                                prad_crop_cover *cover) {
    const prad_box *box = &region->box;
    PRAD_TRY(prad_crop_cover_create(job->scratch, shape, region->count, cover));
    tracer trace = {.stretches = cover->stretches, .values = values};
    steps_in(box, slice_axis, trace.flag_steps);
    steps_in(&job->patch->box, slice_axis, trace.value_steps);
    int size[3];
    int shift[3];
    ptrdiff_t corner = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int source = prad_grid_axis(slice_axis, axis);
        size[axis] = box->size[source];
        shift[axis] = box->start[source] - job->outline->box.start[source];
        corner += (shape->margin + shift[axis]) * shape->strides[axis];
    }
    const double *image = prad_patch_row(job->patch, box->start[0], box->start[1], box->start[2]);
    for (int z = 0; shift[2] + z < shape->size[2]; z++) {
        for (int y = 0; z < size[2] && y < size[1]; y++) {
            trace_row(&trace, region->inside + z * trace.flag_steps[2] + y * trace.flag_steps[1],
                      image + z * trace.value_steps[2] + y * trace.value_steps[1], size[0],
                      corner + z * shape->strides[2] + y * shape->strides[1]);
        }
        cover->first_stretch[shift[2] + z + 1] = trace.stretch_count;
        cover->first_voxel[shift[2] + z + 1] = trace.count;
    }
    return PRAD_OK;
}

prad_status prad_grey_region_create(const prad_region_job *job, const prad_grey_request *request,
                                    prad_grey_region *grey) {
    PRAD_SCRATCH(scratch);
    const prad_crop_shape *shape = &grey->shape;
    prad_numbers values = {.count = job->region->count};
    PRAD_TRY(shape_crop(job, request, &grey->shape));
    PRAD_NEW_UNSET(&scratch, values.items, values.count + PRAD_MOST_LANES);
    memset(values.items + values.count, 0, PRAD_MOST_LANES * sizeof *values.items);
    PRAD_TRY(
        trace_region(job, job->region, request->slice_axis, shape, values.items, &grey->cover));
    grey->outline = grey->cover;
    if (job->outline->count > job->region->count) {
        PRAD_TRY(trace_region(job, job->outline, request->slice_axis, shape, NULL, &grey->outline));
    }
    PRAD_TRY(prad_discretise(job->scratch, job, request, &values, &grey->levels));
    PRAD_NEW(job->scratch, grey->crop, shape->length);
    const uint16_t *levels = grey->levels.items;
    for (size_t index = 0; index < grey->cover.first_stretch[shape->size[2]]; index++) {
        const prad_stretch stretch = grey->cover.stretches[index];
        memcpy(grey->crop + stretch.start, levels, stretch.length * sizeof *levels);
        levels += stretch.length;
    }
    return PRAD_OK;
}

prad_voxel_list prad_grey_slices(const prad_grey_region *grey, int first, int end) {
    const prad_crop_cover *cover = &grey->cover;
    return (prad_voxel_list){
        .crop = grey->crop,
        .stretches = cover->stretches + cover->first_stretch[first],
        .stretch_count = cover->first_stretch[end] - cover->first_stretch[first],
        .levels = grey->levels.items + cover->first_voxel[first],
        .count = cover->first_voxel[end] - cover->first_voxel[first],
    };
}
