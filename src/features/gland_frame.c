#include "features/gland_frame.h"

#include <math.h>

static void find_axes(const double centre[3], const double squares[3], prad_gland_frame *frame) {
    const prad_grid *grid = &frame->map.grid;
    bool is_taken[3] = {false};
    for (int direction = 0; direction < 3; direction++) {
        const double *along = grid->index_to_world.rows[direction];
        int best = 0;
        double most = -1;
        for (int axis = 0; axis < 3; axis++) {
            const double cosine = fabs(along[axis]) / prad_grid_spacing_mm(grid, axis);
            if (!is_taken[axis] && cosine > most) {
                best = axis;
                most = cosine;
            }
        }
        is_taken[best] = true;
        /* A voxel has a width of its own, so even a single slice has a deviation. */
        const double variance = squares[best] / (double)frame->gland->count + 1.0 / 12;
        frame->axes[direction] =
            (prad_gland_axis){best, centre[best], copysign(sqrt(variance), along[best])};
    }
}

prad_status prad_gland_frame_of(const prad_region_job *job, prad_gland_frame *frame) {
    const prad_scene *scene = job->scene;
    const prad_region *gland = scene->gland.count > 0    ? &scene->gland
                               : scene->region.count > 0 ? &scene->region
                                                         : job->region;
    const prad_box box = prad_box_around(&gland->box, &job->region->box);
    *frame = (prad_gland_frame){.gland = gland, .map = {job->patch->grid, box, NULL}};
    PRAD_NEW_UNSET(job->scratch, frame->map.values, prad_box_count(&box));
    PRAD_NEW(job->scratch, frame->side, prad_box_count(&box));
    PRAD_NEW(job->scratch, frame->is_gland, prad_box_count(&box));
    double centre[3];
    double squares[3] = {0};
    prad_region_centre(gland, centre);
    size_t offset = 0;
    for (int z = box.start[2]; z < box.start[2] + box.size[2]; z++) {
        for (int y = box.start[1]; y < box.start[1] + box.size[1]; y++) {
            for (int x = box.start[0]; x < box.start[0] + box.size[0]; x++, offset++) {
                if (!prad_region_contains(gland, x, y, z)) {
                    continue;
                }
                frame->is_gland[offset] = true;
                frame->side[offset] = prad_region_contains(&scene->transition, x, y, z) -
                                      prad_region_contains(&scene->peripheral, x, y, z);
                squares[0] += (x - centre[0]) * (x - centre[0]);
                squares[1] += (y - centre[1]) * (y - centre[1]);
                squares[2] += (z - centre[2]) * (z - centre[2]);
            }
        }
    }
    find_axes(centre, squares, frame);
    return PRAD_OK;
}

prad_status prad_gland_frame_deliver(const prad_region_job *job, const prad_gland_frame *frame,
                                     size_t output, bool has_product) {
    const prad_scene map = {.patch = frame->map, .region = *job->region, .gland = *job->gland};
    PRAD_TRY(job->wanted[output] ? prad_deliver_map(job, output, &map) : PRAD_OK);
    if (!has_product || !job->wanted[output + 1]) {
        return PRAD_OK;
    }
    for (size_t offset = 0; offset < prad_box_count(&frame->map.box); offset++) {
        frame->map.values[offset] *= frame->side[offset];
    }
    return prad_deliver_map(job, output + 1, &map);
}
