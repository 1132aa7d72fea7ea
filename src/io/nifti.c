#include "io/nifti.h"

#include "io/nifti_header.h"
#include "io/storage_order.h"

#include <math.h>
#include <stdint.h>

static const int datatype_codes[] = {
    [PRAD_UINT8] = 2,    [PRAD_INT8] = 256,   [PRAD_UINT16] = 512,  [PRAD_INT16] = 4,
    [PRAD_UINT32] = 768, [PRAD_INT32] = 8,    [PRAD_UINT64] = 1280, [PRAD_INT64] = 1024,
    [PRAD_FLOAT32] = 16, [PRAD_FLOAT64] = 64,
};

static const struct {
    int code;
    const char *name;
} refused_datatypes[] = {
    {1, "single bits"},       {32, "complex numbers"},   {128, "RGB colours"},
    {1536, "128-bit floats"}, {1792, "complex numbers"}, {2048, "complex numbers"},
    {2304, "RGBA colours"},
};

bool prad_nifti_detect(const prad_bytes *bytes) {
    bool swapped = false;
    return prad_nifti_version(bytes, &swapped) != 0;
}

/* The other half of a pair. Either may be gzipped; one that is stored alike comes first. */
static const char *partner_path(prad_arena *arena, const char *path, const char *lower_case,
                                const char *upper_case) {
    const bool gzipped = prad_path_ends_with(path, ".gz");
    const char *stem = prad_path_with_ending(arena, path, "");
    const char *first = NULL;
    for (int choice = 0; choice < 4 && stem != NULL; choice++) {
        const char *candidate =
            prad_arena_format(arena, "%s%s%s", stem, choice < 2 ? lower_case : upper_case,
                              gzipped == (choice % 2 == 0) ? ".gz" : "");
        if (candidate == NULL || prad_file_exists(candidate)) {
            return candidate;
        }
        first = first != NULL ? first : candidate;
    }
    return first;
}

const char *prad_nifti_header_path(prad_arena *arena, const char *path) {
    if (!prad_path_ends_with(path, ".img") && !prad_path_ends_with(path, ".img.gz")) {
        return path;
    }
    const char *header = partner_path(arena, path, ".hdr", ".HDR");
    return header == NULL || prad_file_exists(header) ? header : path;
}

static prad_status read_type(double code, prad_voxel_type *type, prad_error *error) {
    for (size_t index = 0; index < PRAD_COUNT_OF(datatype_codes); index++) {
        if (datatype_codes[index] == code) {
            *type = (prad_voxel_type)index;
            return PRAD_OK;
        }
    }
    for (size_t index = 0; index < PRAD_COUNT_OF(refused_datatypes); index++) {
        if (refused_datatypes[index].code == code) {
            return prad_payload_refuse_voxels(refused_datatypes[index].name, error);
        }
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "the header is damaged: %.0f is not a NIfTI data type. Export the image again",
                     code);
}

/* Gives the length 1 to the axes that the header does not count, whatever it holds for them. */
static prad_status settle_axes(double dim[8], prad_error *error) {
    if (dim[0] < 1 || dim[0] > 7) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the header is damaged: it claims %.0f axes. Export the image again",
                         dim[0]);
    }
    for (int axis = (int)dim[0] + 1; axis < 8; axis++) {
        dim[axis] = 1;
    }
    if (dim[5] != 1 || dim[6] != 1 || dim[7] != 1) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "this is a vector image, with %.15g values in each voxel. Save one of "
                         "them as a 3D image, or all as a series along the fourth axis",
                         dim[5] * dim[6] * dim[7]);
    }
    return PRAD_OK;
}

prad_status prad_nifti_describe(prad_arena *arena, const char *path, const prad_bytes *bytes,
                                prad_payload *payload, prad_texts *notes, prad_error *error) {
    prad_nifti_header header;
    PRAD_TRY(prad_nifti_header_parse(bytes, &header, error));
    PRAD_TRY(settle_axes(header.dim, error));
    /* A slope of 0 means no scaling, and the reference library reads NaN as 0. */
    const bool scaled = header.scl_slope != 0 && !isnan(header.scl_slope);
    *payload =
        (prad_payload){.size = {header.dim[1], header.dim[2], header.dim[3], header.dim[4]},
                       .swapped = header.swapped,
                       .slope = scaled ? header.scl_slope : 1,
                       .intercept = scaled && !isnan(header.scl_inter) ? header.scl_inter : 0,
                       .offset = trunc(header.vox_offset)};
    const double least_offset = (double)prad_nifti_least_offset(header.version);
    if (header.is_pair) {
        PRAD_ASSIGN_OR_RETURN(payload->path, partner_path(arena, path, ".img", ".IMG"));
    } else if (payload->offset < least_offset) {
        payload->offset = least_offset;
    }
    PRAD_TRY(read_type(header.datatype, &payload->type, error));
    PRAD_TRY(prad_nifti_geometry_read(arena, &header, &payload->index_to_world, &payload->placing,
                                      notes));
    payload->stated = prad_nifti_geometry_stated(&header, &payload->index_to_world);
    return PRAD_OK;
}

static int version_for(const prad_volume *volume) {
    const int *size = volume->grid.size;
    const bool fits = size[0] <= INT16_MAX && size[1] <= INT16_MAX && size[2] <= INT16_MAX &&
                      volume->frames <= INT16_MAX;
    return fits ? 1 : 2;
}

prad_status prad_nifti_encode(prad_arena *arena, const prad_volume *volume, prad_bytes *bytes) {
    const int version = version_for(volume);
    const size_t offset = prad_nifti_least_offset(version);
    const size_t voxel_size = prad_voxel_size(volume->type);
    const prad_box whole = prad_grid_box(&volume->grid);
    bytes->size = offset + prad_box_count(&whole) * volume->frames * voxel_size;
    PRAD_NEW_UNSET(arena, bytes->data, bytes->size + 1);
    bytes->data[bytes->size] = '\0';
    const prad_grid stored = prad_volume_to_storage(volume, bytes->data + offset);
    prad_nifti_header header = {.version = version,
                                .dim = {volume->frames > 1 ? 4 : 3, stored.size[0], stored.size[1],
                                        stored.size[2], (double)volume->frames, 1, 1, 1},
                                .datatype = datatype_codes[volume->type],
                                .bitpix = 8 * (double)voxel_size,
                                .pixdim = {1, 1, 1, 1, 1, 1, 1, 1},
                                .vox_offset = (double)offset,
                                .scl_slope = volume->slope,
                                .scl_inter = volume->intercept};
    prad_nifti_geometry_write(&stored, &header);
    prad_nifti_header_format(&header, bytes->data);
    return PRAD_OK;
}
