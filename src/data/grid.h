/* Where voxels lie: grids, and boxes of voxels within them. */
#ifndef PRAD_DATA_GRID_H
#define PRAD_DATA_GRID_H

#include <stdbool.h>
#include <stddef.h>

/* Maps (x, y, z, 1) to a point. */
typedef struct prad_affine {
    double rows[3][4];
} prad_affine;

/* Axis 0 runs along a row, axis 1 down the rows and axis 2 through the slices. */
typedef struct prad_grid {
    int size[3];
    prad_affine index_to_world; /* Voxel centres, in LPS millimetres. */
} prad_grid;

typedef struct prad_box {
    int start[3];
    int size[3];
} prad_box;

#define PRAD_IDENTITY ((prad_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

/* A right-handed rotation about one axis, through the origin. */
prad_affine prad_affine_turn(int axis, double radians);
void prad_affine_apply(const prad_affine *affine, const double point[3], double mapped[3]);
/* Applies `inner` first. */
prad_affine prad_affine_compose(const prad_affine *outer, const prad_affine *inner);
double prad_affine_determinant(const prad_affine *affine);
/* The determinant must not be 0, which readers check. */
prad_affine prad_affine_invert(const prad_affine *affine);

double prad_grid_spacing_mm(const prad_grid *grid, int axis);

static inline void prad_grid_spacings_mm(const prad_grid *grid, double spacing_mm[3]) {
    for (int axis = 0; axis < 3; axis++) {
        spacing_mm[axis] = prad_grid_spacing_mm(grid, axis);
    }
}

/* The product of the spacings. */
static inline double prad_grid_voxel_mm3(const prad_grid *grid) {
    return prad_grid_spacing_mm(grid, 0) * prad_grid_spacing_mm(grid, 1) *
           prad_grid_spacing_mm(grid, 2);
}

prad_box prad_grid_box(const prad_grid *grid);

/* The voxels of `box` as a grid of their own. */
prad_grid prad_grid_crop(const prad_grid *grid, const prad_box *box);

/* `box` with `margin` more voxels on each side of each axis, clipped to the grid. */
prad_box prad_box_widen(const prad_box *box, const int margin[3], const prad_grid *grid);

prad_box prad_box_widen_mm(const prad_box *box, double margin_mm, const prad_grid *grid);

/* The smallest box that holds both. An empty one holds nothing. */
prad_box prad_box_around(const prad_box *first, const prad_box *second);

/* A cube about that wide in the middle of the grid, clipped to it. */
prad_box prad_grid_middle(const prad_grid *grid, double side_mm);

static inline size_t prad_box_count(const prad_box *box) {
    return (size_t)box->size[0] * (size_t)box->size[1] * (size_t)box->size[2];
}

/* Coordinates here and below are the grid's, not relative to the box. */
static inline bool prad_box_contains(const prad_box *box, int x, int y, int z) {
    return x >= box->start[0] && x < box->start[0] + box->size[0] && y >= box->start[1] &&
           y < box->start[1] + box->size[1] && z >= box->start[2] &&
           z < box->start[2] + box->size[2];
}

/* The position of a voxel in an array that covers the box. */
static inline size_t prad_box_offset(const prad_box *box, int x, int y, int z) {
    const size_t row =
        (size_t)(z - box->start[2]) * (size_t)box->size[1] + (size_t)(y - box->start[1]);
    return row * (size_t)box->size[0] + (size_t)(x - box->start[0]);
}

/* The voxel at such a position. */
static inline void prad_box_voxel(const prad_box *box, size_t offset, int voxel[3]) {
    for (int axis = 0; axis < 3; axis++) {
        voxel[axis] = box->start[axis] + (int)(offset % (size_t)box->size[axis]);
        offset /= (size_t)box->size[axis];
    }
}

#endif
