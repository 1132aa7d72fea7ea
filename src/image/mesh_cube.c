/* The cases come from a rule. On each face a line cuts off each stretch of corners that are inside.
 * The lines join into loops, and each loop is filled with a fan of triangles. This gives the same
 * surface as Lorensen and Cline's table in scikit-image. */
#include "image/mesh_cube.h"

#include "data/triangle.h"

#include <stdbool.h>

enum {
    EDGE_CODES = 24, /* 3 * corner + axis. */
    LONGEST_LOOP = 7,
    UNCUT = -1
};

static int edge_between(int corner, int other) {
    return 3 * (corner & other) + (corner ^ other) / 2;
}

/* Leads from the edge before each stretch of inside corners to the edge after it. */
static void link_face(unsigned inside, int axis, int side, int next[EDGE_CODES]) {
    const int base = side << axis;
    const int first = 1 << (axis + 2 - side) % 3;
    const int second = 1 << (axis + 1 + side) % 3;
    /* Anticlockwise as seen from outside the cube. */
    const int ring[4] = {base, base | first, base | first | second, base | second};
    for (int start = 0; start < 4; start++) {
        if (inside >> ring[start] & 1) {
            continue;
        }
        int last = start;
        while (inside >> ring[(last + 1) % 4] & 1) {
            last++;
        }
        if (last > start) {
            next[edge_between(ring[start], ring[(start + 1) % 4])] =
                edge_between(ring[last % 4], ring[(last + 1) % 4]);
        }
    }
}

static double fan_area(const int *loop, int length, int apex) {
    double points[LONGEST_LOOP][3];
    for (int index = 0; index < length; index++) {
        const int edge = loop[(apex + index) % length];
        for (int axis = 0; axis < 3; axis++) {
            points[index][axis] = axis == edge % 3 ? 0.5 : edge / 3 >> axis & 1;
        }
    }
    double area = 0;
    for (int index = 2; index < length; index++) {
        area += prad_triangle_area(points[0], points[index - 1], points[index]);
    }
    return area;
}

static bool is_alone_on_its_axis(const int *loop, int length, int position) {
    int parallel = 0;
    for (int index = 0; index < length; index++) {
        parallel += loop[index] % 3 == loop[position] % 3;
    }
    return parallel == 1;
}

/* The fan with the largest area is the one made of the fewest flat pieces. A loop of seven has a
 * mirror plane, and its fan starts on that plane so as to keep the symmetry. */
static int choose_apex(const int *loop, int length) {
    int best = 0;
    double largest = 0;
    for (int apex = 0; apex < length; apex++) {
        const double score = length == LONGEST_LOOP ? is_alone_on_its_axis(loop, length, apex)
                                                    : fan_area(loop, length, apex);
        if (score > largest + 1e-9) {
            largest = score;
            best = apex;
        }
    }
    return best;
}

static void add_fan(const int *loop, int length, prad_cube_triangles *cube) {
    const int apex = choose_apex(loop, length);
    for (int index = 2; index < length; index++, cube->count++) {
        const int positions[3] = {apex, apex + index - 1, apex + index};
        for (int vertex = 0; vertex < 3; vertex++) {
            const int edge = loop[positions[vertex] % length];
            cube->edges[cube->count][vertex] =
                (prad_cube_edge){(uint8_t)(edge / 3), (uint8_t)(edge % 3)};
        }
    }
}

prad_cube_triangles prad_cube_triangles_of(unsigned inside) {
    int next[EDGE_CODES];
    for (int edge = 0; edge < EDGE_CODES; edge++) {
        next[edge] = UNCUT;
    }
    for (int face = 0; face < 6; face++) {
        link_face(inside, face / 2, face % 2, next);
    }
    prad_cube_triangles cube = {0};
    for (int start = 0; start < EDGE_CODES; start++) {
        int loop[LONGEST_LOOP];
        int length = 0;
        for (int edge = start; next[edge] != UNCUT; length++) {
            loop[length] = edge;
            edge = next[edge];
            next[loop[length]] = UNCUT;
        }
        add_fan(loop, length, &cube);
    }
    return cube;
}
