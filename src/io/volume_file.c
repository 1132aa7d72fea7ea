#include "io/volume_file.h"

#include "codec/gzip.h"
#include "io/dicom_series.h"
#include "io/metaimage.h"
#include "io/nifti.h"
#include "io/nifti_header.h"
#include "io/nrrd.h"
#include "io/remarks.h"
#include "io/series_join.h"
#include "io/sidecar.h"
#include "io/stored.h"

#include <string.h>

enum {
    /* What a format sees of a gzipped file. */
    HEADER_BYTES = 4096
};

typedef struct volume_format {
    const char *name;
    bool (*detect)(const prad_bytes *bytes);
    /* NULL for DICOM, whose files are parts of an image. */
    prad_status (*describe)(prad_arena *arena, const char *path, const prad_bytes *bytes,
                            prad_payload *payload, prad_texts *notes, prad_error *error);
} volume_format;

static bool detect_dicom(const prad_bytes *bytes) {
    return prad_dicom_detect(bytes->data, bytes->size);
}

static const volume_format formats[] = {
    {"NIfTI", prad_nifti_detect, prad_nifti_describe},
    {"NRRD", prad_nrrd_detect, prad_nrrd_describe},
    {"DICOM", detect_dicom, NULL},
    {"MetaImage", prad_metaimage_detect, prad_metaimage_describe},
};

static prad_status describe(prad_arena *arena, const char *path, prad_bytes start,
                            prad_payload *payload, bool *is_dicom, prad_texts *notes,
                            prad_error *error) {
    const bool is_gzipped = prad_gzip_detect(&start);
    PRAD_TRY(prad_gzip_inflate_start(arena, HEADER_BYTES, &start, error));
    for (const volume_format *each = formats; each < formats + PRAD_COUNT_OF(formats); each++) {
        if (!each->detect(&start)) {
            continue;
        }
        if (is_gzipped && each->detect != prad_nifti_detect) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "this is %s that was gzipped whole. Unpack it with gunzip",
                             each->name);
        }
        if (each->describe == NULL) {
            *is_dicom = true;
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "this is a DICOM file, where NIfTI, NRRD or MetaImage is needed. Make "
                             "NIfTI of it with 'prostrad convert'");
        }
        PRAD_TRY(each->describe(arena, path, &start, payload, notes, error));
        return prad_payload_check(arena, payload, notes, error);
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "the file %s. Name a NIfTI, NRRD, MetaImage or DICOM file, and for detached "
                     "data its header",
                     start.size == 0 ? "is empty" : "is not an image of a known format");
}

prad_status prad_volume_find_parts(prad_arena *arena, const char *path, prad_bytes bytes,
                                   prad_volume_parts *parts) {
    PRAD_SCRATCH(scratch);
    prad_payload payload;
    prad_texts notes = {0};
    prad_error unused;
    *parts = (prad_volume_parts){0};
    /* Only NIfTI may be gzipped, and its header is short. */
    const unsigned nifti_header_bytes = 544;
    prad_status status = prad_gzip_inflate_start(&scratch, nifti_header_bytes, &bytes, &unused);
    if (status == PRAD_OK) {
        status = describe(&scratch, path, bytes, &payload, &parts->is_dicom, &notes, &unused);
    }
    parts->is_volume = status == PRAD_OK;
    if (parts->is_volume && payload.path != NULL) {
        PRAD_ASSIGN_OR_RETURN(parts->data_path, prad_arena_format(arena, "%s", payload.path));
    }
    return status == PRAD_ERROR_MEMORY ? status : PRAD_OK;
}

/* A folder, or FOLDER#NUMBER where no file has that name. */
static prad_status names_folder(const char *path, bool *is_folder) {
    PRAD_SCRATCH(scratch);
    const char *mark = prad_dicom_series_mark(path);
    if (mark != NULL && !prad_file_exists(path)) {
        PRAD_ASSIGN_OR_RETURN(path, prad_arena_copy_text(&scratch, path, (size_t)(mark - path)));
    }
    *is_folder = prad_folder_exists(path);
    return PRAD_OK;
}

static prad_status read_voxels(prad_arena *arena, prad_arena *as_stored, const char *path,
                               const prad_payload *payload, prad_bytes bytes, prad_volume *volume,
                               prad_texts *notes, prad_error *error) {
    if (payload->path != NULL) {
        path = payload->path;
        PRAD_TRY(prad_file_read(as_stored, path, PRAD_IMAGE_BYTE_LIMIT, &bytes, error));
    }
    PRAD_TRY(prad_blame(path, prad_payload_read(arena, as_stored, payload, bytes, volume, error),
                        error));
    return prad_nrrd_frames_read(arena, &payload->pairs, volume, notes);
}

/* Fails for DICOM, and then sets `is_dicom`. */
static prad_status read_file(prad_arena *arena, const char *path, prad_volume *volume,
                             prad_pairs *pairs, bool *is_dicom, prad_texts *notes,
                             prad_error *error) {
    /* The arena gets the file's bytes only if they turn out to be an image. */
    PRAD_SCRATCH(held);
    PRAD_SCRATCH(as_stored);
    prad_bytes bytes;
    prad_payload payload;
    prad_texts remarks = {0};
    const char *file = NULL;
    PRAD_ASSIGN_OR_RETURN(file, prad_nifti_header_path(&held, path));
    PRAD_TRY(prad_file_read(&as_stored, file, PRAD_IMAGE_BYTE_LIMIT, &bytes, error));
    PRAD_TRY(
        prad_blame(file, describe(&held, file, bytes, &payload, is_dicom, &remarks, error), error));
    if (volume != NULL) {
        PRAD_TRY(read_voxels(&held, &as_stored, file, &payload, bytes, volume, &remarks, error));
    }
    PRAD_TRY(prad_remarks_note(arena, path, &remarks, notes));
    *pairs = payload.pairs;
    prad_arena_adopt(arena, &held);
    return PRAD_OK;
}

prad_status prad_volume_file_read(prad_arena *arena, const char *path, prad_volume *volume,
                                  prad_pairs *pairs, prad_texts *notes, prad_error *error) {
    bool is_dicom = false;
    return read_file(arena, path, volume, pairs, &is_dicom, notes, error);
}

static prad_status read_part(prad_arena *arena, const char *path, prad_volume_use use,
                             bool is_alone, prad_volume *volume, prad_texts *notes,
                             prad_error *error) {
    bool is_dicom = false;
    PRAD_TRY(names_folder(path, &is_dicom));
    prad_pairs pairs;
    const prad_status status =
        is_dicom ? PRAD_OK : read_file(arena, path, volume, &pairs, &is_dicom, notes, error);
    if (is_dicom) {
        return prad_dicom_read(arena, path, use, volume, notes, error);
    }
    PRAD_TRY(status);
    return prad_sidecars_read(arena, path, use, is_alone, volume, notes, error);
}

prad_status prad_volume_check_use(prad_arena *arena, const char *path, prad_volume_use use,
                                  const prad_volume *volume, prad_texts *notes, prad_error *error) {
    if (use == PRAD_USE_IMAGE && volume->frames > 1) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: this is a series of %zu volumes, where one 3D image is needed. Make "
                         "maps of it with 'prostrad fit', or save one of its volumes alone",
                         path, volume->frames);
    }
    if (use == PRAD_USE_SERIES && volume->frames == 1) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: this is one 3D image, where a series is needed. Give a 4D file with "
                         "a volume for each b-value or echo, or name all the parts of the series",
                         path);
    }
    return use == PRAD_USE_SERIES ? prad_series_check_weighting(arena, path, volume, notes, error)
                                  : PRAD_OK;
}

static prad_status read_parts(prad_arena *arena, const prad_texts *paths, prad_volume *series,
                              prad_texts *notes, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_volume *parts = NULL;
    prad_texts remarks = {0};
    double bytes = 0;
    PRAD_NEW(&scratch, parts, paths->count);
    for (size_t index = 0; index < paths->count; index++) {
        const char *path = paths->items[index];
        if (prad_texts_find(paths, path) < index) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "%s: it is named twice in one series. Name each part once", path);
        }
        PRAD_TRY(read_part(&scratch, path, PRAD_USE_SERIES, false, &parts[index], &remarks, error));
        const prad_box whole = prad_grid_box(&parts[index].grid);
        bytes += (double)(prad_box_count(&whole) * parts[index].frames *
                          prad_voxel_size(parts[index].type));
        PRAD_TRY(prad_series_check_size(path, bytes, error));
    }
    for (size_t index = 0; index < remarks.count; index++) {
        PRAD_TRY(PRAD_NOTE(arena, notes, "%s", remarks.items[index]));
    }
    return prad_series_join(arena, paths, parts, series, notes, error);
}

prad_status prad_volume_read(prad_arena *arena, const prad_texts *paths, prad_volume_use use,
                             prad_volume *volume, prad_texts *notes, prad_error *error) {
    if (paths->count == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "no image is named. Give a file or a folder");
    }
    if (paths->count == 1) {
        PRAD_TRY(read_part(arena, paths->items[0], use, true, volume, notes, error));
        PRAD_TRY(prad_volume_check_use(arena, paths->items[0], use, volume, notes, error));
    } else if (use == PRAD_USE_IMAGE) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: these are %zu paths, where one 3D image is needed. Name one of them",
                         prad_texts_join(arena, paths, 2), paths->count);
    } else {
        PRAD_TRY(read_parts(arena, paths, volume, notes, error));
    }
    for (size_t frame = volume->times_s.count; frame-- > 0;) {
        volume->times_s.items[frame] -= volume->times_s.items[0];
    }
    return PRAD_OK;
}

prad_status prad_image_read(prad_arena *arena, const char *path, prad_volume *volume,
                            prad_texts *notes, prad_error *error) {
    return prad_volume_read(arena, &(prad_texts){1, &path}, PRAD_USE_IMAGE, volume, notes, error);
}

prad_status prad_volume_write(const char *path, const prad_volume *volume, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_bytes bytes;
    PRAD_TRY(prad_nifti_encode(&scratch, volume, &bytes));
    return prad_stored_write(path, bytes.data, bytes.size, error);
}

bool prad_volume_is_ours(const char *path) {
    PRAD_SCRATCH(scratch);
    const size_t longest_header = 544;
    char start[4096];
    prad_bytes bytes = {start, prad_file_read_start(path, start, sizeof start)};
    prad_error unused;
    return prad_gzip_inflate_start(&scratch, longest_header, &bytes, &unused) == PRAD_OK &&
           prad_nifti_is_ours(&bytes);
}
