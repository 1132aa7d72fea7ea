/* The surface of a region as triangles, by marching cubes, and its curvature. Its area and
 * volume are in image/surface.h. */
#ifndef PRAD_IMAGE_MESH_H
#define PRAD_IMAGE_MESH_H

#include "data/region.h"

/* Closed: each edge belongs to two triangles. */
typedef struct prad_mesh {
    size_t vertex_count;
    double (*vertices_mm)[3]; /* Along the grid's axes, from the first voxel of the region's box. */
    size_t triangle_count;
    uint32_t (*triangles)[3]; /* Anticlockwise as seen from outside. */
} prad_mesh;

/* A vertex lies half way between each voxel of the region and each neighbour outside it. Voxels
 * that touch only at an edge or a corner are kept apart. */
prad_status prad_mesh_create(prad_arena *arena, const prad_region *region, prad_mesh *mesh);

/* The integral of the mean curvature: half the sum over edges of length times the angle between
 * the two normals, which is positive where the surface is convex. */
prad_status prad_mesh_curvature_mm(const prad_mesh *mesh, double *integral);

#endif
