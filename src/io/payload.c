#include "io/payload.h"

#include "base/number.h"
#include "codec/gzip.h"
#include "data/distance.h"
#include "io/storage_order.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum {
    LONGEST_AXIS = 1000000,
    SPARE_BYTES = 64 << 20
};

/* Direction cosines that were rounded to three decimals stay below this. */
static const double ROUNDING_SHEAR_DEGREES = 0.1;

bool prad_geometry_is_usable(const prad_affine *index_to_world) {
    const prad_grid grid = {.index_to_world = *index_to_world};
    double upright_volume = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double spacing = prad_grid_spacing_mm(&grid, axis);
        if (!(spacing >= 1e-6 && spacing <= 1e6 && fabs(index_to_world->rows[axis][3]) <= 1e9)) {
            return false;
        }
        upright_volume *= spacing;
    }
    return fabs(prad_affine_determinant(index_to_world)) > 1e-3 * upright_volume;
}

void prad_geometry_add_normal(prad_affine *index_to_world, double thickness) {
    double(*rows)[4] = index_to_world->rows;
    double normal[3];
    for (int row = 0; row < 3; row++) {
        const double *next = rows[(row + 1) % 3];
        const double *last = rows[(row + 2) % 3];
        normal[row] = next[0] * last[1] - last[0] * next[1];
    }
    for (int row = 0; row < 3; row++) {
        rows[row][2] = normal[row] * thickness / hypot(hypot(normal[0], normal[1]), normal[2]);
    }
}

void prad_geometry_corner(const prad_affine *index_to_world, const double size[3], int corner,
                          double place[3]) {
    double index[3];
    for (int axis = 0; axis < 3; axis++) {
        index[axis] = (corner >> axis & 1) * (size[axis] - 1);
    }
    prad_affine_apply(index_to_world, index, place);
}

double prad_geometry_gap_mm(const prad_grid *grid, const prad_affine *other) {
    const double size[3] = {grid->size[0], grid->size[1], grid->size[2]};
    double greatest = 0;
    for (int corner = 0; corner < 8; corner++) {
        double places[2][3];
        prad_geometry_corner(&grid->index_to_world, size, corner, places[0]);
        prad_geometry_corner(other, size, corner, places[1]);
        greatest = fmax(greatest, prad_distance(places[0], places[1]));
    }
    return greatest;
}

double prad_geometry_finest_mm(const prad_grid *grid) {
    return fmin(fmin(prad_grid_spacing_mm(grid, 0), prad_grid_spacing_mm(grid, 1)),
                prad_grid_spacing_mm(grid, 2));
}

prad_status prad_payload_set_type(prad_payload *payload, const char *const names[PRAD_FLOAT64 + 1],
                                  const char *key, const char *value, prad_error *error) {
    for (int type = 0; type <= PRAD_FLOAT64 && value != NULL; type++) {
        if (prad_header_is_one_of(value, names[type])) {
            payload->type = (prad_voxel_type)type;
            return PRAD_OK;
        }
    }
    return prad_header_refuse(key, value, "an integer or a float of 8 to 64 bits", error);
}

prad_status prad_payload_set_offset(prad_payload *payload, const char *key, const char *value,
                                    prad_error *error) {
    double count = 0;
    const double least = payload->encoding == PRAD_ENCODING_TEXT ? 0 : -1;
    if (value != NULL && !(prad_header_whole_numbers(value, 1, &count) && count >= least)) {
        return prad_header_refuse(key, value, "a count of bytes", error);
    }
    payload->ends_data = count < 0;
    payload->offset = fmax(count, 0);
    return PRAD_OK;
}

prad_status prad_payload_refuse_voxels(const char *kind, prad_error *error) {
    return PRAD_FAIL(
        error, PRAD_ERROR_INPUT,
        "its voxels are %s. Save it with one real number of 8 to 64 bits in each voxel", kind);
}

prad_status prad_payload_refuse_axes(prad_error *error) {
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "it has more than one axis beside those of space. Save it as a 3D image, or "
                     "as a series with one such axis");
}

/* How far the angle between two axes is from a right angle, at most. */
static double shear_degrees(const prad_affine *index_to_world) {
    const prad_grid grid = {.index_to_world = *index_to_world};
    double greatest_cosine = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3;
        double product = 0;
        for (int row = 0; row < 3; row++) {
            product += index_to_world->rows[row][axis] * index_to_world->rows[row][next];
        }
        const double lengths =
            prad_grid_spacing_mm(&grid, axis) * prad_grid_spacing_mm(&grid, next);
        greatest_cosine = fmax(greatest_cosine, fabs(product) / lengths);
    }
    return asin(greatest_cosine) * 180 / M_PI;
}

/* Numbers in text are read as doubles. */
static prad_voxel_type decoded_type(const prad_payload *payload) {
    return payload->encoding == PRAD_ENCODING_TEXT ? PRAD_FLOAT64 : payload->type;
}

static double claimed_bytes(const prad_payload *payload) {
    const double *size = payload->size;
    return size[0] * size[1] * size[2] * size[3] * (double)prad_voxel_size(decoded_type(payload));
}

static prad_status check_size(const prad_payload *payload, prad_error *error) {
    const double *size = payload->size;
    if (!(fmin(fmin(size[0], size[1]), fmin(size[2], size[3])) >= 1 && payload->offset >= 0)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the header is damaged: it claims %.0f × %.0f × %.0f × %.0f voxels from "
                         "byte %.15g. Export the image again",
                         size[0], size[1], size[2], size[3], payload->offset);
    }
    if (fmax(fmax(size[0], size[1]), fmax(size[2], size[3])) > LONGEST_AXIS ||
        claimed_bytes(payload) > (double)PRAD_IMAGE_BYTE_LIMIT) {
        return PRAD_FAIL(
            error, PRAD_ERROR_INPUT,
            "the header claims %.0f × %.0f × %.0f × %.0f voxels, past the limit of %zu "
            "MiB in all or %d voxels along an axis. Crop the image, or export it again "
            "if that size is wrong",
            size[0], size[1], size[2], size[3], PRAD_IMAGE_BYTE_LIMIT >> 20, LONGEST_AXIS);
    }
    return PRAD_OK;
}

prad_status prad_payload_check(prad_arena *arena, const prad_payload *payload, prad_texts *notes,
                               prad_error *error) {
    PRAD_TRY(check_size(payload, error));
    if (payload->lacking_size != NULL) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the header lacks a voxel size, so no length or volume can be measured. "
                         "Save the file with its scan's geometry, or give '%s'",
                         payload->lacking_size);
    }
    if (!prad_geometry_is_usable(&payload->index_to_world)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the header's voxel size or orientation is zero, negative or not a "
                         "number. Export the image again with its geometry");
    }
    const double shear = shear_degrees(&payload->index_to_world);
    if (shear <= ROUNDING_SHEAR_DEGREES) {
        return PRAD_OK;
    }
    return PRAD_NOTE(arena, notes,
                     "the grid is sheared by %.2g degrees. Outlines are placed with the shear, but "
                     "texture treats the axes as perpendicular",
                     shear);
}

static void skip_bytes(prad_bytes *bytes, double count) {
    const size_t skipped = (size_t)fmin(count, (double)bytes->size);
    bytes->data += skipped;
    bytes->size -= skipped;
}

static void skip_to_data(const prad_payload *payload, prad_bytes *bytes) {
    skip_bytes(bytes, (double)payload->start);
    for (size_t line = 0; (double)line < payload->skipped_lines && bytes->size > 0; line++) {
        const char *end = memchr(bytes->data, '\n', bytes->size);
        skip_bytes(bytes, end != NULL ? (double)(end + 1 - bytes->data) : INFINITY);
    }
}

static prad_status parse_text(prad_arena *arena, const prad_payload *payload, prad_bytes *bytes,
                              prad_error *error) {
    const char *separators = " ,\t\r\n\v\f";
    const size_t count = (size_t)claimed_bytes(payload) / sizeof(double);
    skip_bytes(bytes, payload->offset);
    double *values = NULL;
    PRAD_NEW_UNSET(arena, values, count < bytes->size ? count : bytes->size + 1);
    const char *text = bytes->data + strspn(bytes->data, separators);
    for (size_t index = 0; index < count; index++) {
        const size_t length = strcspn(text, separators);
        if (length == 0 || !prad_number_parse(text, length, &values[index])) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "%s value %zu of %zu. Copy or export it again",
                             length == 0 ? "the file is cut short at" : "there is no number for",
                             index + 1, count);
        }
        values[index] = payload->type == PRAD_FLOAT32 ? (float)values[index] : values[index];
        text += length + strspn(text + length, separators);
    }
    if (*text != '\0') {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "there are more than the %zu values that the header calls for. Export "
                         "the image again",
                         count);
    }
    *bytes = (prad_bytes){(char *)values, count * sizeof *values};
    return PRAD_OK;
}

static prad_status unpack(prad_arena *arena, prad_arena *as_stored, const prad_payload *payload,
                          prad_bytes *bytes, prad_error *error) {
    const double needed = payload->offset + claimed_bytes(payload);
    const size_t limit = (size_t)fmin(needed + SPARE_BYTES, (double)PRAD_IMAGE_BYTE_LIMIT);
    if (payload->encoding != PRAD_ENCODING_RAW && prad_gzip_detect(bytes)) {
        return prad_gzip_inflate(arena, limit, bytes, error);
    }
    if (payload->encoding == PRAD_ENCODING_DEFLATE) {
        return prad_zlib_inflate(arena, limit, bytes, error);
    }
    prad_arena_adopt(arena, as_stored);
    return PRAD_OK;
}

/* Leaves `bytes` at the first voxel, which is aligned. */
static prad_status find_voxels(const prad_payload *payload, char *room, prad_bytes *bytes,
                               prad_error *error) {
    const double needed = payload->offset + claimed_bytes(payload);
    const double spare = (double)bytes->size - needed;
    if (spare < 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the file is cut short: the header calls for %.15g bytes and there are "
                         "%zu. Copy or export it again",
                         needed, bytes->size);
    }
    skip_bytes(bytes, payload->ends_data ? spare : payload->offset);
    if ((uintptr_t)bytes->data % prad_voxel_size(payload->type) != 0) {
        bytes->data = memmove(room, bytes->data, (size_t)claimed_bytes(payload));
    }
    /* A header in text may have been typed by hand, and its data may end in a line break. */
    if (spare <= 2 || payload->ends_data || payload->encoding == PRAD_ENCODING_AS_FILE) {
        return PRAD_OK;
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "the data has %.0f bytes more than the header calls for, so its sizes or its "
                     "voxel type may be wrong. Correct them, or export the image again",
                     spare);
}

static prad_status decode(prad_arena *arena, prad_arena *as_stored, const prad_payload *payload,
                          prad_bytes *bytes, prad_error *error) {
    char *file_start = bytes->data;
    skip_to_data(payload, bytes);
    if (payload->encoding == PRAD_ENCODING_TEXT) {
        return parse_text(arena, payload, bytes, error);
    }
    const char *packed = bytes->data;
    PRAD_TRY(unpack(arena, as_stored, payload, bytes, error));
    PRAD_TRY(find_voxels(payload, bytes->data == packed ? file_start : bytes->data, bytes, error));
    const size_t voxel_size = prad_voxel_size(payload->type);
    if (payload->swapped) {
        prad_swap_bytes(bytes->data, (size_t)claimed_bytes(payload) / voxel_size, voxel_size);
    }
    return PRAD_OK;
}

prad_status prad_payload_read(prad_arena *arena, prad_arena *as_stored, const prad_payload *payload,
                              prad_bytes bytes, prad_volume *volume, prad_error *error) {
    PRAD_TRY(decode(arena, as_stored, payload, &bytes, error));
    const double *size = payload->size;
    *volume =
        (prad_volume){.grid = {{(int)size[0], (int)size[1], (int)size[2]}, payload->index_to_world},
                      .stated = payload->stated,
                      .placing = payload->placing,
                      .frames = (size_t)size[3],
                      .type = decoded_type(payload),
                      .voxels = bytes.data,
                      .slope = payload->slope,
                      .intercept = payload->intercept};
    memcpy(volume->stated.size, volume->grid.size, sizeof volume->grid.size);
    PRAD_TRY(prad_volume_separate_frames(arena, volume, payload->axes_after_frames));
    return prad_volume_to_lps(arena, volume);
}
