/* The planes that contours lie in, and the spacing of the slices that they were drawn on. */
#include "image/drawing.h"

#include "data/distance.h"
#include "data/triangle.h"
#include "num/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Coordinates are often written to a hundredth or a tenth of a millimetre. */
static const double SAME_PLANE_MM = 0.15;
static const double FLATNESS_MM = 0.3;

/* Twice the area, along the normal. */
static void area_of(const prad_contour *contour, double area[3]) {
    const double *origin = contour->points[0];
    memset(area, 0, 3 * sizeof *area);
    for (size_t point = 2; point < contour->count; point++) {
        double normal[3];
        prad_triangle_normal(origin, contour->points[point - 1], contour->points[point], normal);
        for (int axis = 0; axis < 3; axis++) {
            area[axis] += normal[axis];
        }
    }
}

static void find_normal(prad_drawing *drawing) {
    double sum[3] = {0};
    for (size_t index = 0; index < drawing->count; index++) {
        double area[3];
        area_of(&drawing->contours[index], area);
        const double sign = prad_dot(area, sum) < 0 ? -1 : 1;
        for (int axis = 0; axis < 3; axis++) {
            sum[axis] += sign * area[axis];
        }
    }
    /* Contours without area enclose nothing, whatever plane they are given. */
    sum[2] = prad_dot(sum, sum) > 1e-20 ? sum[2] : 1;
    const int steepest = fabs(sum[2]) >= fmax(fabs(sum[0]), fabs(sum[1])) ? 2
                         : fabs(sum[1]) >= fabs(sum[0])                   ? 1
                                                                          : 0;
    const double length = copysign(sqrt(prad_dot(sum, sum)), sum[steepest]);
    for (int axis = 0; axis < 3; axis++) {
        drawing->normal[axis] = sum[axis] / length;
    }
}

/* False if the contour leaves its plane. */
static bool find_level(const double normal[3], prad_contour *contour) {
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t point = 0; point < contour->count; point++) {
        const double level = prad_dot(normal, contour->points[point]);
        low = level < low ? level : low;
        high = level > high ? level : high;
    }
    contour->level = (low + high) / 2;
    return high - low <= 2 * FLATNESS_MM;
}

static int compare_contours(const void *first, const void *second) {
    const prad_contour *one = first;
    const prad_contour *other = second;
    if (one->level != other->level) {
        return one->level < other->level ? -1 : 1;
    }
    if (one->count != other->count) {
        return one->count < other->count ? -1 : 1;
    }
    return memcmp(one->points, other->points, one->count * sizeof *one->points);
}

/* A contour that was saved twice would cancel itself, so the copy is dropped. */
static void group_by_plane(prad_drawing *drawing, double *gaps) {
    prad_contour *contours = drawing->contours;
    qsort(contours, drawing->count, sizeof *contours, compare_contours);
    size_t kept = 1;
    double plane = contours[0].level;
    contours[0].group = 0;
    drawing->planes = 1;
    for (size_t index = 1; index < drawing->count; index++) {
        if (compare_contours(&contours[kept - 1], &contours[index]) == 0) {
            continue;
        }
        if (contours[index].level - plane > SAME_PLANE_MM) {
            gaps[drawing->planes++ - 1] = contours[index].level - plane;
            plane = contours[index].level;
        }
        contours[kept] = contours[index];
        contours[kept++].group = drawing->planes - 1;
    }
    drawing->count = kept;
}

/* The median gap, unless that is a multiple of the least: then slices were left out. */
static double spacing_of(double *gaps, size_t count) {
    prad_sort(gaps, count);
    const double median = gaps[(count - 1) / 2];
    const double steps = median / gaps[0];
    return gaps[0] >= 0.5 && steps > 1.5 && fabs(steps - round(steps)) < 0.05 ? gaps[0] : median;
}

static prad_status arrange(prad_drawing *drawing) {
    bool is_flat = drawing->count > 0;
    find_normal(drawing);
    for (size_t index = 0; index < drawing->count; index++) {
        is_flat &= find_level(drawing->normal, &drawing->contours[index]);
    }
    if (!is_flat) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    double *gaps = NULL;
    PRAD_NEW_UNSET(&scratch, gaps, drawing->count);
    group_by_plane(drawing, gaps);
    if (drawing->planes > 1) {
        drawing->spacing_mm = spacing_of(gaps, drawing->planes - 1);
    }
    return PRAD_OK;
}

/* Whether all the planes of `few` lie on the slices that `many` was drawn on. */
static bool shares_slices(const prad_drawing *few, const prad_drawing *many) {
    const prad_contour *ends[] = {few->contours, &few->contours[few->count - 1]};
    bool shares = prad_dot(few->normal, many->normal) > 0.999;
    for (size_t end = 0; end < PRAD_COUNT_OF(ends); end++) {
        const double gap = prad_dot(many->normal, ends[end]->points[0]) - many->contours->level;
        shares &= fabs(remainder(gap, many->spacing_mm)) <= FLATNESS_MM;
    }
    return shares;
}

prad_status prad_drawings_arrange(prad_drawing *drawings, size_t count) {
    for (size_t index = 0; index < count; index++) {
        PRAD_TRY(arrange(&drawings[index]));
    }
    /* One or two planes say little of the slices, but the gland around a lesion does. */
    for (prad_drawing *few = drawings; few < drawings + count; few++) {
        size_t most = few->planes;
        const bool is_unsure = few->planes == 2 || (few->planes == 1 && few->spacing_mm == 0);
        for (const prad_drawing *many = drawings; is_unsure && many < drawings + count; many++) {
            if (many->planes > most && shares_slices(few, many)) {
                most = many->planes;
                few->spacing_mm = many->spacing_mm;
            }
        }
    }
    return PRAD_OK;
}
