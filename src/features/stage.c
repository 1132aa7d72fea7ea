#include "features/stage.h"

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
    *stage = (prad_stage){.bank = bank, .scene.region = scene->region, .original = &scene->patch};
    if (bank->uses_gland) {
        stage->scene.gland = scene->gland.count > 0 ? scene->gland : (prad_region){0};
        stage->grey = prad_scene_grey(scene);
    }
    /* Values come from the reach alone, so that the patch's extent cannot matter. Whatever is read
     * lies within the margin of a finite centre along both axes, and so within their sum. */
    int margin[3];
    prad_bank_margin(bank, grid, margin);
    return prad_patch_fill(arena, &scene->patch, &reach, margin[0] + margin[1],
                           &stage->scene.patch);
}

static void confine(const prad_stage *stage, int z, const prad_plane *plane) {
    const prad_scene *scene = &stage->scene;
    const prad_patch *patch = stage->original;
    const prad_rectangle area = plane->area;
    for (int y = area.y; y < area.y + area.height; y++) {
        double *row = prad_plane_at(plane, area.x, y);
        for (int x = area.x; x < area.x + area.width; x++) {
            const bool counts = scene->gland.count == 0
                                    ? prad_box_contains(&patch->box, x, y, z)
                                    : prad_region_contains(&scene->gland, x, y, z) ||
                                          prad_region_contains(&scene->region, x, y, z);
            const double value =
                counts ? patch->values[prad_box_offset(&patch->box, x, y, z)] : NAN;
            row[x - area.x] = isfinite(value) ? value : NAN;
        }
    }
}

prad_status prad_stage_cut(prad_arena *arena, const prad_stage *stage, int z,
                           const prad_rectangle *area, bool is_confined, prad_stage_slice *slice) {
    *slice = (prad_stage_slice){.z = z};
    if (is_confined) {
        PRAD_TRY(prad_plane_create(arena, area, &slice->confined));
        confine(stage, z, &slice->confined);
    }
    return prad_plane_cut(arena, &stage->scene.patch, z, area, &slice->image);
}

prad_status prad_stage_compute(const prad_stage *stage, const prad_stage_slice *slice,
                               const prad_part *part, prad_isa isa,
                               const prad_window_request *requests, size_t count) {
    PRAD_SCRATCH(scratch);
    prad_slice_job job = {.scratch = &scratch,
                          .isa = isa,
                          .plan = part->outline.plan,
                          .image = &slice->image,
                          .image_size = stage->scene.patch.grid.size,
                          .scene = &stage->scene,
                          .slice = slice->z,
                          .grey = stage->grey,
                          .confined = &slice->confined,
                          .request_count = count,
                          .requests = requests};
    for (size_t index = 0; index < count; index++) {
        job.cover = prad_rectangle_join(&job.cover, &requests[index].windows.cover);
    }
    return part->family->compute_slice(&job);
}

prad_status prad_stage_compute_region(const prad_stage *stage, const prad_part *part,
                                      prad_region_job *job) {
    job->plan = part->outline.plan;
    job->patch = &stage->scene.patch;
    job->grey = stage->grey;
    job->outline = &stage->scene.region;
    PRAD_NEW(job->scratch, job->values, part->outline.output_count);
    PRAD_NEW(job->scratch, job->reasons, part->outline.output_count);
    return part->family->compute_region(job);
}
