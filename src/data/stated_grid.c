#include "data/stated_grid.h"

#include <math.h>

double prad_stated_length_mm(const prad_grid *grid, int axis) {
    double squares = 0;
    for (int row = 0; row < 3; row++) {
        squares += grid->index_to_world.rows[row][axis] * grid->index_to_world.rows[row][axis];
    }
    return sqrt(squares);
}

prad_stated_grid prad_stated_grid_of(const prad_grid *grid, int dimensions) {
    prad_stated_grid stated = {.dimensions = dimensions, .axes = grid->index_to_world};
    for (int axis = 0; axis < 3; axis++) {
        const double spacing_mm = prad_stated_length_mm(grid, axis);
        stated.size[axis] = grid->size[axis];
        stated.spacing_mm[axis] = axis < dimensions ? spacing_mm : 1;
        for (int row = 0; row < 3; row++) {
            stated.axes.rows[row][axis] *= 1 / spacing_mm;
        }
    }
    return stated;
}

prad_grid prad_stated_grid_placed(const prad_stated_grid *stated) {
    prad_grid grid = {.index_to_world = stated->axes};
    for (int axis = 0; axis < 3; axis++) {
        grid.size[axis] = stated->size[axis];
        for (int row = 0; row < 3; row++) {
            grid.index_to_world.rows[row][axis] *= stated->spacing_mm[axis];
        }
    }
    return grid;
}

void prad_stated_grid_point(const prad_stated_grid *stated, const double index[3],
                            double point_mm[3]) {
    for (int row = 0; row < 3; row++) {
        point_mm[row] = 0;
        for (int axis = 0; axis < 3; axis++) {
            point_mm[row] += stated->axes.rows[row][axis] * stated->spacing_mm[axis] * index[axis];
        }
        point_mm[row] += stated->axes.rows[row][3];
    }
}

prad_stated_grid prad_stated_grid_crop(const prad_stated_grid *stated, const prad_box *box) {
    prad_stated_grid crop = *stated;
    double origin[3];
    prad_stated_grid_point(stated, (double[]){box->start[0], box->start[1], box->start[2]}, origin);
    for (int axis = 0; axis < 3; axis++) {
        crop.size[axis] = box->size[axis];
        crop.axes.rows[axis][3] = origin[axis];
    }
    return crop;
}
