/* Convex hulls of a surface's vertices, and the diameters that lie on them. */
#ifndef PRAD_IMAGE_HULL_H
#define PRAD_IMAGE_HULL_H

#include "image/surface.h"

/* The corners of the hull in each plane across `axis`, plane by plane. The corners of the hull in
 * space are among them. `size` is that of the region's box. */
prad_status prad_hull_in_planes(prad_arena *arena, const prad_vertices *vertices, const int size[3],
                                int axis, prad_vertices *corners);

/* The greatest distance between two of those corners that share a plane. */
double prad_hull_planar_diameter_mm(const prad_vertices *corners, int axis,
                                    const double spacing_mm[3]);

/* The greatest distance between any two. */
prad_status prad_hull_diameter_mm(const prad_vertices *corners, const double spacing_mm[3],
                                  double *diameter_mm);

/* The volume and area of the hull in space, by Qhull. A surface's vertices are never in one plane.
 * Both are NaN if Qhull fails for another reason than memory. */
prad_status prad_hull_measure(const prad_vertices *corners, const double spacing_mm[3],
                              double *volume_mm3, double *area_mm2);

static inline void prad_vertex_mm(const prad_vertex *vertex, const double spacing_mm[3],
                                  double point_mm[3]) {
    for (int axis = 0; axis < 3; axis++) {
        point_mm[axis] = vertex->at[axis] * spacing_mm[axis] / 2;
    }
}

#endif
