#include "features/regrid.h"

#include "image/resample.h"
#include "image/stack.h"

#include <math.h>

static const double MOST_VOXELS = 3e7;
static const double MOST_PIXELS = 4e6; /* In a slice. */

void prad_regrid_reach(const prad_regridding *how, const prad_grid *grid, int margin[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double spacing_mm = how->spacing_mm[axis];
        const double step = spacing_mm > 0 ? spacing_mm / prad_grid_spacing_mm(grid, axis) : 1;
        /* A new voxel's centre is up to half a voxel outside the region, and more at a tie. */
        margin[axis] = (int)fmin(ceil(how->margin[axis] * step * 1.001 + 0.75), grid->size[axis]);
    }
}

static bool is_too_large(const prad_regridding *how, const prad_grid *from, const prad_grid *to,
                         const prad_box *box) {
    double sides[3];
    for (int axis = 0; axis < 3; axis++) {
        const double zoom = prad_grid_spacing_mm(from, axis) / prad_grid_spacing_mm(to, axis);
        sides[axis] = fmin(box->size[axis] * zoom + 2.0 * how->margin[axis], to->size[axis]);
    }
    return !(sides[0] * sides[1] <= MOST_PIXELS && sides[0] * sides[1] * sides[2] <= MOST_VOXELS);
}

prad_status prad_regrid_regions(const prad_region_job *job, size_t output_count,
                                const prad_regridding *how, prad_scene *scene) {
    const prad_region *gland = how->has_gland ? job->gland : &(prad_region){0};
    const prad_box both = prad_box_around(&job->region->box, &gland->box);
    const prad_grid grid = prad_grid_at_spacing(&job->patch->grid, how->spacing_mm);
    const char *reason = "resampling for this feature would give too many voxels. Check the voxel "
                         "size in the image's header";
    *scene = (prad_scene){.patch.grid = grid};
    if (!is_too_large(how, &job->patch->grid, &grid, &both)) {
        PRAD_TRY(prad_region_resample(job->scratch, job->region, NULL, &grid, &scene->region));
        if (gland->count > 0) {
            PRAD_TRY(prad_region_resample(job->scratch, gland, NULL, &grid, &scene->gland));
        }
        scene->patch.box = prad_box_around(&scene->region.box, &scene->gland.box);
        reason = "the region is too small to keep a voxel when resampled for this feature";
    }
    if (scene->region.count == 0) {
        prad_job_leave_undefined(job, output_count, reason);
    }
    return PRAD_OK;
}

prad_status prad_regrid_values(prad_arena *arena, const prad_region_job *job, const prad_grid *grid,
                               const prad_box *box, prad_patch *patch) {
    return prad_patch_resample(arena, job->patch, &(prad_resampling){.repeats_edge = true}, grid,
                               box, patch);
}

prad_status prad_regrid_for_maps(const prad_region_job *job, size_t output_count,
                                 prad_regridding how, prad_scene *map, prad_plane **slices) {
    for (size_t output = 0; output < output_count; output++) {
        how.has_gland |= job->wanted_in_gland[output];
    }
    PRAD_TRY(prad_regrid_regions(job, output_count, &how, map));
    if (map->region.count == 0) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    const prad_box reach = prad_box_widen(&map->patch.box, how.margin, &map->patch.grid);
    prad_patch image;
    PRAD_TRY(prad_regrid_values(&scratch, job, &map->patch.grid, &reach, &image));
    PRAD_NEW_UNSET(job->scratch, map->patch.values, prad_box_count(&map->patch.box));
    return prad_stack_cut(job->scratch, &image, &map->patch.box, how.margin, slices);
}
