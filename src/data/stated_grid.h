/* A grid as a file states it, and as programs built on ITK hold it: in storage order, and with the
 * spacing apart from the directions. To agree with them where a sample lies half way between two
 * voxels, these numbers must be theirs to the last bit. */
#ifndef PRAD_DATA_STATED_GRID_H
#define PRAD_DATA_STATED_GRID_H

#include "data/grid.h"

typedef struct prad_stated_grid {
    int dimensions; /* 2 or 3, or 0 if nothing is stated. A 2D image has one slice, 1 mm thick. */
    int size[3];
    double spacing_mm[3];
    prad_affine axes; /* A unit vector in each of three columns, and then the origin. */
} prad_stated_grid;

/* As prad_grid_spacing_mm, but rounded as ITK's readers round it. */
double prad_stated_length_mm(const prad_grid *grid, int axis);

prad_stated_grid prad_stated_grid_of(const prad_grid *grid, int dimensions);

prad_grid prad_stated_grid_placed(const prad_stated_grid *stated);

/* The voxels of `box` as a grid of their own. */
prad_stated_grid prad_stated_grid_crop(const prad_stated_grid *stated, const prad_box *box);

/* Where an index lies, summed as ITK sums one that need not be whole. */
void prad_stated_grid_point(const prad_stated_grid *stated, const double index[3],
                            double point_mm[3]);

#endif
