/* Which axes of a NRRD file lie in space, and where. */
#include "io/nrrd.h"
#include "num/present.h"

#include <math.h>
#include <string.h>

enum {
    MOST_AXES = 16,
    MOST_COORDINATES = 4
};

typedef struct nrrd_axes {
    const prad_pairs *fields;
    size_t count;
    double sizes[MOST_AXES];
    prad_texts kinds; /* One for each axis or none, as are the directions. */
    prad_texts directions;
    size_t spatial_count;
    size_t spatial[3];
} nrrd_axes;

static const struct {
    const char *names;
    double signs[2]; /* That turn x and y to left and posterior. */
} spaces[] = {
    {"LPS|left-posterior-superior|left posterior superior|leftposteriorsuperior|LPST|"
     "left-posterior-superior-time|left posterior superior time|leftposteriorsuperiortime|",
     {1, 1}},
    {"RAS|right-anterior-superior|right anterior superior|rightanteriorsuperior|RAST|"
     "right-anterior-superior-time|right anterior superior time|rightanteriorsuperiortime|",
     {-1, -1}},
    {"LAS|left-anterior-superior|left anterior superior|leftanteriorsuperior|LAST|"
     "left-anterior-superior-time|left anterior superior time|leftanteriorsuperiortime|",
     {1, -1}},
};

/* Splits a field at blanks, keeping together what is in quotes or brackets. */
static prad_status split(prad_arena *arena, const nrrd_axes *axes, const char *key, size_t count,
                         prad_texts *words, prad_error *error) {
    const char *value = prad_pairs_find(axes->fields, key);
    *words = (prad_texts){0};
    if (value == NULL) {
        return PRAD_OK;
    }
    for (const char *next = value; *next != '\0' && words->count <= count;) {
        const char *closer = *next == '"' ? "\"" : *next == '(' ? ")" : " \t";
        next += *next == '"' || *next == '(';
        const size_t length = strcspn(next, closer);
        PRAD_TRY(prad_texts_add(arena, words, prad_arena_copy_text(arena, next, length)));
        next += length + (next[length] != '\0');
        next += strspn(next, " \t");
    }
    return words->count == count ? PRAD_OK
                                 : prad_header_refuse(key, value, "one entry for each axis", error);
}

static prad_status read_sizes(prad_arena *arena, nrrd_axes *axes, prad_error *error) {
    const char *dimension = prad_pairs_find(axes->fields, "dimension");
    const char *sizes = prad_pairs_find(axes->fields, "sizes");
    double count = 0;
    if (!prad_header_whole_numbers(dimension, 1, &count) || count < 1 || count > MOST_AXES) {
        return prad_header_refuse("dimension", dimension, "a count of 1 to 16 axes", error);
    }
    axes->count = (size_t)count;
    if (!prad_header_whole_numbers(sizes, axes->count, axes->sizes)) {
        return prad_header_refuse("sizes", sizes, "a length for each axis", error);
    }
    PRAD_TRY(split(arena, axes, "kinds", axes->count, &axes->kinds, error));
    return split(arena, axes, "space directions", axes->count, &axes->directions, error);
}

/* The first three axes that can lie in space do so. Of the rest, one may be longer than 1. */
static prad_status sort_axes(nrrd_axes *axes, prad_payload *payload, prad_error *error) {
    for (size_t axis = 0; axis < axes->count; axis++) {
        const char *kind = axes->kinds.count > 0 ? axes->kinds.items[axis] : "none";
        const bool has_direction = axes->directions.count == 0 ||
                                   !prad_header_is_one_of(axes->directions.items[axis], "none|");
        if (axes->spatial_count < 3 && has_direction &&
            prad_header_is_one_of(kind, "domain|space|none|???|")) {
            payload->size[axes->spatial_count] = axes->sizes[axis];
            axes->spatial[axes->spatial_count++] = axis;
        } else if (axes->sizes[axis] == 1) {
            continue;
        } else if (!prad_header_is_one_of(
                       kind, "domain|space|none|???|list|vector|contravariant-vector|time|")) {
            return prad_payload_refuse_voxels(prad_header_quote(kind, strlen(kind)).text, error);
        } else if (payload->size[3] != 1) {
            return prad_payload_refuse_axes(error);
        } else {
            payload->size[3] = axes->sizes[axis];
            payload->axes_after_frames = 3 - (int)axes->spatial_count;
        }
    }
    return PRAD_OK;
}

static prad_status read_unit(const prad_texts *units, size_t index, double *millimetres,
                             prad_error *error) {
    return prad_header_length_unit(index < units->count ? units->items[index] : NULL, millimetres,
                                   error);
}

/* Turns the file's coordinates into LPS millimetres. */
static prad_status convert_space(prad_arena *arena, const nrrd_axes *axes, size_t coordinates,
                                 prad_affine *affine, prad_texts *notes, prad_error *error) {
    const char *space = prad_pairs_find(axes->fields, "space");
    const double *signs = NULL;
    for (size_t index = 0; index < PRAD_COUNT_OF(spaces) && space != NULL; index++) {
        signs = prad_header_is_one_of(space, spaces[index].names) ? spaces[index].signs : signs;
    }
    prad_texts units;
    PRAD_TRY(split(arena, axes, "space units", coordinates, &units, error));
    for (size_t row = 0; row < 3; row++) {
        double scale = 1;
        PRAD_TRY(read_unit(&units, row, &scale, error));
        for (size_t column = 0; column < 4; column++) {
            affine->rows[row][column] *= signs != NULL && row < 2 ? signs[row] * scale : scale;
        }
    }
    /* ITK names no space for images of two or four axes, and means LPS. */
    if (signs != NULL || (space == NULL && coordinates != 3)) {
        return PRAD_OK;
    }
    return prad_texts_add(arena, notes,
                          "the header names no space of the patient, so its coordinates are taken "
                          "as left, posterior and superior");
}

/* Returns how many coordinates the vector has, or 0 if it is not one. */
static size_t read_column(const char *vector, prad_affine *affine, size_t column) {
    double numbers[MOST_COORDINATES];
    for (size_t count = 2; count <= MOST_COORDINATES; count++) {
        if (prad_header_numbers(vector, count, numbers)) {
            for (size_t row = 0; row < 3; row++) {
                affine->rows[row][column] = row < count ? numbers[row] : 0;
            }
            return count;
        }
    }
    return 0;
}

static prad_status place_by_directions(prad_arena *arena, const nrrd_axes *axes,
                                       prad_affine *affine, prad_texts *notes, prad_error *error) {
    size_t coordinates = 0;
    for (size_t column = 0; column < axes->spatial_count; column++) {
        const char *vector = axes->directions.items[axes->spatial[column]];
        const size_t count = read_column(vector, affine, column);
        if (count == 0 || (column > 0 && count != coordinates)) {
            return prad_header_refuse("space directions", vector, "a vector in space", error);
        }
        coordinates = count;
    }
    const char *origin = prad_pairs_find(axes->fields, "space origin");
    if (origin == NULL) {
        PRAD_TRY(prad_texts_add(arena, notes, "the header gives no origin, so 0, 0, 0 is taken"));
    } else if (read_column(origin, affine, 3) != coordinates) {
        return prad_header_refuse("space origin", origin, "a point in space", error);
    }
    return convert_space(arena, axes, coordinates, affine, notes, error);
}

/* A field with a number for each axis, which is NaN where it is not known. */
static prad_status read_optional(const nrrd_axes *axes, const char *key, double *numbers,
                                 prad_error *error) {
    const char *value = prad_pairs_find(axes->fields, key);
    prad_fill_missing(numbers, axes->count);
    return value == NULL || prad_header_numbers(value, axes->count, numbers)
               ? PRAD_OK
               : prad_header_refuse(key, value, "a number for each axis", error);
}

/* An axis's least position is the edge of its first voxel, unless its samples are nodes. */
static prad_status place_by_spacings(prad_arena *arena, const nrrd_axes *axes,
                                     prad_payload *payload, prad_texts *notes, prad_error *error) {
    prad_affine *affine = &payload->index_to_world;
    double spacings[MOST_AXES];
    double least[MOST_AXES];
    double greatest[MOST_AXES];
    prad_texts centers;
    prad_texts units;
    PRAD_TRY(read_optional(axes, "spacings", spacings, error));
    PRAD_TRY(read_optional(axes, "axis mins", least, error));
    PRAD_TRY(read_optional(axes, "axis maxs", greatest, error));
    PRAD_TRY(split(arena, axes, "centers", axes->count, &centers, error));
    PRAD_TRY(split(arena, axes, "units", axes->count, &units, error));
    for (size_t column = 0; column < axes->spatial_count; column++) {
        const size_t axis = axes->spatial[column];
        const bool is_node =
            centers.count > 0 && prad_header_is_one_of(centers.items[axis], "node|");
        double unit = 1;
        PRAD_TRY(read_unit(&units, axis, &unit, error));
        double step = isnan(spacings[axis])
                          ? (greatest[axis] - least[axis]) / (axes->sizes[axis] - is_node)
                          : spacings[axis];
        if (isnan(step) && axes->sizes[axis] > 1) {
            payload->lacking_size = "space directions";
        }
        step = isnan(step) ? 1 : step * unit;
        affine->rows[column][column] = step;
        affine->rows[column][3] =
            isnan(least[axis]) ? 0 : least[axis] * unit + (is_node ? 0 : step / 2);
    }
    return prad_header_note_unoriented(arena, notes);
}

prad_status prad_nrrd_axes_read(prad_arena *arena, const prad_pairs *fields, prad_payload *payload,
                                prad_texts *notes, prad_error *error) {
    nrrd_axes axes = {.fields = fields};
    PRAD_TRY(read_sizes(arena, &axes, error));
    payload->size[2] = payload->size[3] = 1;
    PRAD_TRY(sort_axes(&axes, payload, error));
    if (axes.spatial_count < 2) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "fewer than two of its axes lie in space. Name a file with an image");
    }
    PRAD_TRY(axes.directions.count > 0
                 ? place_by_directions(arena, &axes, &payload->index_to_world, notes, error)
                 : place_by_spacings(arena, &axes, payload, notes, error));
    if (axes.spatial_count == 2) {
        prad_geometry_add_normal(&payload->index_to_world, 1);
    }
    payload->stated = prad_stated_grid_of(&(prad_grid){.index_to_world = payload->index_to_world},
                                          (int)axes.spatial_count);
    return PRAD_OK;
}
