/* What marching cubes gives for a region without its triangles being listed: volume, area and
 * vertices. Cubes of one case are alike, so each case is measured once. */
#ifndef PRAD_IMAGE_SURFACE_H
#define PRAD_IMAGE_SURFACE_H

#include "data/region.h"
#include "image/mesh_cube.h"

typedef struct prad_cube_cases {
    prad_cube_triangles items[PRAD_CUBE_CASES];
} prad_cube_cases;

/* `is_halved` is PyRadiomics' table. It holds only the cases without corner 6, and turns them
 * inside out for the others. Neighbouring cubes can then join different corners of the face that
 * they share, which leaves holes, so the volume depends on the order of the axes. */
void prad_cube_cases_fill(bool is_halved, prad_cube_cases *cases);

/* In half voxels, from the voxel before the first of the region's box on each axis. */
typedef struct prad_vertex {
    int at[3];
} prad_vertex;

typedef struct prad_vertices {
    size_t count;
    prad_vertex *items;
} prad_vertices;

typedef struct prad_surface {
    double volume_mm3;
    double area_mm2;
    prad_vertices vertices;
} prad_surface;

prad_status prad_surface_measure(prad_arena *arena, const prad_region *region,
                                 const prad_cube_cases *cases, prad_surface *surface);

#endif
