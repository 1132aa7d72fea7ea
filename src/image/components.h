/* The connected pieces of a region. Voxels that share a face, an edge or a corner are connected. */
#ifndef PRAD_IMAGE_COMPONENTS_H
#define PRAD_IMAGE_COMPONENTS_H

#include "data/region.h"

typedef struct prad_piece_run {
    int first[3]; /* Its first voxel, in the grid. */
    int length;   /* Along x. */
    size_t piece;
} prad_piece_run;

/* Runs are in storage order, and pieces are numbered in the order of their first runs. */
typedef struct prad_pieces {
    size_t count;
    size_t run_count;
    prad_piece_run *runs;
} prad_pieces;

prad_status prad_pieces_find(prad_arena *arena, const prad_region *region, prad_pieces *pieces);

#endif
