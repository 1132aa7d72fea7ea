#include "io/mask_formats.h"

#include "io/dicom_series.h"
#include "io/dicom_tags.h"
#include "io/imagej_shape.h"
#include "io/nrrd.h"
#include "io/remarks.h"
#include "io/walk.h"
#include "io/zip.h"

#include <string.h>

enum {
    START_BYTES = 256,
    MOST_NAMED = 6
};

typedef enum mask_format {
    FORMAT_OTHER,
    FORMAT_IMAGEJ,
    FORMAT_SLICER,
    FORMAT_DICOM_IMAGE,
    FORMAT_DAMAGED_DICOM,
    FORMAT_SEG,
    FORMAT_RTSTRUCT,
} mask_format;

static mask_format dicom_format(prad_arena *arena, prad_dicom_file *file) {
    const char *modality = prad_dicom_text(arena, prad_dicom_root(file), PRAD_TAG_MODALITY);
    return strcmp(modality, "SEG") == 0        ? FORMAT_SEG
           : strcmp(modality, "RTSTRUCT") == 0 ? FORMAT_RTSTRUCT
           : prad_dicom_has_pixels(file)       ? FORMAT_DICOM_IMAGE
                                               : FORMAT_OTHER;
}

/* A file that cannot be read is FORMAT_OTHER, and the reader of images will say why. DICOM is left
 * open in `*file`. */
static prad_status find_format(const char *path, mask_format *format, prad_dicom_file **file) {
    PRAD_SCRATCH(scratch);
    prad_error unused;
    char first[START_BYTES + 1] = {0};
    const prad_bytes start = {first, prad_file_read_start(path, first, START_BYTES)};
    *format = FORMAT_OTHER;
    if (prad_imagej_detect(&start) || prad_zip_detect(&start)) {
        *format = FORMAT_IMAGEJ;
    } else if (prad_nrrd_detect(&start)) {
        prad_pairs pairs = {0};
        prad_texts notes = {0};
        if (prad_volume_file_read(&scratch, path, NULL, &pairs, &notes, &unused) == PRAD_OK &&
            prad_slicer_detect(&pairs)) {
            *format = FORMAT_SLICER;
        }
    } else if (prad_dicom_detect(start.data, start.size)) {
        const prad_status status = prad_dicom_open(path, file, &unused);
        PRAD_TRY(status == PRAD_ERROR_MEMORY ? status : PRAD_OK);
        *format = status == PRAD_OK ? dicom_format(&scratch, *file) : FORMAT_DAMAGED_DICOM;
    }
    return prad_arena_status(&scratch);
}

prad_status prad_mask_of_labels(prad_arena *arena, const char *path, const prad_volume *volume,
                                prad_mask *mask, prad_error *error) {
    prad_labels *labels = NULL;
    PRAD_NEW(arena, labels, 1);
    PRAD_TRY(prad_blame(path, prad_labels_find(arena, volume, labels, error), error));
    *mask =
        (prad_mask){.grid = volume->grid, .storage = volume->storage, .placing = volume->placing};
    for (size_t index = 0; index < labels->values.count; index++) {
        const double value = labels->values.items[index];
        const prad_segment segment = {.name = "", .label = value, .labels = labels, .value = value};
        PRAD_TRY(prad_mask_add(arena, segment, mask, error));
    }
    return PRAD_OK;
}

static prad_status open_label_map(prad_arena *arena, const char *path, prad_mask *mask,
                                  prad_texts *notes, prad_error *error) {
    prad_volume *volume = NULL;
    PRAD_NEW(arena, volume, 1);
    PRAD_TRY(prad_image_read(arena, path, volume, notes, error));
    return prad_mask_of_labels(arena, path, volume, mask, error);
}

static prad_status open_slicer(prad_arena *arena, const char *path, prad_mask *mask,
                               prad_texts *notes, prad_error *error) {
    prad_volume volume;
    prad_pairs pairs = {0};
    PRAD_TRY(prad_volume_file_read(arena, path, &volume, &pairs, notes, error));
    return prad_blame(path, prad_slicer_read(arena, &volume, &pairs, mask, error), error);
}

static prad_status open_file(prad_arena *arena, const char *path, prad_mask *mask,
                             prad_texts *notes, prad_error *error) {
    PRAD_DICOM_FILE(file);
    mask_format format = FORMAT_OTHER;
    prad_texts remarks = {0};
    PRAD_TRY(find_format(path, &format, &file));
    if (format == FORMAT_DAMAGED_DICOM) {
        PRAD_TRY(prad_dicom_open(path, &file, error));
    }
    if (format == FORMAT_IMAGEJ) {
        PRAD_TRY(prad_imagej_read(arena, path, mask, &remarks, error));
    } else if (format == FORMAT_SLICER) {
        PRAD_TRY(open_slicer(arena, path, mask, notes, error));
    } else if (format == FORMAT_SEG) {
        PRAD_TRY(prad_seg_read(arena, path, file, mask, error));
    } else if (format == FORMAT_RTSTRUCT) {
        PRAD_TRY(prad_blame(
            path, prad_rtstruct_read(arena, prad_dicom_root(file), mask, &remarks, error), error));
    } else {
        return open_label_map(arena, path, mask, notes, error);
    }
    PRAD_TRY(prad_remarks_note(arena, path, &remarks, notes));
    return prad_mask_settle_names(arena, mask);
}

/* The SEG and RTSTRUCT files under a folder. With `only`, none if it also has DICOM images. */
static prad_status find_in_folder(prad_arena *arena, const char *folder, bool only,
                                  prad_texts *found, prad_error *error) {
    prad_texts files = {0};
    PRAD_TRY(prad_folder_files(arena, folder, true, PRAD_DICOM_FRAME_LIMIT, &files, error));
    for (size_t index = 0; index < files.count; index++) {
        PRAD_DICOM_FILE(file);
        mask_format format = FORMAT_OTHER;
        PRAD_TRY(find_format(files.items[index], &format, &file));
        if (format == FORMAT_DAMAGED_DICOM) {
            PRAD_TRY(prad_dicom_open(files.items[index], &file, error));
        }
        if (format == FORMAT_DICOM_IMAGE && only) {
            *found = (prad_texts){0};
            break;
        }
        if (format == FORMAT_SEG || format == FORMAT_RTSTRUCT) {
            PRAD_TRY(prad_texts_add(arena, found, files.items[index]));
        }
    }
    return PRAD_OK;
}

static prad_status enter_folder(prad_arena *arena, const char *text, prad_mask_path *path,
                                prad_error *error) {
    prad_texts found = {0};
    PRAD_TRY(find_in_folder(arena, path->file, false, &found, error));
    if (found.count > 1) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: this folder holds %zu files of outlines: %s. Name one of them",
                         path->file, found.count, prad_texts_join(arena, &found, MOST_NAMED));
    }
    /* With none, it may be a label map in DICOM images, and a '#' then picks their series. */
    *path = found.count == 1 ? (prad_mask_path){found.items[0], path->choice}
                             : (prad_mask_path){.file = text};
    return PRAD_OK;
}

prad_status prad_mask_path_read(prad_arena *arena, const char *text, prad_mask_path *path) {
    char *start = NULL;
    PRAD_ASSIGN_OR_RETURN(start, prad_arena_format(arena, "%s", text));
    *path = (prad_mask_path){.file = start};
    while (!prad_file_exists(start)) {
        char *mark = strrchr(start, '#');
        if (mark == NULL) {
            *path = (prad_mask_path){.file = text};
            break;
        }
        *mark = '\0';
        path->choice = text + (mark - start) + 1;
    }
    return PRAD_OK;
}

prad_status prad_mask_detect(const char *path, bool *is_mask) {
    PRAD_SCRATCH(scratch);
    if (prad_folder_exists(path)) {
        prad_error unused;
        prad_texts found = {0};
        *is_mask =
            find_in_folder(&scratch, path, true, &found, &unused) == PRAD_OK && found.count > 0;
        return prad_arena_status(&scratch);
    }
    PRAD_DICOM_FILE(file);
    mask_format format = FORMAT_OTHER;
    PRAD_TRY(find_format(path, &format, &file));
    *is_mask =
        format != FORMAT_OTHER && format != FORMAT_DICOM_IMAGE && format != FORMAT_DAMAGED_DICOM;
    return PRAD_OK;
}

bool prad_mask_is_named_as_shapes(const char *path) {
    return prad_path_ends_with(path, ".roi") || prad_path_ends_with(path, ".zip") ||
           strcasestr(path, ".roi#") != NULL || strcasestr(path, ".zip#") != NULL;
}

prad_status prad_mask_open(prad_arena *arena, const char *path, prad_mask *mask, prad_texts *notes,
                           prad_error *error) {
    prad_mask_path named;
    PRAD_TRY(prad_mask_path_read(arena, path, &named));
    if (prad_folder_exists(named.file)) {
        PRAD_TRY(enter_folder(arena, path, &named, error));
    }
    PRAD_TRY(open_file(arena, named.file, mask, notes, error));
    return named.choice != NULL
               ? prad_blame(named.file, prad_mask_choose(arena, named.choice, mask, error), error)
               : PRAD_OK;
}

prad_status prad_mask_list(prad_arena *arena, const char *path, prad_mask *mask,
                           prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_mask whole;
    prad_texts notes = {0};
    PRAD_TRY(prad_mask_open(&scratch, path, &whole, &notes, error));
    *mask = (prad_mask){.form = whole.form, .grid = whole.grid, .storage = whole.storage};
    for (size_t index = 0; index < whole.count; index++) {
        const prad_segment bare = {.name = whole.segments[index].name,
                                   .label = whole.segments[index].label};
        PRAD_TRY(prad_mask_add(arena, bare, mask, error));
    }
    return PRAD_OK;
}
