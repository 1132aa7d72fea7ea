/* A grey-level matrix as its occupied cells, so that its size follows the region and not the number
 * of levels. A row is a level; a column is a level, length, size, distance or dependence. */
#ifndef PRAD_FEATURES_GREY_COUNTS_H
#define PRAD_FEATURES_GREY_COUNTS_H

#include "base/arena.h"
#include "base/cpu.h"

#include <stdint.h>

/* Rows and columns count from 1. */
typedef struct prad_cell {
    uint32_t row;
    uint32_t column;
} prad_cell;

typedef struct prad_grey_counts {
    size_t count;
    prad_cell *cells; /* By row, then column. */
    double *weights;  /* Followed by room for a vector. */
    double voxels;    /* That were gathered from, once for each direction and with its weight. */
} prad_grey_counts;

/* Room for so many cells, with none yet. */
prad_status prad_grey_counts_create(prad_arena *arena, size_t room, prad_grey_counts *counts);

/* Counts how often each cell is listed. Items in row or column 0 are left out. */
prad_status prad_count_cells(prad_arena *arena, prad_isa isa, const uint16_t *rows,
                             const uint32_t *columns, size_t count, prad_grey_counts *counts);

/* `first` plus `weight` times `second`. */
prad_status prad_grey_counts_add(prad_arena *arena, const prad_grey_counts *first, double weight,
                                 const prad_grey_counts *second, prad_grey_counts *sum);

#endif
