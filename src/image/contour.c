#include "image/contour.h"

#include "image/components.h"

#include <math.h>

enum {
    DIRECTIONS = 8,
    WEST = 4
};

/* Anticlockwise on the screen, from the east. */
static const prad_pixel steps[DIRECTIONS] = {{1, 0},  {1, -1}, {0, -1}, {-1, -1},
                                             {-1, 0}, {-1, 1}, {0, 1},  {1, 1}};

static bool is_same(prad_pixel first, prad_pixel second) {
    return first.x == second.x && first.y == second.y;
}

/* The direction of the first neighbour in the region after the direction `from`, or -1. */
static int turn(const prad_region *slice, prad_pixel at, int from) {
    for (int tried = 1; tried <= DIRECTIONS; tried++) {
        const int direction = (from + tried) % DIRECTIONS;
        if (prad_region_contains(slice, at.x + steps[direction].x, at.y + steps[direction].y,
                                 slice->box.start[2])) {
            return direction;
        }
    }
    return -1;
}

/* The walk is over when it would leave the start as it first did. */
static prad_status trace(prad_arena *arena, const prad_region *slice, prad_pixel start,
                         prad_pixel_contour *contour) {
    const int first = turn(slice, start, WEST);
    *contour = (prad_pixel_contour){0};
    prad_pixel at = start;
    int direction = first;
    do {
        PRAD_GROW(arena, contour->points, contour->count);
        contour->points[contour->count++] = at;
        if (direction >= 0) {
            at = (prad_pixel){at.x + steps[direction].x, at.y + steps[direction].y};
            direction = turn(slice, at, direction + DIRECTIONS / 2);
        }
    } while (!is_same(at, start) || direction != first);
    return PRAD_OK;
}

prad_status prad_contour_largest(prad_arena *arena, const prad_region *slice,
                                 prad_pixel_contour *contour) {
    PRAD_SCRATCH(scratch);
    prad_pieces pieces;
    PRAD_TRY(prad_pieces_find(&scratch, slice, &pieces));
    *contour = (prad_pixel_contour){0};
    double largest = 0;
    size_t traced = 0;
    for (const prad_piece_run *run = pieces.runs; traced < pieces.count; run++) {
        if (run->piece < traced) {
            continue;
        }
        traced++;
        PRAD_SCRATCH(points);
        prad_pixel_contour candidate;
        PRAD_TRY(trace(&points, slice, (prad_pixel){run->first[0], run->first[1]}, &candidate));
        const double area = prad_contour_area(&candidate);
        if (area > largest || (area == largest && candidate.count > contour->count)) {
            largest = area;
            *contour = candidate;
            prad_arena_adopt(arena, &points);
        }
    }
    return PRAD_OK;
}

/* Positive if the three run anticlockwise on the screen. */
static double signed_area(prad_pixel first, prad_pixel second, prad_pixel third) {
    return ((double)(second.y - first.y) * (third.x - first.x) -
            (double)(second.x - first.x) * (third.y - first.y)) /
           2;
}

double prad_contour_area(const prad_pixel_contour *contour) {
    double area = 0;
    for (size_t index = 2; index < contour->count; index++) {
        area += signed_area(contour->points[0], contour->points[index - 1], contour->points[index]);
    }
    return area;
}

double prad_pixel_distance_mm(prad_pixel first, prad_pixel second, const double spacing_mm[2]) {
    const double across = (first.x - second.x) * spacing_mm[0];
    const double down = (first.y - second.y) * spacing_mm[1];
    return sqrt(across * across + down * down);
}

double prad_contour_length_mm(const prad_pixel_contour *contour, const double spacing_mm[2]) {
    double length = 0;
    for (size_t index = 0; index < contour->count; index++) {
        length += prad_pixel_distance_mm(contour->points[index],
                                         contour->points[(index + 1) % contour->count], spacing_mm);
    }
    return length;
}

static void push_corner(prad_pixel_contour *hull, prad_pixel point) {
    if (hull->count > 0 && is_same(hull->points[hull->count - 1], point)) {
        return;
    }
    while (hull->count >= 2 &&
           signed_area(hull->points[hull->count - 2], hull->points[hull->count - 1], point) <= 0) {
        hull->count--;
    }
    hull->points[hull->count++] = point;
}

/* The corners in the contour's order, from its start and back there, found among the ends of the
 * rows. The contour must not be a straight line. */
static prad_status find_hull(prad_arena *arena, const prad_pixel_contour *contour,
                             prad_pixel_contour *hull) {
    const prad_pixel start = contour->points[0];
    int(*ends)[2] = NULL;
    PRAD_NEW(arena, ends, contour->count);
    int rows = 0;
    for (const prad_pixel *at = contour->points; at < contour->points + contour->count; at++) {
        int *row = ends[at->y - start.y];
        const bool is_new = at->y - start.y == rows;
        row[0] = is_new || at->x < row[0] ? at->x : row[0];
        row[1] = is_new || at->x > row[1] ? at->x : row[1];
        rows += is_new;
    }
    *hull = (prad_pixel_contour){0};
    PRAD_NEW(arena, hull->points, 2 * (size_t)rows + 2);
    for (int row = 0; row < rows; row++) {
        push_corner(hull, (prad_pixel){ends[row][0], start.y + row});
    }
    /* The way up starts afresh, or it could cancel the way down. */
    prad_pixel_contour up = {1, hull->points + hull->count - 1};
    for (int row = rows - 1; row >= 0; row--) {
        push_corner(&up, (prad_pixel){ends[row][1], start.y + row});
    }
    push_corner(&up, start);
    hull->count += up.count - 1;
    return PRAD_OK;
}

static bool is_straight(const prad_pixel_contour *contour) {
    bool straight = true;
    for (size_t index = 2; index < contour->count && straight; index++) {
        straight = signed_area(contour->points[0], contour->points[1], contour->points[index]) == 0;
    }
    return straight;
}

prad_status prad_contour_defects(prad_arena *arena, const prad_pixel_contour *contour,
                                 prad_defects *defects) {
    *defects = (prad_defects){0};
    if (is_straight(contour)) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    prad_pixel_contour hull;
    PRAD_TRY(find_hull(&scratch, contour, &hull));
    PRAD_NEW(arena, defects->items, hull.count);
    size_t index = 0;
    for (size_t corner = 1; corner < hull.count; corner++) {
        prad_defect defect = {hull.points[corner - 1], hull.points[corner], 0};
        const bool is_last = corner + 1 == hull.count;
        for (; index < contour->count && (is_last || !is_same(contour->points[index], defect.end));
             index++) {
            defect.area =
                fmax(defect.area, signed_area(defect.start, defect.end, contour->points[index]));
        }
        if (defect.area > 0) {
            defects->items[defects->count++] = defect;
        }
    }
    return PRAD_OK;
}
