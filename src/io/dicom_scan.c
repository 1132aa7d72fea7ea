#include "io/dicom_scan.h"

#include "base/file.h"
#include "base/sort.h"
#include "io/dicom_privacy.h"
#include "io/dicom_tags.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    PREAMBLE_BYTES = 128
};

bool prad_dicom_detect(const char *bytes, size_t size) {
    if (size >= PREAMBLE_BYTES + 4 && memcmp(bytes + PREAMBLE_BYTES, "DICM", 4) == 0) {
        return true;
    }
    if (size < 8) {
        return false;
    }
    /* With no preamble, an early element of group 2 or 8 comes first: its type, or a short length.
     */
    const unsigned char *at = (const unsigned char *)bytes;
    const bool is_typed = at[4] >= 'A' && at[4] <= 'Z' && at[5] >= 'A' && at[5] <= 'Z';
    const bool is_little = (at[0] == 2 || at[0] == 8) && at[1] == 0 && at[2] <= 0x18 && at[3] == 0;
    const bool is_big = at[0] == 0 && at[1] == 8 && at[2] == 0 && at[3] <= 0x18;
    return (is_typed && (is_little || is_big)) ||
           (is_little && at[4] > 0 && memcmp(at + 5, "\0\0", 3) == 0);
}

/* A file that cannot be opened, or is named like DICOM, is left for the parser to complain of. */
static bool may_be_dicom(const char *path) {
    char start[PREAMBLE_BYTES + 4];
    return prad_path_ends_with(path, ".dcm") || prad_path_ends_with(path, ".ima") ||
           prad_dicom_detect(start, prad_file_read_start(path, start, sizeof start)) ||
           access(path, R_OK) != 0;
}

static const char *referenced_series(prad_arena *arena, prad_dicom_item *root) {
    prad_dicom_item *item = prad_dicom_first(root, PRAD_TAG_REFERENCED_SERIES);
    if (item == NULL) {
        item = prad_dicom_first(root, PRAD_TAG_RT_FRAMES_OF_REFERENCE);
        item = prad_dicom_first(prad_dicom_first(item, PRAD_TAG_RT_STUDIES), PRAD_TAG_RT_SERIES);
    }
    return prad_dicom_text(arena, item, PRAD_TAG_SERIES_UID);
}

static const char *shown_text(prad_arena *arena, prad_dicom_item *root, prad_dicom_tag tag) {
    return prad_dicom_without_identity(arena, root, prad_dicom_text(arena, root, tag));
}

static void read_series(prad_arena *arena, prad_dicom_item *root, prad_dicom_series *series) {
    const double number = prad_dicom_number(root, PRAD_TAG_SERIES_NUMBER);
    prad_dicom_item *timing =
        prad_dicom_first(prad_dicom_first(root, PRAD_TAG_SHARED_GROUPS), PRAD_GROUP_TIMING);
    prad_dicom_item *outlined = prad_dicom_first(root, PRAD_TAG_RT_FRAMES_OF_REFERENCE);
    *series = (prad_dicom_series){
        .number = number >= 0 && number <= INT32_MAX ? (int)number : -1,
        .uid = prad_dicom_text(arena, root, PRAD_TAG_SERIES_UID),
        .study_uid = prad_dicom_text(arena, root, PRAD_TAG_STUDY_UID),
        .frame_uid = prad_dicom_text(arena, outlined != NULL ? outlined : root,
                                     PRAD_TAG_FRAME_OF_REFERENCE_UID),
        .referenced_uid = referenced_series(arena, root),
        .patient_id = prad_dicom_text(arena, root, PRAD_TAG_PATIENT_ID),
        .modality = prad_dicom_text(arena, root, PRAD_TAG_MODALITY),
        .description = shown_text(arena, root, PRAD_TAG_SERIES_DESCRIPTION),
        .image_type = prad_dicom_text(arena, root, PRAD_TAG_IMAGE_TYPE),
        .scanning_sequence = prad_dicom_text(arena, root, PRAD_TAG_SCANNING_SEQUENCE),
        .sequence_name =
            shown_text(arena, root,
                       prad_dicom_has(root, PRAD_TAG_SEQUENCE_NAME) ? PRAD_TAG_SEQUENCE_NAME
                                                                    : PRAD_TAG_PULSE_SEQUENCE_NAME),
        .repetition_time_ms =
            prad_dicom_number(timing != NULL ? timing : root, PRAD_TAG_REPETITION_TIME),
    };
}

/* Classic, enhanced and converted MR and CT, PET, and parametric maps; or a header that ends before
 * it says. */
static bool must_have_pixels(const char *sop_class) {
    static const char prefix[] = "1.2.840.10008.5.1.4.1.1.";
    static const char *const endings[] = {"4", "4.1", "4.4", "2", "2.1", "2.2", "128", "30"};
    for (size_t i = 0; i < PRAD_COUNT_OF(endings) && prad_starts_with(sop_class, prefix); i++) {
        if (strcmp(sop_class + strlen(prefix), endings[i]) == 0) {
            return true;
        }
    }
    return sop_class[0] == '\0';
}

static prad_status read_header(prad_arena *arena, prad_dicom_header *header, bool *is_series,
                               prad_error *error) {
    PRAD_TRY(prad_dicom_open_partly(header->path, &header->file, error));
    prad_dicom_item *root = prad_dicom_root(header->file);
    if (prad_dicom_has(root, PRAD_TAG_DIRECTORY_RECORDS)) {
        return PRAD_OK;
    }
    const bool is_slice = must_have_pixels(prad_dicom_text(arena, root, PRAD_TAG_SOP_CLASS_UID));
    const bool has_pixels = prad_dicom_has_pixels(header->file);
    if (is_slice && !has_pixels) {
        prad_dicom_pixels pixels;
        return prad_dicom_describe(header->file, &pixels, error);
    }
    read_series(arena, root, &header->series);
    const char *modality = header->series.modality;
    /* Philips files its raw data and settings under the series of their images. */
    *is_series = has_pixels || strcmp(modality, "MR") != 0;
    if (has_pixels) {
        PRAD_TRY(prad_dicom_frames_read(arena, header->path, root, &header->frames));
        header->is_image = strcmp(modality, "SEG") != 0 && strcmp(modality, "RTDOSE") != 0 &&
                           (is_slice || !isnan(header->frames.items[0].position_mm[0]));
    }
    return prad_arena_status(arena);
}

/* The UID of a damaged file is whole if the element after it was reached. */
static prad_status record_problem(prad_arena *arena, prad_dicom_header *header,
                                  const prad_error *error) {
    prad_dicom_item *root = header->file != NULL ? prad_dicom_root(header->file) : NULL;
    header->series.uid = prad_dicom_has(root, PRAD_TAG_SERIES_NUMBER)
                             ? prad_dicom_text(arena, root, PRAD_TAG_SERIES_UID)
                             : "";
    header->problem = prad_arena_format(arena, "%s", error->message);
    return prad_arena_status(arena);
}

static prad_status scan_file(prad_arena *arena, const char *path, bool stays_open,
                             prad_dicom_scan *scan) {
    if (!may_be_dicom(path)) {
        return prad_texts_add(arena, &scan->other_files, path);
    }
    prad_dicom_header *header = &scan->headers[scan->header_count++];
    *header = (prad_dicom_header){.path = path};
    prad_error error;
    bool is_series = false;
    const prad_status status = read_header(arena, header, &is_series, &error);
    PRAD_TRY(status == PRAD_ERROR_INPUT ? record_problem(arena, header, &error) : status);
    if (!stays_open || !header->is_image) {
        prad_dicom_close(&header->file);
    }
    if (header->problem == NULL && !is_series) {
        scan->header_count--;
        return prad_texts_add(arena, &scan->other_files, path);
    }
    return PRAD_OK;
}

static int compare_series(const void *shared, size_t first, size_t second) {
    const prad_dicom_header *a = (const prad_dicom_header *)shared + first;
    const prad_dicom_header *b = (const prad_dicom_header *)shared + second;
    if (a->problem != NULL || b->problem != NULL) {
        return (a->problem != NULL) - (b->problem != NULL);
    }
    if (a->series.number != b->series.number) {
        return a->series.number < b->series.number ? -1 : 1;
    }
    const int order = strcmp(a->series.uid, b->series.uid);
    return order != 0 ? order : b->is_image - a->is_image;
}

static prad_status gather(prad_arena *arena, prad_dicom_scan *scan) {
    size_t *order = NULL;
    prad_dicom_header **sorted = NULL;
    PRAD_TRY(prad_sort_positions(arena, scan->header_count, compare_series, scan->headers, &order));
    PRAD_NEW(arena, sorted, scan->header_count);
    PRAD_NEW(arena, scan->groups, scan->header_count);
    for (size_t i = 0; i < scan->header_count && scan->headers[order[i]].problem == NULL; i++) {
        sorted[i] = &scan->headers[order[i]];
        if (i == 0 || compare_series(scan->headers, order[i - 1], order[i]) != 0) {
            scan->groups[scan->group_count++].headers = &sorted[i];
        }
        scan->groups[scan->group_count - 1].count++;
    }
    return PRAD_OK;
}

prad_status prad_dicom_scan_files(prad_arena *arena, const prad_texts *files, size_t most_open,
                                  prad_dicom_scan *scan) {
    PRAD_NEW(arena, scan->headers, files->count);
    for (size_t i = 0; i < files->count; i++) {
        PRAD_TRY(scan_file(arena, files->items[i], scan->header_count < most_open, scan));
    }
    return gather(arena, scan);
}

void prad_dicom_scan_close(prad_dicom_scan *scan) {
    for (size_t i = 0; i < scan->header_count; i++) {
        prad_dicom_close(&scan->headers[i].file);
    }
}

prad_status prad_dicom_group_frames(prad_arena *arena, const prad_dicom_group *group,
                                    prad_dicom_frames *frames) {
    size_t count = 0;
    for (size_t file = 0; file < group->count; file++) {
        count += group->headers[file]->frames.count;
    }
    *frames = (prad_dicom_frames){0};
    PRAD_NEW_UNSET(arena, frames->items, count);
    for (size_t file = 0; file < group->count; file++) {
        const prad_dicom_frames *own = &group->headers[file]->frames;
        for (size_t i = 0; i < own->count; i++) {
            frames->items[frames->count] = own->items[i];
            frames->items[frames->count++].file = file;
        }
    }
    return PRAD_OK;
}
