#include "image/surface.h"

#include "data/triangle.h"

#include <string.h>

void prad_cube_cases_fill(bool is_halved, prad_cube_cases *cases) {
    for (unsigned inside = 0; inside < PRAD_CUBE_CASES; inside++) {
        const bool is_turned = is_halved && (inside >> 6 & 1) != 0;
        prad_cube_triangles *cube = &cases->items[inside];
        *cube = prad_cube_triangles_of(is_turned ? PRAD_CUBE_CASES - 1 - inside : inside);
        for (int index = 0; is_turned && index < cube->count; index++) {
            const prad_cube_edge first = cube->edges[index][0];
            cube->edges[index][0] = cube->edges[index][1];
            cube->edges[index][1] = first;
        }
    }
}

/* The cubes of one case. */
typedef struct tally {
    int64_t count;
    int64_t positions[3];
} tally;

/* Each cube has room for a vertex on the three edges from its corner 0, kept if they are cut. */
static size_t add_cube(unsigned inside, const int cube[3], tally *tallies, prad_vertex *vertices) {
    size_t count = 0;
    tallies[inside].count++;
    for (int axis = 0; axis < 3; axis++) {
        tallies[inside].positions[axis] += cube[axis];
        vertices[count] = (prad_vertex){
            {2 * cube[0] + (axis == 0), 2 * cube[1] + (axis == 1), 2 * cube[2] + (axis == 2)}};
        count += (inside ^ inside >> (1 << axis)) & 1;
    }
    return count;
}

/* The case of each cube between the voxels and a rim of zeros. Returns how many the surface cuts.
 */
static size_t find_cases(const prad_region *region, uint8_t *restrict cases) {
    const size_t width = (size_t)region->box.size[0];
    const size_t row_length = width + 1;
    const size_t layer_length = row_length * ((size_t)region->box.size[1] + 1);
    const size_t length = layer_length * ((size_t)region->box.size[2] + 1);
    const uint8_t *inside = region->inside;
    for (size_t z = 0; z < (size_t)region->box.size[2]; z++) {
        for (size_t y = 0; y < (size_t)region->box.size[1]; y++, inside += width) {
            memcpy(cases + (z + 1) * layer_length + (y + 1) * row_length + 1, inside, width);
        }
    }
    /* The rim before a row is also the one after the row before it, and so for layers. */
    const size_t steps[3] = {1, row_length, layer_length};
    for (int axis = 0; axis < 3; axis++) {
        for (size_t cube = 0; cube < length; cube++) {
            cases[cube] |= (uint8_t)(cases[cube + steps[axis]] << (1 << axis));
        }
    }
    size_t cut = 0;
    for (size_t cube = 0; cube < length; cube++) {
        cut += (uint8_t)(cases[cube] + 1) > 1;
    }
    return cut;
}

/* The first cube from `x` on that the surface cuts, or `end` or more. It reads 8 bytes at once. */
static int next_cut(const uint8_t *row, int x, int end) {
    for (uint64_t eight = 0; x < end; x += 8) {
        memcpy(&eight, row + x, sizeof eight);
        /* A byte is 0 or 255 just when each of its bits equals the next. */
        const uint64_t uneven = (eight ^ eight >> 1) & 0x7F7F7F7F7F7F7F7FU;
        if (uneven != 0) {
            return x + __builtin_ctzll(uneven) / 8;
        }
    }
    return x;
}

static void add_case(const prad_cube_triangles *cube, const tally *cubes,
                     const double spacing_mm[3], prad_surface *surface) {
    for (int index = 0; index < cube->count; index++) {
        double corners[3][3];
        double first_corners[3];
        double normal[3];
        for (int axis = 0; axis < 3; axis++) {
            for (int corner = 0; corner < 3; corner++) {
                const prad_cube_edge edge = cube->edges[index][corner];
                corners[corner][axis] =
                    (axis == edge.axis ? 0.5 : edge.corner >> axis & 1) * spacing_mm[axis];
            }
            first_corners[axis] = (double)cubes->count * corners[0][axis] +
                                  (double)cubes->positions[axis] * spacing_mm[axis];
        }
        prad_triangle_normal(corners[0], corners[1], corners[2], normal);
        surface->area_mm2 += (double)cubes->count * sqrt(prad_dot(normal, normal)) / 2;
        surface->volume_mm3 += prad_dot(normal, first_corners) / 6;
    }
}

prad_status prad_surface_measure(prad_arena *arena, const prad_region *region,
                                 const prad_cube_cases *cases, prad_surface *surface) {
    PRAD_SCRATCH(scratch);
    const int *size = region->box.size;
    const prad_box padded = {.size = {size[0] + 1, size[1] + 1, size[2] + 2}};
    uint8_t *row = NULL;
    tally tallies[PRAD_CUBE_CASES] = {0};
    prad_vertices *vertices = &surface->vertices;
    *surface = (prad_surface){0};
    PRAD_NEW(&scratch, row, prad_box_count(&padded) + sizeof(uint64_t));
    PRAD_NEW_UNSET(arena, vertices->items, 3 * find_cases(region, row));
    size_t count = 0;
    for (int z = 0; z <= size[2]; z++) {
        for (int y = 0; y <= size[1]; y++, row += padded.size[0]) {
            for (int x = 0; (x = next_cut(row, x, padded.size[0])) < padded.size[0]; x++) {
                count += add_cube(row[x], (int[]){x, y, z}, tallies, vertices->items + count);
            }
        }
    }
    vertices->count = count;
    double spacing_mm[3];
    prad_grid_spacings_mm(&region->grid, spacing_mm);
    for (size_t inside = 0; inside < PRAD_CUBE_CASES; inside++) {
        if (tallies[inside].count > 0) {
            add_case(&cases->items[inside], &tallies[inside], spacing_mm, surface);
        }
    }
    return PRAD_OK;
}
