/* Outer contours through the centres of pixels, and their convexity defects, as in OpenCV. */
#ifndef PRAD_IMAGE_CONTOUR_H
#define PRAD_IMAGE_CONTOUR_H

#include "data/region.h"

typedef struct prad_pixel {
    int x;
    int y;
} prad_pixel;

/* It starts at the piece's first pixel, and goes down its left side. A thin part is passed twice.
 */
typedef struct prad_pixel_contour {
    size_t count;
    prad_pixel *points;
} prad_pixel_contour;

/* Of the pieces of a region that has one slice and some pixel, the contour with the largest area;
 * among equals, the first with the most points. */
prad_status prad_contour_largest(prad_arena *arena, const prad_region *slice,
                                 prad_pixel_contour *contour);

/* In pixels. */
double prad_contour_area(const prad_pixel_contour *contour);

double prad_contour_length_mm(const prad_pixel_contour *contour, const double spacing_mm[2]);

/* Where the contour leaves an edge of its convex hull: that edge's ends, and the area in pixels of
 * their triangle with the point that is furthest from it. */
typedef struct prad_defect {
    prad_pixel start;
    prad_pixel end;
    double area;
} prad_defect;

typedef struct prad_defects {
    size_t count;
    prad_defect *items;
} prad_defects;

prad_status prad_contour_defects(prad_arena *arena, const prad_pixel_contour *contour,
                                 prad_defects *defects);

double prad_pixel_distance_mm(prad_pixel first, prad_pixel second, const double spacing_mm[2]);

#endif
