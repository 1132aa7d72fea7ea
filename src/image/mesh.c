#include "image/mesh.h"

#include "data/triangle.h"
#include "image/mesh_cube.h"

#include <string.h>

/* Walks through the cubes between two layers of voxels, which have a rim of zeros. */
typedef struct marcher {
    prad_arena *arena;
    prad_mesh *mesh;
    double spacing_mm[3];
    size_t width;
    size_t layer_size;
    uint8_t *flags[2];
    uint32_t *numbers[2]; /* By voxel and axis: one more than that edge's vertex, or 0. */
    prad_cube_triangles cases[PRAD_CUBE_CASES]; /* Each is worked out when first met. */
} marcher;

static prad_status find_vertex(marcher *walk, const int cube[3], prad_cube_edge edge,
                               uint32_t *vertex) {
    const int at[3] = {cube[0] + (edge.corner & 1), cube[1] + (edge.corner >> 1 & 1),
                       cube[2] + (edge.corner >> 2)};
    const size_t voxel = (size_t)at[1] * walk->width + (size_t)at[0];
    uint32_t *number = &walk->numbers[at[2] % 2][3 * voxel + edge.axis];
    prad_mesh *mesh = walk->mesh;
    if (*number == 0) {
        if (mesh->vertex_count == UINT32_MAX) {
            return PRAD_ERROR_MEMORY;
        }
        PRAD_GROW(walk->arena, mesh->vertices_mm, mesh->vertex_count);
        for (int axis = 0; axis < 3; axis++) {
            mesh->vertices_mm[mesh->vertex_count][axis] =
                (at[axis] - (axis == edge.axis ? 0.5 : 1)) * walk->spacing_mm[axis];
        }
        *number = (uint32_t)++mesh->vertex_count;
    }
    *vertex = *number - 1;
    return PRAD_OK;
}

static prad_status add_cube(marcher *walk, const int cube[3], unsigned inside) {
    prad_cube_triangles *triangles = &walk->cases[inside];
    if (triangles->count == 0) {
        *triangles = prad_cube_triangles_of(inside);
    }
    prad_mesh *mesh = walk->mesh;
    for (int index = 0; index < triangles->count; index++, mesh->triangle_count++) {
        PRAD_GROW(walk->arena, mesh->triangles, mesh->triangle_count);
        for (int vertex = 0; vertex < 3; vertex++) {
            PRAD_TRY(find_vertex(walk, cube, triangles->edges[index][vertex],
                                 &mesh->triangles[mesh->triangle_count][vertex]));
        }
    }
    return PRAD_OK;
}

static prad_status march_row(marcher *walk, int y, int z) {
    const size_t width = walk->width;
    const uint8_t *lower = walk->flags[z % 2] + (size_t)y * width;
    const uint8_t *upper = walk->flags[(z + 1) % 2] + (size_t)y * width;
    unsigned left = 0;
    for (size_t x = 1; x < width; x++) {
        const unsigned right =
            lower[x] + 4U * lower[x + width] + 16U * upper[x] + 64U * upper[x + width];
        const unsigned inside = left | right << 1;
        if (inside != 0 && inside != PRAD_CUBE_CASES - 1) {
            PRAD_TRY(add_cube(walk, (int[]){(int)x - 1, y, z}, inside));
        }
        left = right;
    }
    return PRAD_OK;
}

static void load_layer(marcher *walk, const prad_region *region, int layer) {
    const int *size = region->box.size;
    uint8_t *flags = walk->flags[layer % 2];
    memset(flags, 0, walk->layer_size);
    memset(walk->numbers[layer % 2], 0, 3 * walk->layer_size * sizeof **walk->numbers);
    for (size_t y = 0; y < (size_t)size[1] && layer <= size[2]; y++) {
        const size_t row = (size_t)(layer - 1) * (size_t)size[1] + y;
        memcpy(flags + (y + 1) * walk->width + 1, region->inside + row * (size_t)size[0],
               (size_t)size[0]);
    }
}

prad_status prad_mesh_create(prad_arena *arena, const prad_region *region, prad_mesh *mesh) {
    PRAD_SCRATCH(scratch);
    const int *size = region->box.size;
    *mesh = (prad_mesh){0};
    marcher walk = {.arena = arena, .mesh = mesh, .width = (size_t)size[0] + 2};
    walk.layer_size = walk.width * ((size_t)size[1] + 2);
    for (int axis = 0; axis < 3; axis++) {
        walk.spacing_mm[axis] = prad_grid_spacing_mm(&region->grid, axis);
    }
    for (int layer = 0; layer < 2; layer++) {
        PRAD_NEW(&scratch, walk.flags[layer], walk.layer_size);
        PRAD_NEW(&scratch, walk.numbers[layer], 3 * walk.layer_size);
    }
    for (int z = 0; z <= size[2]; z++) {
        load_layer(&walk, region, z + 1);
        for (int y = 0; y <= size[1]; y++) {
            PRAD_TRY(march_row(&walk, y, z));
        }
    }
    return PRAD_OK;
}

static void normal_of(const prad_mesh *mesh, size_t triangle, double normal[3]) {
    const uint32_t *corners = mesh->triangles[triangle];
    prad_triangle_normal(mesh->vertices_mm[corners[0]], mesh->vertices_mm[corners[1]],
                         mesh->vertices_mm[corners[2]], normal);
}

/* Length times angle, at the edge that runs from `start` to `end` in the first triangle. */
static double bend(const prad_mesh *mesh, size_t first, size_t second, uint32_t start,
                   uint32_t end) {
    double normals[2][3];
    double turn[3];
    normal_of(mesh, first, normals[0]);
    normal_of(mesh, second, normals[1]);
    prad_triangle_normal((const double[3]){0}, normals[0], normals[1], turn);
    const double *from = mesh->vertices_mm[start];
    const double *to = mesh->vertices_mm[end];
    const double along[3] = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
    const double length = prad_distance(from, to);
    return length * atan2(prad_dot(turn, along) / length, prad_dot(normals[0], normals[1]));
}

/* Side s of triangle t is 3t + s, and runs from its corner s to the next. */
static uint32_t end_of_side(const prad_mesh *mesh, size_t side) {
    return mesh->triangles[side / 3][(side + 1) % 3];
}

prad_status prad_mesh_curvature_mm(const prad_mesh *mesh, double *integral) {
    PRAD_SCRATCH(scratch);
    /* The sides so far that start at each vertex, as linked lists of their numbers plus 1. */
    size_t *latest = NULL;
    size_t *earlier = NULL;
    PRAD_NEW(&scratch, latest, mesh->vertex_count);
    PRAD_NEW_UNSET(&scratch, earlier, 3 * mesh->triangle_count);
    *integral = 0;
    for (size_t side = 0; side < 3 * mesh->triangle_count; side++) {
        const uint32_t start = mesh->triangles[side / 3][side % 3];
        const uint32_t end = end_of_side(mesh, side);
        for (size_t link = latest[end]; link > 0; link = earlier[link - 1]) {
            if (end_of_side(mesh, link - 1) == start) {
                *integral += bend(mesh, side / 3, (link - 1) / 3, start, end) / 2;
            }
        }
        earlier[side] = latest[start];
        latest[start] = side + 1;
    }
    return PRAD_OK;
}
