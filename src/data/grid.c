#include "data/grid.h"

#include <math.h>

prad_affine prad_affine_turn(int axis, double radians) {
    const int first = (axis + 1) % 3;
    const int second = (axis + 2) % 3;
    prad_affine turn = PRAD_IDENTITY;
    turn.rows[first][first] = turn.rows[second][second] = cos(radians);
    turn.rows[second][first] = sin(radians);
    turn.rows[first][second] = -sin(radians);
    return turn;
}

void prad_affine_apply(const prad_affine *affine, const double point[3], double mapped[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double *row = affine->rows[axis];
        mapped[axis] = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    }
}

prad_affine prad_affine_compose(const prad_affine *outer, const prad_affine *inner) {
    prad_affine product = {0};
    for (int row = 0; row < 3; row++) {
        product.rows[row][3] = outer->rows[row][3];
        for (int column = 0; column < 4; column++) {
            for (int term = 0; term < 3; term++) {
                product.rows[row][column] += outer->rows[row][term] * inner->rows[term][column];
            }
        }
    }
    return product;
}

static double cofactor(const prad_affine *affine, int row, int column) {
    const double *first = affine->rows[(row + 1) % 3];
    const double *second = affine->rows[(row + 2) % 3];
    return first[(column + 1) % 3] * second[(column + 2) % 3] -
           first[(column + 2) % 3] * second[(column + 1) % 3];
}

double prad_affine_determinant(const prad_affine *affine) {
    double determinant = 0;
    for (int column = 0; column < 3; column++) {
        determinant += affine->rows[0][column] * cofactor(affine, 0, column);
    }
    return determinant;
}

prad_affine prad_affine_invert(const prad_affine *affine) {
    const double determinant = prad_affine_determinant(affine);
    prad_affine inverse = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            inverse.rows[row][column] = cofactor(affine, column, row) / determinant;
            inverse.rows[row][3] -= inverse.rows[row][column] * affine->rows[column][3];
        }
    }
    return inverse;
}

double prad_grid_spacing_mm(const prad_grid *grid, int axis) {
    const prad_affine *affine = &grid->index_to_world;
    return hypot(hypot(affine->rows[0][axis], affine->rows[1][axis]), affine->rows[2][axis]);
}

prad_box prad_grid_box(const prad_grid *grid) {
    return (prad_box){.size = {grid->size[0], grid->size[1], grid->size[2]}};
}

prad_box prad_box_widen(const prad_box *box, const int margin[3], const prad_grid *grid) {
    prad_box wide;
    for (int axis = 0; axis < 3; axis++) {
        const int start = box->start[axis] - margin[axis];
        const int end = box->start[axis] + box->size[axis] + margin[axis];
        wide.start[axis] = start > 0 ? start : 0;
        wide.size[axis] = (end < grid->size[axis] ? end : grid->size[axis]) - wide.start[axis];
    }
    return wide;
}

prad_box prad_box_widen_mm(const prad_box *box, double margin_mm, const prad_grid *grid) {
    int margin[3];
    for (int axis = 0; axis < 3; axis++) {
        margin[axis] =
            (int)fmin(round(margin_mm / prad_grid_spacing_mm(grid, axis)), grid->size[axis]);
    }
    return prad_box_widen(box, margin, grid);
}

prad_box prad_grid_middle(const prad_grid *grid, double side_mm) {
    const prad_box centre = {{grid->size[0] / 2, grid->size[1] / 2, grid->size[2] / 2}, {1, 1, 1}};
    return prad_box_widen_mm(&centre, side_mm / 2, grid);
}

prad_box prad_box_around(const prad_box *first, const prad_box *second) {
    if (prad_box_count(first) == 0 || prad_box_count(second) == 0) {
        return prad_box_count(first) == 0 ? *second : *first;
    }
    prad_box both;
    for (int axis = 0; axis < 3; axis++) {
        const int starts[] = {first->start[axis], second->start[axis]};
        const int ends[] = {starts[0] + first->size[axis], starts[1] + second->size[axis]};
        both.start[axis] = starts[starts[1] < starts[0]];
        both.size[axis] = ends[ends[1] > ends[0]] - both.start[axis];
    }
    return both;
}

prad_grid prad_grid_crop(const prad_grid *grid, const prad_box *box) {
    prad_grid crop = *grid;
    const int *start = box->start;
    double origin[3];
    prad_affine_apply(&grid->index_to_world, (double[]){start[0], start[1], start[2]}, origin);
    for (int axis = 0; axis < 3; axis++) {
        crop.index_to_world.rows[axis][3] = origin[axis];
        crop.size[axis] = box->size[axis];
    }
    return crop;
}
