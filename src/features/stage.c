#include "features/stage.h"

#include "data/run.h"
#include "features/map_column.h"
#include "image/fill.h"

#include <math.h>

static prad_status check_patch(const prad_patch *patch, const prad_box *box, const prad_box *reach,
                               prad_error *error) {
    for (int axis = 0; axis < 3; axis++) {
        const int end = patch->box.start[axis] + patch->box.size[axis];
        if (reach->start[axis] < patch->box.start[axis] ||
            reach->start[axis] + reach->size[axis] > end || box->start[axis] < 0 ||
            box->start[axis] + box->size[axis] > end) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "the patch lacks voxels that the features read. Cut it to the box "
                             "that prad_bank_reach gives");
        }
    }
    return PRAD_OK;
}

prad_status prad_stage_set(prad_arena *arena, const prad_bank *bank, const prad_scene *scene,
                           const prad_box *box, prad_stage *stage, prad_error *error) {
    const prad_grid *grid = &scene->patch.grid;
    const prad_box scope = prad_bank_scope(bank, &scene->region, &scene->gland);
    const prad_box both = bank->uses_gland ? prad_box_around(&scope, box) : *box;
    const prad_box reach = prad_bank_reach(bank, grid, &both);
    PRAD_TRY(check_patch(&scene->patch, &both, &reach, error));
    *stage = (prad_stage){
        .bank = bank, .scene.region = scene->region, .given = scene, .original = &scene->patch};
    if (bank->uses_gland) {
        stage->scene.gland = scene->gland.count > 0 ? scene->gland : (prad_region){0};
        stage->grey = bank->uses_gland_grey ? prad_scene_grey(scene) : (prad_span){0};
    }
    /* Values come from the reach alone, so that the patch's extent cannot matter. Whatever is read
     * lies within the margin of a finite centre along both axes, and so within their sum. */
    int margin[3];
    prad_bank_margin(bank, grid, margin);
    return prad_patch_fill(arena, &scene->patch, &reach, margin[0] + margin[1],
                           &stage->scene.patch);
}

/* Copies the finite voxels of one row of `box` that lie in the plane, where `inside` is set or
 * NULL. */
static void admit_row(const prad_patch *patch, const prad_box *box, const uint8_t *inside, int y,
                      int z, const prad_plane *plane) {
    const prad_rectangle area = plane->area;
    if (!prad_box_contains(box, box->start[0], y, z)) {
        return;
    }
    const int box_end = box->start[0] + box->size[0];
    const int end = area.x + area.width < box_end ? area.x + area.width : box_end;
    const uint8_t *flags =
        inside != NULL ? inside + prad_box_offset(box, box->start[0], y, z) : NULL;
    int x = area.x > box->start[0] ? area.x - box->start[0] : 0;
    const int stop = end - box->start[0];
    for (int length = 0; (length = flags != NULL ? prad_next_run(flags, stop, &x) : stop - x) > 0;
         x += length) {
        const double *from = prad_patch_row(patch, box->start[0] + x, y, z);
        prad_column_store(&(prad_map_column){.doubles = prad_plane_at(plane, box->start[0] + x, y)},
                          0, from, (size_t)length);
    }
}

void prad_scene_confine(const prad_scene *scene, const prad_patch *patch, int z,
                        const prad_plane *plane) {
    const prad_region *gland = &scene->gland;
    const prad_region *region = &scene->region;
    for (size_t index = 0; index < prad_plane_length(plane); index++) {
        plane->values[index] = NAN;
    }
    for (int y = plane->area.y; y < plane->area.y + plane->area.height; y++) {
        if (gland->count == 0) {
            admit_row(patch, &patch->box, NULL, y, z, plane);
        } else {
            admit_row(patch, &gland->box, gland->inside, y, z, plane);
            admit_row(patch, &region->box, region->inside, y, z, plane);
        }
    }
}

prad_status prad_stage_cut(prad_arena *arena, const prad_stage *stage, int z,
                           const prad_rectangle *area, bool is_confined, prad_stage_slice *slice) {
    *slice = (prad_stage_slice){.z = z};
    if (is_confined) {
        PRAD_TRY(prad_plane_create(arena, area, &slice->confined));
        prad_scene_confine(&stage->scene, stage->original, z, &slice->confined);
    }
    return prad_plane_cut(arena, &stage->scene.patch, z, area, &slice->image);
}

prad_status prad_stage_compute(const prad_stage *stage, const prad_stage_slice *slice,
                               const prad_bank_part *part, prad_isa isa,
                               const prad_window_request *requests, size_t count,
                               prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_slice_job job = {.scratch = &scratch,
                          .isa = isa,
                          .plan = part->outline.plan,
                          .image = &slice->image,
                          .image_size = stage->scene.patch.grid.size,
                          .scene = &stage->scene,
                          .original = stage->original,
                          .slice = slice->z,
                          .grey = stage->grey,
                          .confined = &slice->confined,
                          .request_count = count,
                          .requests = requests,
                          .error = error};
    for (size_t index = 0; index < count; index++) {
        job.cover = prad_rectangle_join(&job.cover, &requests[index].windows.cover);
    }
    return part->family->compute_slice(&job);
}

prad_status prad_stage_compute_region(const prad_stage *stage, const prad_bank_part *part,
                                      prad_region_job *job) {
    job->plan = part->outline.plan;
    job->patch = &stage->scene.patch;
    job->scene = stage->given;
    job->grey = stage->grey;
    job->outline = &stage->scene.region;
    job->gland_outline = &stage->scene.gland;
    PRAD_NEW(job->scratch, job->values, part->outline.output_count);
    PRAD_NEW(job->scratch, job->reasons, part->outline.output_count);
    return part->family->compute_region(job);
}
