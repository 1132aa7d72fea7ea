#include "image/hull.h"

#include "data/distance.h"

/* The outermost vertices on one line of the lattice. `last` is 0 if it has none. */
typedef struct line_ends {
    int first;
    int last;
} line_ends;

/* One side of Andrew's monotone chain, over the lines of a plane. `vertex` gives the plane. */
static size_t add_chain(const line_ends *lines, int line_count, int side, const int axes[2],
                        prad_vertex vertex, prad_vertex *chain) {
    const int along = axes[0];
    const int across = axes[1];
    size_t count = 0;
    for (int line = 0; line < line_count; line++) {
        if (lines[line].last == 0) {
            continue;
        }
        const int end = side > 0 ? lines[line].last : lines[line].first;
        for (; count >= 2; count--) {
            const int *before = chain[count - 2].at;
            const int *middle = chain[count - 1].at;
            const int64_t bulge =
                (int64_t)(middle[along] - before[along]) * (line - before[across]) -
                (int64_t)(end - before[along]) * (middle[across] - before[across]);
            if (bulge * side > 0) {
                break;
            }
        }
        chain[count] = vertex;
        chain[count].at[along] = end;
        chain[count++].at[across] = line;
    }
    return count;
}

prad_status prad_hull_in_planes(prad_arena *arena, const prad_vertices *vertices, const int size[3],
                                int axis, prad_vertices *corners) {
    PRAD_SCRATCH(scratch);
    /* Lines run along the longer axis of the plane, so that there are fewer of them. */
    const int turn = size[(axis + 1) % 3] >= size[(axis + 2) % 3] ? 1 : 2;
    const int axes[2] = {(axis + turn) % 3, (axis + 3 - turn) % 3};
    const size_t line_count = 2 * (size_t)size[axes[1]] + 2;
    const size_t plane_count = 2 * (size_t)size[axis] + 2;
    line_ends *lines = NULL;
    PRAD_NEW(&scratch, lines, line_count * plane_count);
    /* Along any axis, the vertices of a line come in rising order. */
    for (size_t index = 0; index < vertices->count; index++) {
        const int *at = vertices->items[index].at;
        line_ends *ends = &lines[(size_t)at[axis] * line_count + (size_t)at[axes[1]]];
        ends->first = ends->last == 0 ? at[axes[0]] : ends->first;
        ends->last = at[axes[0]];
    }
    const size_t most = line_count * plane_count;
    *corners = (prad_vertices){0};
    PRAD_NEW_UNSET(arena, corners->items, 2 * (most < vertices->count ? most : vertices->count));
    for (size_t plane = 0; plane < plane_count; plane++) {
        prad_vertex vertex = {0};
        vertex.at[axis] = (int)plane;
        for (int side = -1; side <= 1; side += 2) {
            corners->count += add_chain(lines + plane * line_count, (int)line_count, side, axes,
                                        vertex, corners->items + corners->count);
        }
    }
    return PRAD_OK;
}

static inline double squared_gap(const prad_vertex *first, const prad_vertex *second,
                                 const double spacing_mm[3]) {
    double gap[3];
    for (int axis = 0; axis < 3; axis++) {
        gap[axis] = (first->at[axis] - second->at[axis]) * spacing_mm[axis] / 2;
    }
    return prad_dot(gap, gap);
}

static double farthest_pair(const prad_vertex *corners, size_t count, const double spacing_mm[3],
                            double squared) {
    for (size_t first = 1; first < count; first++) {
        for (size_t second = 0; second < first; second++) {
            const double own = squared_gap(&corners[first], &corners[second], spacing_mm);
            squared = own > squared ? own : squared;
        }
    }
    return squared;
}

/* The least and the greatest coordinates. */
static void bound(const prad_vertex *corners, size_t count, prad_vertex bounds[2]) {
    bounds[0] = bounds[1] = corners[0];
    for (size_t index = 1; index < count; index++) {
        for (int axis = 0; axis < 3; axis++) {
            const int at = corners[index].at[axis];
            bounds[0].at[axis] = at < bounds[0].at[axis] ? at : bounds[0].at[axis];
            bounds[1].at[axis] = at > bounds[1].at[axis] ? at : bounds[1].at[axis];
        }
    }
}

double prad_hull_planar_diameter_mm(const prad_vertices *corners, int axis,
                                    const double spacing_mm[3]) {
    const prad_vertex *items = corners->items;
    double squared = 0;
    for (size_t first = 0, end = 0; first < corners->count; first = end) {
        while (end < corners->count && items[end].at[axis] == items[first].at[axis]) {
            end++;
        }
        prad_vertex bounds[2];
        bound(items + first, end - first, bounds);
        if (squared_gap(&bounds[0], &bounds[1], spacing_mm) > squared) {
            squared = farthest_pair(items + first, end - first, spacing_mm, squared);
        }
    }
    return sqrt(squared);
}

static const prad_vertex *farthest_from(const prad_vertices *corners, const prad_vertex *from,
                                        const double spacing_mm[3]) {
    const prad_vertex *farthest = corners->items;
    double squared = 0;
    for (size_t index = 0; index < corners->count; index++) {
        const double own = squared_gap(&corners->items[index], from, spacing_mm);
        farthest = own > squared ? &corners->items[index] : farthest;
        squared = own > squared ? own : squared;
    }
    return farthest;
}

/* Two corners are no further apart than the sum of their distances from any centre. So a long pair,
 * with its middle as the centre, rules out most corners. */
prad_status prad_hull_diameter_mm(const prad_vertices *corners, const double spacing_mm[3],
                                  double *diameter_mm) {
    PRAD_SCRATCH(scratch);
    const prad_vertex *one = farthest_from(corners, corners->items, spacing_mm);
    const prad_vertex *other = farthest_from(corners, one, spacing_mm);
    prad_vertex centre;
    for (int axis = 0; axis < 3; axis++) {
        centre.at[axis] = (one->at[axis] + other->at[axis]) / 2;
    }
    const double known = squared_gap(one, other, spacing_mm);
    const double radius =
        sqrt(squared_gap(farthest_from(corners, &centre, spacing_mm), &centre, spacing_mm));
    const double least = fmax(sqrt(known) - radius, 0) * (1 - 1e-9);
    prad_vertex *outer = NULL;
    size_t count = 0;
    PRAD_NEW_UNSET(&scratch, outer, corners->count);
    for (size_t index = 0; index < corners->count; index++) {
        outer[count] = corners->items[index];
        count += squared_gap(&outer[count], &centre, spacing_mm) >= least * least;
    }
    *diameter_mm = sqrt(farthest_pair(outer, count, spacing_mm, known));
    return PRAD_OK;
}
