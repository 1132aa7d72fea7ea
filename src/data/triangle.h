/* Triangles in space. */
#ifndef PRAD_DATA_TRIANGLE_H
#define PRAD_DATA_TRIANGLE_H

#include "data/distance.h"

/* Twice as long as the area is large, and towards the side from which the corners run
 * anticlockwise. */
static inline void prad_triangle_normal(const double first[3], const double second[3],
                                        const double third[3], double normal[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const int one = (axis + 1) % 3;
        const int other = (axis + 2) % 3;
        normal[axis] = (second[one] - first[one]) * (third[other] - first[other]) -
                       (second[other] - first[other]) * (third[one] - first[one]);
    }
}

static inline double prad_triangle_area(const double first[3], const double second[3],
                                        const double third[3]) {
    double normal[3];
    prad_triangle_normal(first, second, third, normal);
    return prad_distance(normal, (const double[3]){0}) / 2;
}

#endif
