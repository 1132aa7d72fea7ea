#include "prep/shrink.h"

#include <math.h>

prad_status prad_patch_shrink(prad_arena *arena, const prad_patch *patch, double spacing_mm,
                              prad_patch *shrunk) {
    const prad_box *box = &patch->box;
    prad_affine to_fine = {0};
    prad_grid grid;
    int block[3];
    for (int axis = 0; axis < 3; axis++) {
        const double wanted = round(spacing_mm / prad_grid_spacing_mm(&patch->grid, axis));
        block[axis] = (int)fmax(fmin(wanted, floor(box->size[axis] / 2.0)), 1);
        grid.size[axis] = box->size[axis] / block[axis];
        to_fine.rows[axis][axis] = block[axis];
        to_fine.rows[axis][3] = box->start[axis] + (block[axis] - 1) / 2.0;
    }
    grid.index_to_world = prad_affine_compose(&patch->grid.index_to_world, &to_fine);
    *shrunk = (prad_patch){.grid = grid, .box = prad_grid_box(&grid)};
    PRAD_NEW(arena, shrunk->values, prad_box_count(&shrunk->box));
    const double weight = 1.0 / block[0] / block[1] / block[2];
    for (int z = 0; z < grid.size[2] * block[2]; z++) {
        for (int y = 0; y < grid.size[1] * block[1]; y++) {
            const double *from =
                patch->values +
                prad_box_offset(box, box->start[0], box->start[1] + y, box->start[2] + z);
            double *to = prad_patch_row(shrunk, 0, y / block[1], z / block[2]);
            for (int x = 0; x < grid.size[0]; x++) {
                for (int part = 0; part < block[0]; part++, from++) {
                    to[x] += isnan(*from) ? 0 : weight * *from;
                }
            }
        }
    }
    return PRAD_OK;
}
