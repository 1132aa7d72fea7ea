/* The triangles that marching cubes puts in one cube. Corner c lies at bit 0, 1 and 2 of c along
 * x, y and z. */
#ifndef PRAD_IMAGE_MESH_CUBE_H
#define PRAD_IMAGE_MESH_CUBE_H

#include <stdint.h>

enum {
    PRAD_CUBE_CASES = 256,
    PRAD_CUBE_MOST_TRIANGLES = 5
};

typedef struct prad_cube_edge {
    uint8_t corner; /* Its lower end. */
    uint8_t axis;
} prad_cube_edge;

/* Their vertices are the middles of edges. */
typedef struct prad_cube_triangles {
    int count;
    prad_cube_edge edges[PRAD_CUBE_MOST_TRIANGLES][3];
} prad_cube_triangles;

/* Bit c of `inside` tells whether corner c is in the region. */
prad_cube_triangles prad_cube_triangles_of(unsigned inside);

#endif
