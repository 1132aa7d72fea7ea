#include "prep/perturbation.h"

#include "image/nearest.h"
#include "image/resample.h"
#include "num/order.h"

#include <math.h>

/* Immerkær's filter, the second difference along both axes, cancels smooth anatomy. The median of
 * its response passes over edges. */
prad_status prad_noise_estimate(const prad_patch *patch, double *deviation) {
    const double gain = 6;
    const double median_of_normal = 0.6744897501960817;
    const prad_box *box = &patch->box;
    const ptrdiff_t down = box->size[0];
    PRAD_SCRATCH(scratch);
    prad_numbers responses = {0};
    PRAD_NEW_UNSET(&scratch, responses.items, prad_box_count(box));
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1] + 1; y + 1 < box->start[1] + box->size[1]; y++) {
            const double *row = patch->values + prad_box_offset(box, box->start[0], y, z);
            for (const double *at = row + 1; at + 1 < row + down; at++) {
                const double response = 4 * at[0] - 2 * (at[-1] + at[1] + at[-down] + at[down]) +
                                        at[-down - 1] + at[-down + 1] + at[down - 1] + at[down + 1];
                responses.items[responses.count] = fabs(response);
                /* Zeros fill what a scanner masks out. */
                responses.count += !isnan(response) && at[0] != 0;
            }
        }
    }
    *deviation = responses.count > 0 ? prad_quantile(responses.items, responses.count, 0.5) /
                                           median_of_normal / gain
                                     : 0;
    return PRAD_OK;
}

void prad_noise_add(prad_random stream, double deviation, prad_patch *patch) {
    const uint64_t seed = prad_random_bits(&stream);
    const prad_box whole = prad_grid_box(&patch->grid);
    const prad_box *box = &patch->box;
    double *value = patch->values;
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            for (int x = box->start[0]; x < box->start[0] + box->size[0]; x++) {
                prad_random own = prad_random_stream(seed, "", prad_box_offset(&whole, x, y, z));
                *value++ += deviation * prad_random_normal(&own);
            }
        }
    }
}

static double draw_within(prad_random *random, double limit) {
    return limit * (2 * prad_random_uniform(random) - 1);
}

static prad_grid move_grid(const prad_grid *grid, const double centre[3],
                           const prad_perturbation *sizes, prad_random *random) {
    prad_affine to_old =
        prad_affine_turn(2, draw_within(random, sizes->rotation_degrees) * M_PI / 180);
    const double aspect = prad_grid_spacing_mm(grid, 1) / prad_grid_spacing_mm(grid, 0);
    to_old.rows[0][1] *= aspect;
    to_old.rows[1][0] /= aspect;
    double turned[3];
    prad_affine_apply(&to_old, centre, turned);
    for (int axis = 0; axis < 3; axis++) {
        /* Interpolating far between thick slices would blur every copy, as no second scan does. */
        const double share =
            fmin(prad_grid_spacing_mm(grid, 0) / prad_grid_spacing_mm(grid, axis), 1);
        const double shift = draw_within(random, sizes->shift_voxels * share);
        to_old.rows[axis][3] = centre[axis] - turned[axis] + (grid->size[axis] > 1 ? shift : 0);
    }
    prad_grid moved = *grid;
    moved.index_to_world = prad_affine_compose(&grid->index_to_world, &to_old);
    return moved;
}

enum {
    HARMONICS = 4
};

/* How far an outline moves outwards in each direction, as a short Fourier series. */
typedef struct contour_change {
    double centre[3];
    double spacing_mm[2];
    double amplitudes_mm[HARMONICS];
    double phases[HARMONICS];
} contour_change;

/* Takes a voxel back to where the unchanged outline decides about it. */
static void undo_change(const contour_change *change, double voxel[3]) {
    const double across = (voxel[0] - change->centre[0]) * change->spacing_mm[0];
    const double down = (voxel[1] - change->centre[1]) * change->spacing_mm[1];
    const double angle = atan2(down, across);
    double outwards = 0;
    for (int order = 0; order < HARMONICS; order++) {
        outwards += change->amplitudes_mm[order] * cos(order * angle + change->phases[order]);
    }
    const double radius = hypot(across, down);
    /* A radius r becomes sqrt(r^2 + 2 r outwards). With r + outwards, areas would grow on average.
     */
    const double share = radius > 0 ? (hypot(radius, outwards) - outwards) / radius : 1;
    for (int axis = 0; axis < 2; axis++) {
        voxel[axis] = change->centre[axis] + (voxel[axis] - change->centre[axis]) * share;
    }
}

static prad_status redraw(prad_arena *arena, const prad_region *region, const prad_grid *grid,
                          const contour_change *change, double most_mm, prad_region *redrawn) {
    const prad_box cover = prad_nearest_cover(&region->grid, &region->box, grid);
    const int margin[3] = {(int)fmin(ceil(most_mm / change->spacing_mm[0]), grid->size[0]),
                           (int)fmin(ceil(most_mm / change->spacing_mm[1]), grid->size[1]), 0};
    const prad_box box = prad_box_widen(&cover, margin, grid);
    const prad_affine map = prad_nearest_voxel_map(grid, &region->grid);
    PRAD_SCRATCH(scratch);
    uint8_t *flags = NULL;
    PRAD_NEW_UNSET(&scratch, flags, prad_box_count(&box));
    for (int y = box.start[1]; y < box.start[1] + box.size[1]; y++) {
        for (int x = box.start[0]; x < box.start[0] + box.size[0]; x++) {
            double voxel[3] = {x, y, 0};
            undo_change(change, voxel);
            for (int z = box.start[2]; z < box.start[2] + box.size[2]; z++) {
                double at[3];
                size_t offset = 0;
                prad_affine_apply(&map, (double[]){voxel[0], voxel[1], z}, at);
                flags[prad_box_offset(&box, x, y, z)] =
                    prad_find_in_box(&region->box, at, &offset) && region->inside[offset] != 0;
            }
        }
    }
    return prad_region_from_flags(arena, grid, &box, flags, redrawn);
}

prad_status prad_region_perturb(prad_arena *arena, const prad_region *region,
                                const prad_perturbation *sizes, bool is_drawn, prad_random *random,
                                prad_region *perturbed) {
    contour_change change = {.spacing_mm = {prad_grid_spacing_mm(&region->grid, 0),
                                            prad_grid_spacing_mm(&region->grid, 1)}};
    prad_region_centre(region, change.centre);
    const prad_grid grid = move_grid(&region->grid, change.centre, sizes, random);
    /* Each harmonic has a mean square of a sixth of its limit's square. */
    const double limit_mm = sizes->contour_mm * sqrt(6.0 / HARMONICS);
    for (int order = 0; order < HARMONICS; order++) {
        change.amplitudes_mm[order] = draw_within(random, limit_mm);
        change.phases[order] = draw_within(random, M_PI);
    }
    *perturbed = (prad_region){0};
    PRAD_TRY(is_drawn ? redraw(arena, region, &grid, &change, HARMONICS * limit_mm, perturbed)
                      : PRAD_OK);
    if (perturbed->count == 0) {
        *perturbed = *region;
        perturbed->grid = grid;
    }
    return PRAD_OK;
}
