#include "io/metaimage.h"

#include <math.h>
#include <string.h>

enum {
    MOST_AXES = 10
};

/* MET_LONG has 32 bits on every machine. */
static const char *const type_names[] = {
    [PRAD_UINT8] = "MET_UCHAR|MET_UCHAR_ARRAY|",
    [PRAD_INT8] = "MET_CHAR|MET_CHAR_ARRAY|",
    [PRAD_UINT16] = "MET_USHORT|MET_USHORT_ARRAY|",
    [PRAD_INT16] = "MET_SHORT|MET_SHORT_ARRAY|",
    [PRAD_UINT32] = "MET_UINT|MET_UINT_ARRAY|MET_ULONG|MET_ULONG_ARRAY|",
    [PRAD_INT32] = "MET_INT|MET_INT_ARRAY|MET_LONG|MET_LONG_ARRAY|",
    [PRAD_UINT64] = "MET_ULONG_LONG|MET_ULONG_LONG_ARRAY|",
    [PRAD_INT64] = "MET_LONG_LONG|MET_LONG_LONG_ARRAY|",
    [PRAD_FLOAT32] = "MET_FLOAT|MET_FLOAT_ARRAY|",
    [PRAD_FLOAT64] = "MET_DOUBLE|MET_DOUBLE_ARRAY|",
};

/* The keys that mean the same, in the order in which they prevail. */
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* There is no signature, but every header has this key among its first lines. */
bool prad_metaimage_detect(const prad_bytes *bytes) {
    return memmem(bytes->data, strnlen(bytes->data, 4096), "NDims", 5) != NULL;
}

/* The header ends with the line that names the data. Lines without a key are passed over. */
static prad_status parse(prad_arena *arena, const prad_bytes *bytes, prad_pairs *fields,
                         size_t *position, prad_error *error) {
    for (const char *key = ""; strcmp(key, "ElementDataFile") != 0;) {
        char *line = NULL;
        PRAD_TRY(prad_header_line(arena, bytes, position, &line, error));
        if (line == NULL) {
            return prad_header_refuse("ElementDataFile", NULL, "", error);
        }
        char *sign = strpbrk(line, "=:");
        if (sign != NULL) {
            *sign = '\0';
            key = prad_header_trim(line);
            PRAD_TRY(prad_pairs_add(arena, fields, key, prad_header_trim(sign + 1)));
        }
    }
    return PRAD_OK;
}

/* The first of `keys` that the header has, or NULL. */
static const char *present_key(const prad_pairs *fields, const char *const *keys) {
    while (*keys != NULL && prad_pairs_find(fields, *keys) == NULL) {
        keys++;
    }
    return *keys;
}

static bool read_flag(const prad_pairs *fields, const char *const *keys, bool otherwise) {
    const char *key = present_key(fields, keys);
    return key == NULL ? otherwise : strspn(prad_pairs_find(fields, key), "Tt1") > 0;
}

/* Leaves `numbers` as they are if the header has none of the keys. */
static prad_status read_numbers(const prad_pairs *fields, const char *const *keys, size_t count,
                                double *numbers, prad_error *error) {
    const char *key = present_key(fields, keys);
    if (key == NULL || prad_header_numbers(prad_pairs_find(fields, key), count, numbers)) {
        return PRAD_OK;
    }
    return prad_header_refuse(key, prad_pairs_find(fields, key),
                              count == 1 ? "a number" : "a number for each axis", error);
}

static prad_status read_sizes(const prad_pairs *fields, size_t *axes, prad_payload *payload,
                              prad_error *error) {
    const char *dimension = prad_pairs_find(fields, "NDims");
    double count = 0;
    if (!prad_header_whole_numbers(dimension, 1, &count) || count < 2 || count > MOST_AXES) {
        return prad_header_refuse("NDims", dimension, "a count of 2 to 10 axes", error);
    }
    *axes = (size_t)count;
    const char *lengths = prad_pairs_find(fields, "DimSize");
    double sizes[MOST_AXES] = {1, 1, 1};
    if (!prad_header_whole_numbers(lengths, *axes, sizes)) {
        return prad_header_refuse("DimSize", lengths, "a length for each axis", error);
    }
    memcpy(payload->size, sizes, 3 * sizeof *sizes);
    payload->size[3] = 1;
    const char *channels = prad_pairs_find(fields, "ElementNumberOfChannels");
    if (channels != NULL && !prad_header_whole_numbers(channels, 1, &payload->size[3])) {
        return prad_header_refuse("ElementNumberOfChannels", channels, "a count", error);
    }
    payload->axes_after_frames = payload->size[3] != 1 ? 3 : 0;
    for (size_t axis = 3; axis < *axes; axis++) {
        if (sizes[axis] != 1 && payload->size[3] != 1) {
            return prad_payload_refuse_axes(error);
        }
        payload->size[3] *= sizes[axis];
    }
    return PRAD_OK;
}

/* The matrix lists the direction of one axis after another, in LPS. */
static prad_status read_geometry(prad_arena *arena, const prad_pairs *fields, size_t axes,
                                 prad_payload *payload, prad_texts *notes, prad_error *error) {
    prad_affine *affine = &payload->index_to_world;
    double spacings[MOST_AXES] = {1, 1, 1};
    double origin[MOST_AXES] = {0};
    double matrix[MOST_AXES * MOST_AXES] = {0};
    for (size_t axis = 0; axis < axes; axis++) {
        matrix[axis * axes + axis] = 1;
    }
    const char *const *spacing_keys = KEYS("ElementSpacing", "ElementSize");
    const char *const *origin_keys = KEYS("ImagePosition", "Origin", "Offset", "Position");
    const char *const *matrix_keys = KEYS("TransformMatrix", "Rotation", "Orientation");
    double unit = 1;
    PRAD_TRY(read_numbers(fields, spacing_keys, axes, spacings, error));
    PRAD_TRY(read_numbers(fields, origin_keys, axes, origin, error));
    PRAD_TRY(read_numbers(fields, matrix_keys, axes * axes, matrix, error));
    PRAD_TRY(prad_header_length_unit(prad_pairs_find(fields, "DistanceUnits"), &unit, error));
    const size_t spatial = axes < 3 ? axes : 3;
    for (size_t row = 0; row < spatial; row++) {
        affine->rows[row][3] = origin[row] * unit;
        for (size_t axis = 0; axis < spatial; axis++) {
            affine->rows[row][axis] = matrix[axis * axes + row] * spacings[axis] * unit;
        }
    }
    if (axes == 2) {
        prad_geometry_add_normal(affine, 1);
    }
    payload->stated = prad_stated_grid_of(&(prad_grid){.index_to_world = *affine}, (int)spatial);
    for (size_t axis = 0; axis < spatial && spacings[axis] > 0; axis++) {
        payload->stated.spacing_mm[axis] = spacings[axis] * unit;
        for (size_t row = 0; row < spatial; row++) {
            payload->stated.axes.rows[row][axis] = matrix[axis * axes + row];
        }
    }
    payload->lacking_size = present_key(fields, spacing_keys) == NULL ? "ElementSpacing" : NULL;
    return present_key(fields, matrix_keys) != NULL ? PRAD_OK
                                                    : prad_header_note_unoriented(arena, notes);
}

static prad_status read_scale(prad_arena *arena, const prad_pairs *fields, prad_payload *payload,
                              prad_texts *notes, prad_error *error) {
    PRAD_TRY(
        read_numbers(fields, KEYS("ElementToIntensityFunctionSlope"), 1, &payload->slope, error));
    PRAD_TRY(read_numbers(fields, KEYS("ElementToIntensityFunctionOffset"), 1, &payload->intercept,
                          error));
    if (payload->slope == 0 || !isfinite(payload->slope) || !isfinite(payload->intercept)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the header's ElementToIntensityFunction is zero or not finite. Export "
                         "the image again");
    }
    if (payload->slope == 1 && payload->intercept == 0) {
        return PRAD_OK;
    }
    return PRAD_NOTE(arena, notes,
                     "its values are scaled by %g and shifted by %g, as the header says. Programs "
                     "built on ITK show them unscaled",
                     payload->slope, payload->intercept);
}

/* Unlike NRRD's skip, HeaderSize counts from the start of the file, and before inflating. */
static prad_status locate_data(prad_arena *arena, const char *path, const prad_pairs *fields,
                               prad_payload *payload, prad_error *error) {
    const char *name = prad_pairs_find(fields, "ElementDataFile");
    const char *skip = prad_pairs_find(fields, "HeaderSize");
    PRAD_TRY(prad_payload_set_offset(payload, "HeaderSize", skip, error));
    if (payload->ends_data && payload->encoding != PRAD_ENCODING_RAW) {
        return prad_header_refuse("HeaderSize", skip, "a count of bytes for compressed data",
                                  error);
    }
    const bool is_attached = prad_header_is_one_of(name, "LOCAL|");
    if (payload->offset > 0 || !is_attached) {
        payload->start = (size_t)fmin(payload->offset, (double)PRAD_IMAGE_BYTE_LIMIT);
        payload->offset = 0;
    }
    return is_attached ? PRAD_OK : prad_header_data_path(arena, path, name, &payload->path, error);
}

prad_status prad_metaimage_describe(prad_arena *arena, const char *path, const prad_bytes *bytes,
                                    prad_payload *payload, prad_texts *notes, prad_error *error) {
    prad_pairs fields = {0};
    *payload = (prad_payload){.slope = 1};
    PRAD_TRY(parse(arena, bytes, &fields, &payload->start, error));
    const char *object = prad_pairs_find(&fields, "ObjectType");
    if (object != NULL && !prad_header_is_one_of(object, "Image|")) {
        return prad_header_refuse("ObjectType", object, "Image", error);
    }
    payload->encoding = !read_flag(&fields, KEYS("BinaryData"), true)       ? PRAD_ENCODING_TEXT
                        : read_flag(&fields, KEYS("CompressedData"), false) ? PRAD_ENCODING_DEFLATE
                                                                            : PRAD_ENCODING_RAW;
    payload->swapped = read_flag(&fields, KEYS("BinaryDataByteOrderMSB", "ElementByteOrderMSB"),
                                 false) != PRAD_IS_BIG_ENDIAN;
    size_t axes = 0;
    PRAD_TRY(read_sizes(&fields, &axes, payload, error));
    PRAD_TRY(prad_payload_set_type(payload, type_names, "ElementType",
                                   prad_pairs_find(&fields, "ElementType"), error));
    PRAD_TRY(read_geometry(arena, &fields, axes, payload, notes, error));
    PRAD_TRY(read_scale(arena, &fields, payload, notes, error));
    return locate_data(arena, path, &fields, payload, error);
}
