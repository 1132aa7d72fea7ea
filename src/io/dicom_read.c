/* From a path to the one series that it means. */
#include "base/file.h"
#include "io/dicom_volume.h"
#include "io/walk.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    /* A parsed header takes some tens of kilobytes. Files past this many are parsed again. */
    MOST_OPEN = 4096,
    MOST_LISTED = 20
};

typedef struct request {
    const char *path;
    const char *folder;
    bool is_file;
    long number; /* -1 for any. */
} request;

const char *prad_dicom_series_mark(const char *path) {
    const char *mark = strrchr(path, '#');
    return mark != NULL && mark[1] != '\0' && mark[1 + strspn(mark + 1, "0123456789")] == '\0'
               ? mark
               : NULL;
}

static prad_status parse_request(prad_arena *arena, const char *path, request *wanted) {
    *wanted = (request){.path = path, .folder = path, .number = -1};
    const char *mark = prad_dicom_series_mark(path);
    if (prad_folder_exists(path)) {
        return PRAD_OK;
    }
    if (prad_file_exists(path)) {
        wanted->is_file = true;
        PRAD_ASSIGN_OR_RETURN(wanted->folder, prad_path_folder(arena, path));
    } else if (mark != NULL) {
        wanted->number = strtol(mark + 1, NULL, 10);
        PRAD_ASSIGN_OR_RETURN(wanted->folder,
                              prad_arena_copy_text(arena, path, (size_t)(mark - path)));
    }
    return PRAD_OK;
}

static bool is_wanted(const request *wanted, const prad_dicom_group *group) {
    const prad_dicom_header *first = group->headers[0];
    for (size_t i = 0; i < group->count && wanted->is_file; i++) {
        if (strcmp(prad_path_name(group->headers[i]->path), prad_path_name(wanted->path)) == 0) {
            return first->is_image;
        }
    }
    return !wanted->is_file && first->is_image &&
           (wanted->number < 0 || wanted->number == first->series.number);
}

static const char *list_series(prad_arena *arena, const prad_dicom_scan *scan) {
    prad_texts entries = {0};
    for (size_t i = 0; i < scan->group_count; i++) {
        const prad_dicom_group *group = &scan->groups[i];
        const prad_dicom_series *series = &group->headers[0]->series;
        prad_text entry = {.arena = arena};
        if (series->number >= 0) {
            prad_text_add_format(&entry, "#%d ", series->number);
        }
        prad_text_add_format(&entry, "'%s' (%.16s, %zu file%s)", series->description,
                             series->modality, group->count, prad_plural(group->count));
        if (prad_texts_add(arena, &entries, prad_text_get(&entry)) != PRAD_OK) {
            break;
        }
    }
    return prad_texts_join(arena, &entries, MOST_LISTED);
}

static prad_status refuse_choice(prad_arena *arena, const request *wanted,
                                 const prad_dicom_scan *scan, size_t matches, prad_error *error) {
    if (wanted->is_file) {
        return PRAD_FAIL(
            error, PRAD_ERROR_INPUT,
            "%s: this DICOM file is no image with a place in space. Name the folder of "
            "an image series, or one of its files",
            wanted->path);
    }
    if (scan->group_count == 0) {
        return PRAD_FAIL(
            error, PRAD_ERROR_INPUT,
            "%s: this folder holds no DICOM series. Name an image file, or the folder of a series",
            wanted->path);
    }
    const char *list = list_series(arena, scan);
    PRAD_TRY(prad_arena_status(arena));
    if (matches == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: there is no such image series. The folder holds %s", wanted->path,
                         list);
    }
    /* The remedy comes first, since a long list is cut. */
    if (wanted->number >= 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: %zu series have this number. Name a subfolder, or one file of the "
                         "series. The folder holds %s",
                         wanted->path, matches, list);
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "%s: this folder holds %zu image series. Choose one as %s#NUMBER, or name one "
                     "of its files: %s",
                     wanted->path, matches, wanted->folder, list);
}

/* A damaged file could be an end slice, whose loss no spacing would show. So it stops every series
 * that it is not known to be foreign to. */
static prad_status check_problems(const request *wanted, const prad_dicom_scan *scan,
                                  const prad_dicom_group *chosen, prad_error *error) {
    for (size_t i = 0; i < scan->header_count; i++) {
        const prad_dicom_header *header = &scan->headers[i];
        if (header->problem == NULL) {
            continue;
        }
        const char *uid = header->series.uid;
        const bool is_whole_folder = !wanted->is_file && wanted->number < 0;
        if (chosen == NULL || is_whole_folder || uid[0] == '\0' ||
            strcmp(uid, chosen->headers[0]->series.uid) == 0) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT, "%s", header->problem);
        }
    }
    return PRAD_OK;
}

static prad_status note_empty_files(prad_arena *arena, const char *path, const prad_texts *files,
                                    prad_texts *notes) {
    for (size_t i = 0; i < files->count; i++) {
        struct stat facts;
        if (stat(files->items[i], &facts) == 0 && facts.st_size == 0) {
            return PRAD_NOTE(arena, notes,
                             "%s: %s is empty. If it was a slice, copy the series again", path,
                             files->items[i]);
        }
    }
    return PRAD_OK;
}

prad_status prad_dicom_read(prad_arena *arena, const char *path, prad_volume_use use,
                            prad_volume *volume, prad_texts *notes, prad_error *error) {
    PRAD_SCRATCH(scratch);
    PRAD_DICOM_SCAN(scan);
    request wanted;
    prad_texts files;
    PRAD_TRY(parse_request(&scratch, path, &wanted));
    PRAD_TRY(prad_folder_files(&scratch, wanted.folder[0] != '\0' ? wanted.folder : ".",
                               !wanted.is_file, PRAD_DICOM_FRAME_LIMIT, &files, error));
    PRAD_TRY(prad_dicom_scan_files(&scratch, &files, MOST_OPEN, &scan));
    const prad_dicom_group *chosen = NULL;
    size_t matches = 0;
    for (size_t i = 0; i < scan.group_count; i++) {
        if (is_wanted(&wanted, &scan.groups[i])) {
            chosen = &scan.groups[i];
            matches++;
        }
    }
    if (matches <= 1) {
        PRAD_TRY(check_problems(&wanted, &scan, chosen, error));
    }
    if (matches != 1) {
        return refuse_choice(&scratch, &wanted, &scan, matches, error);
    }
    PRAD_TRY(note_empty_files(arena, path, &scan.other_files, notes));
    return prad_dicom_volume(arena, path, chosen, use, volume, notes, error);
}
