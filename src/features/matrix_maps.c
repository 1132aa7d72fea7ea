/* The features of grey_matrices in the masked window around each voxel. */
#include "features/grey/slab.h"

#include <math.h>
#include <string.h>

static prad_status check(const void *settings, prad_error *error) {
    const prad_grey_settings *chosen = settings;
    PRAD_TRY(prad_check_odd_side(chosen->window, error));
    if (chosen->dimensions.count > 1) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "a window is either a square or a cube. Give one item in dimensions");
    }
    for (size_t index = 0; index < chosen->distances.count; index++) {
        if (chosen->distances.items[index] >= chosen->window) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "no pair at a distance of %d fits in a window of %d. Widen the window",
                             chosen->distances.items[index], chosen->window);
        }
    }
    return prad_grey_settings_check(settings, error);
}

/* Along one of the grid's axes. */
static int radius_of(const prad_grey_settings *settings, int axis) {
    const bool is_cube = strcmp(settings->dimensions.items[0], "3D") == 0;
    return is_cube || axis != settings->slice_axis ? settings->window / 2 : 0;
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    prad_part_outline outline = {.uses_gland = true};
    for (int axis = 0; axis < 3; axis++) {
        outline.margin[axis] = radius_of(settings, axis);
    }
    return prad_grey_lay_out(layout, settings, outline);
}

/* The voxels of `box` that windows hold. */
static prad_status find_mask(const prad_slice_job *job, const prad_box *box, prad_region *mask) {
    const prad_scene *scene = job->scene;
    const prad_box seen = prad_box_widen(box, (int[3]){0}, &scene->patch.grid);
    uint8_t *flags = NULL;
    PRAD_NEW_UNSET(job->scratch, flags, prad_box_count(&seen));
    uint8_t *next = flags;
    for (int z = seen.start[2]; z < seen.start[2] + seen.size[2]; z++) {
        for (int y = seen.start[1]; y < seen.start[1] + seen.size[1]; y++) {
            const double *value = prad_patch_row(job->original, seen.start[0], y, z);
            for (int x = seen.start[0]; x < seen.start[0] + seen.size[0]; x++, value++) {
                *next++ = isfinite(*value) && (scene->gland.count == 0 ||
                                               prad_region_contains(&scene->gland, x, y, z) ||
                                               prad_region_contains(&scene->region, x, y, z));
            }
        }
    }
    return prad_region_from_flags(job->scratch, &scene->patch.grid, &seen, flags, mask);
}

static prad_status cut_slab(const prad_slice_job *job, const prad_region *mask, const prad_box *box,
                            prad_grey_slab *slab) {
    const prad_grey_plan *plan = job->plan;
    prad_grey_request request = plan->request;
    request.range = &job->grey;
    const prad_region_job whole = {.scratch = job->scratch,
                                   .isa = job->isa,
                                   .patch = job->original,
                                   .scene = job->scene,
                                   .region = mask,
                                   .outline = &(prad_region){.box = *box},
                                   .error = job->error};
    PRAD_TRY(prad_grey_region_create(&whole, &request, &slab->grey));
    const prad_crop_shape *shape = &slab->grey.shape;
    slab->window = *shape;
    slab->origin = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int source = prad_grid_axis(request.slice_axis, axis);
        slab->window.size[axis] = 2 * radius_of(&plan->settings, source) + 1;
        slab->steps[source] = shape->strides[axis];
        slab->origin += (shape->margin - box->start[source]) * shape->strides[axis];
    }
    slab->origin += job->slice * slab->steps[2];
    slab->run_axis = request.slice_axis == 0 ? 2 : 0;
    prad_crop_set_strides(&slab->window);
    return PRAD_OK;
}

/* One window as a region of its own, whose arrays are filled again for each. */
static prad_status create_window(prad_arena *arena, const prad_grey_slab *slab, size_t voxels,
                                 prad_grey_region *window) {
    *window = (prad_grey_region){.shape = slab->window, .levels = slab->grey.levels};
    PRAD_NEW(arena, window->crop, window->shape.length);
    PRAD_NEW(arena, window->levels.items, voxels + PRAD_LEVEL_OVERHANG);
    PRAD_TRY(prad_crop_cover_create(arena, &slab->window, voxels, &window->cover));
    window->outline = window->cover;
    return PRAD_OK;
}

static void fill_window(const prad_grey_slab *slab, const uint16_t *centre,
                        const prad_grey_region *window) {
    const prad_crop_shape *shape = &window->shape;
    const ptrdiff_t *strides = slab->grey.shape.strides;
    prad_stretch *stretches = window->cover.stretches;
    size_t stretch_count = 0;
    size_t count = 0;
    for (int z = 0; z < shape->size[2]; z++) {
        for (int y = 0; y < shape->size[1]; y++) {
            const uint16_t *from = centre + (z - shape->size[2] / 2) * strides[2] +
                                   (y - shape->size[1] / 2) * strides[1] - shape->size[0] / 2;
            ptrdiff_t here = (z + shape->margin) * shape->strides[2] +
                             (y + shape->margin) * shape->strides[1] + shape->margin;
            for (int x = 0; x < shape->size[0]; x++, here++) {
                window->crop[here] = from[x];
                if (from[x] != 0) {
                    if (window->crop[here - 1] == 0) {
                        stretches[stretch_count++] = (prad_stretch){(uint32_t)here, 0};
                    }
                    stretches[stretch_count - 1].length++;
                    window->levels.items[count++] = from[x];
                }
            }
        }
        window->cover.first_stretch[z + 1] = stretch_count;
        window->cover.first_voxel[z + 1] = count;
    }
}

static prad_status count_afresh(const prad_slice_job *job, const prad_grey_slab *slab,
                                const bool *wanted) {
    const prad_grey_plan *plan = job->plan;
    const prad_windows *windows = &job->requests->windows;
    const int *size = slab->window.size;
    const size_t voxels = (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
    prad_grey_region window;
    prad_grey_work work;
    double *values = NULL;
    PRAD_TRY(create_window(job->scratch, slab, voxels, &window));
    PRAD_TRY(prad_grey_work_create(job->scratch, job->isa, plan, wanted, &window, voxels, &work));
    PRAD_NEW(job->scratch, values, plan->columns.count);
    size_t done = 0;
    for (const prad_pixel_run *run = windows->runs; run < windows->runs + windows->run_count;
         run++) {
        for (int x = run->x; x < run->x + run->length; x++, done++) {
            fill_window(slab, prad_slab_at(slab, x, run->y), &window);
            PRAD_TRY(prad_grey_work_run(&work, values));
            for (size_t output = 0; output < plan->columns.count; output++) {
                if (wanted[output]) {
                    job->requests->values[output][done] = values[output];
                }
            }
        }
    }
    return PRAD_OK;
}

static void blank_outside(const prad_slice_job *job, const prad_region *mask) {
    const prad_grey_plan *plan = job->plan;
    const prad_windows *windows = &job->requests->windows;
    size_t done = 0;
    for (const prad_pixel_run *run = windows->runs; run < windows->runs + windows->run_count;
         run++) {
        for (int x = run->x; x < run->x + run->length; x++, done++) {
            const bool is_outside = !prad_region_contains(mask, x, run->y, job->slice);
            for (size_t output = 0; is_outside && output < plan->columns.count; output++) {
                if (job->requests->values[output] != NULL) {
                    job->requests->values[output][done] = NAN;
                }
            }
        }
    }
}

static prad_status measure_slab(const prad_slice_job *job, const prad_grey_slab *slab) {
    const prad_grey_plan *plan = job->plan;
    bool *wanted = NULL;
    PRAD_NEW(job->scratch, wanted, plan->columns.count);
    for (int slides = 0; slides < 2; slides++) {
        bool wants_any = false;
        for (size_t output = 0; output < plan->columns.count; output++) {
            wanted[output] = job->requests->values[output] != NULL &&
                             prad_can_slide(plan, slab, output) == slides;
            wants_any |= wanted[output];
        }
        if (wants_any) {
            PRAD_TRY(slides ? prad_slide_pairs(job, slab, wanted)
                            : count_afresh(job, slab, wanted));
        }
    }
    return PRAD_OK;
}

/* All features have one support, so there is one request. */
static prad_status compute_slice(const prad_slice_job *job) {
    const prad_grey_plan *plan = job->plan;
    prad_box box = {{job->cover.x, job->cover.y, job->slice},
                    {job->cover.width, job->cover.height, 1}};
    for (int axis = 0; axis < 3; axis++) {
        box.start[axis] -= radius_of(&plan->settings, axis);
        box.size[axis] += 2 * radius_of(&plan->settings, axis);
    }
    prad_region mask;
    PRAD_TRY(find_mask(job, &box, &mask));
    if (mask.count > 0) {
        prad_grey_slab slab;
        PRAD_TRY(cut_slab(job, &mask, &box, &slab));
        PRAD_TRY(measure_slab(job, &slab));
    }
    blank_outside(job, &mask);
    return PRAD_OK;
}

/* Its names are those of grey_matrices behind the window's side, so that family recognises them. */
const prad_family prad_matrix_maps_family = {
    .component = {.name = "matrix_maps",
                  .help = "The features of grey_matrices in the window around each voxel",
                  .settings = prad_grey_setting_table,
                  .size = sizeof(prad_grey_settings),
                  .check = check},
    .kind = {.family = "Grey-level matrices"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
