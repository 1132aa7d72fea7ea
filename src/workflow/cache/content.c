#include "workflow/cache/content.h"

#include "base/digest.h"
#include "io/dicom_file.h"
#include "io/nifti.h"
#include "io/payload.h"
#include "io/volume_file.h"
#include "io/walk.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef enum path_reach {
    ONE_FILE = 'f',
    FLAT_FOLDER = 'd',
    WHOLE_TREE = 't',
} path_reach;

typedef struct prad_digested_path {
    struct prad_digested_path *earlier;
    const char *path;
    path_reach reach;
    uint64_t stamp;
    bool is_read;
    bool is_absent;
    prad_cache_key digest;
    prad_volume_parts parts;
} digested;

typedef struct reading {
    prad_arena *arena;
    prad_exam *exam;
    prad_record digests;
    prad_text watched;
    prad_row_content *content;
    bool may_have_shapes;
} reading;

typedef struct listing {
    prad_texts files;
    uint64_t stamp;
    bool is_readable;
    bool is_absent;
} listing;

/* What no reader would accept is not read either. */
static prad_status list_files(prad_arena *arena, const char *path, path_reach reach,
                              listing *found) {
    prad_error unused;
    *found = (listing){0};
    const prad_status status =
        reach == ONE_FILE ? prad_texts_add(arena, &found->files, path)
                          : prad_folder_files(arena, path, reach == WHOLE_TREE,
                                              PRAD_DICOM_FRAME_LIMIT, &found->files, &unused);
    PRAD_TRY(status == PRAD_ERROR_MEMORY ? status : PRAD_OK);
    found->is_readable = status == PRAD_OK;
    size_t size = 0;
    for (size_t index = 0; found->is_readable && index < found->files.count; index++) {
        struct stat facts = {0};
        found->is_absent = stat(found->files.items[index], &facts) != 0 && errno == ENOENT;
        const int64_t marks[] = {(int64_t)facts.st_ino, facts.st_size,
                                 facts.st_ctim.tv_sec,  facts.st_ctim.tv_nsec,
                                 facts.st_mtim.tv_sec,  facts.st_mtim.tv_nsec};
        found->stamp += prad_digest(marks, sizeof marks);
        size += (size_t)facts.st_size;
        found->is_readable = S_ISREG(facts.st_mode) && size <= 2 * PRAD_IMAGE_BYTE_LIMIT;
    }
    return PRAD_OK;
}

static prad_status digest_file(prad_arena *arena, const char *path, digested *item) {
    PRAD_SCRATCH(scratch);
    prad_bytes bytes;
    prad_error unused;
    const prad_status status =
        prad_file_read(&scratch, path, PRAD_IMAGE_BYTE_LIMIT, &bytes, &unused);
    item->is_read = status == PRAD_OK;
    if (!item->is_read) {
        return status == PRAD_ERROR_MEMORY ? status : PRAD_OK;
    }
    PRAD_TRY(prad_sha256_of(bytes.data, bytes.size, &item->digest));
    return item->reach == ONE_FILE ? prad_volume_find_parts(arena, path, bytes, &item->parts)
                                   : PRAD_OK;
}

/* Names count too, since notes give them. */
static prad_status digest_files(prad_arena *arena, digested *item) {
    PRAD_SCRATCH(scratch);
    listing found;
    prad_record all = {.bytes.arena = &scratch};
    PRAD_TRY(list_files(&scratch, item->path, item->reach, &found));
    item->stamp = found.stamp;
    item->is_absent = found.is_absent && item->reach == ONE_FILE;
    item->is_read = found.is_readable;
    for (size_t index = 0; item->is_read && index < found.files.count; index++) {
        const char *file = found.files.items[index];
        const size_t length = strcmp(item->path, ".") == 0 ? 0 : strlen(item->path);
        PRAD_TRY(digest_file(arena, file, item));
        prad_record_add_text(&all, file + length);
        PRAD_RECORD_ADD(&all, item->digest);
    }
    return prad_cache_key_of("files", &all.bytes, &item->digest);
}

/* `path` may be the NULL of a failed allocation. */
static prad_status add_path(reading *work, const char *path, path_reach reach, bool may_be_absent,
                            const digested **added) {
    prad_exam *exam = work->exam;
    digested *item = exam->digested;
    PRAD_ASSIGN_OR_RETURN(path, path);
    while (item != NULL && (item->reach != reach || strcmp(item->path, path) != 0)) {
        item = item->earlier;
    }
    if (item == NULL) {
        PRAD_NEW(exam->arena, item, 1);
        *item = (digested){.earlier = exam->digested, .reach = reach};
        PRAD_ASSIGN_OR_RETURN(item->path, prad_arena_copy_text(exam->arena, path, strlen(path)));
        PRAD_TRY(digest_files(exam->arena, item));
        exam->digested = item;
    }
    work->content->is_sure &= item->is_read || (item->is_absent && may_be_absent);
    PRAD_RECORD_ADD(&work->digests, item->digest);
    if (item->is_read) {
        work->content->stamp += item->stamp;
        prad_text_add_format(&work->watched, "%c%s%c", reach, path, '\0');
    }
    *added = item;
    return PRAD_OK;
}

/* A folder, or a file with all that is read beside it. Either may be followed by #CHOICE. */
static prad_status add_named(reading *work, const char *text, bool is_mask) {
    prad_arena *arena = work->arena;
    prad_mask_path named;
    const digested *item = NULL;
    PRAD_TRY(prad_mask_path_read(arena, text, &named));
    const char *path = named.file;
    if (prad_folder_exists(path)) {
        return add_path(work, path, WHOLE_TREE, false, &item);
    }
    PRAD_TRY(add_path(work, prad_nifti_header_path(arena, path), ONE_FILE, false, &item));
    const prad_volume_parts parts = item->parts;
    work->may_have_shapes |= is_mask && !parts.is_volume && !parts.is_dicom;
    if (parts.is_dicom) {
        bool holds_outlines = false;
        PRAD_TRY(is_mask ? prad_mask_detect(path, &holds_outlines) : PRAD_OK);
        return holds_outlines
                   ? PRAD_OK
                   : add_path(work, prad_path_folder(arena, path), FLAT_FOLDER, false, &item);
    }
    PRAD_TRY(parts.data_path != NULL ? add_path(work, parts.data_path, ONE_FILE, false, &item)
                                     : PRAD_OK);
    PRAD_TRY(add_path(work, prad_path_with_ending(arena, path, ".bval"), ONE_FILE, true, &item));
    return add_path(work, prad_path_with_ending(arena, path, ".json"), ONE_FILE, true, &item);
}

static prad_status add_cell(reading *work, const prad_plan *plan, const prad_column *column,
                            size_t row) {
    const char *cell = prad_cell_if_given(column, row);
    if (*cell == '\0') {
        return PRAD_OK;
    }
    const prad_column_kind kind = plan->cohort->roles[column - plan->cohort->table.columns].kind;
    prad_texts paths;
    prad_record_add_text(&work->digests, column->name);
    prad_record_add_text(&work->digests, cell);
    PRAD_TRY(prad_cell_paths(work->arena, plan->folder, cell, kind, &paths));
    for (size_t index = 0; index < paths.count; index++) {
        PRAD_TRY(add_named(work, paths.items[index], kind == PRAD_COLUMN_MASK));
    }
    return PRAD_OK;
}

typedef PRAD_LIST_OF(const prad_column *) columns;

/* Each image's column and those of its masks, with NULL for a mask that it lacks. */
static prad_status list_columns(prad_arena *arena, const prad_plan *plan, size_t row,
                                columns *used) {
    const size_t images = plan->extraction.images.count;
    *used = (columns){0};
    PRAD_NEW(arena, used->items, (images + 1) * (1 + PRAD_MASK_KINDS));
    for (size_t index = 0; index < images + (plan->anatomy != NULL); index++) {
        const prad_source *source = index < images ? &plan->sources[index] : plan->anatomy;
        used->items[used->count++] = source->role->column;
        for (prad_mask_kind kind = 0; kind < PRAD_MASK_KINDS; kind++) {
            used->items[used->count++] = prad_plan_mask_column(plan, source, kind, row);
        }
    }
    return PRAD_OK;
}

/* The folders of the absolute paths in a cell, whichever way it is split. */
static prad_status hide_folders(prad_record *record, const char *cell) {
    for (; *(cell += strspn(cell, "|; ")) != '\0'; cell += strcspn(cell, "|;")) {
        const char *end = *cell == '/' ? memrchr(cell, '/', strcspn(cell, "|;")) : NULL;
        if (end != NULL && end > cell) {
            prad_arena *arena = record->bytes.arena;
            PRAD_TRY(prad_texts_add(arena, &record->folders,
                                    prad_arena_copy_text(arena, cell, (size_t)(end - cell))));
        }
    }
    return PRAD_OK;
}

prad_status prad_row_add_cells(prad_record *record, const prad_plan *plan, size_t row) {
    const prad_cohort *cohort = plan->cohort;
    const prad_column *facts[] = {cohort->patient,
                                  cohort->exam,
                                  cohort->lesion,
                                  cohort->scan,
                                  cohort->mask_label,
                                  plan->point[0],
                                  plan->point[1],
                                  plan->point[2],
                                  prad_cohort_column(cohort, "zone"),
                                  prad_cohort_column(cohort, "endorectal")};
    for (size_t index = 0; index < PRAD_COUNT_OF(facts); index++) {
        prad_record_add_text(record, facts[index] != NULL ? facts[index]->texts[row] : NULL);
    }
    for (prad_mask_kind kind = 0; kind < PRAD_MASK_KINDS; kind++) {
        prad_record_add_text(record, plan->masks[kind] != NULL ? plan->masks[kind]->name : NULL);
    }
    columns used;
    PRAD_TRY(list_columns(record->bytes.arena, plan, row, &used));
    for (size_t index = 0; index < used.count; index++) {
        const prad_column *column = used.items[index];
        prad_record_add_text(
            record, column != NULL ? cohort->roles[column - cohort->table.columns].name : NULL);
        prad_record_add_text(record, prad_cell(column, row));
        PRAD_TRY(hide_folders(record, prad_cell(column, row)));
    }
    /* Notes leave the table's folder out of an absolute path. */
    prad_record_add_text(record, record->folders.count > 0 ? plan->folder : NULL);
    return PRAD_OK;
}

prad_status prad_row_content_read(prad_arena *arena, prad_exam *exam, const prad_plan *plan,
                                  size_t row, prad_row_content *content) {
    const prad_cohort *cohort = plan->cohort;
    PRAD_SCRATCH(scratch);
    *content = (prad_row_content){.is_sure = true};
    reading work = {&scratch, exam, .digests.bytes.arena = &scratch, .watched.arena = &scratch,
                    .content = content};
    columns used;
    PRAD_TRY(list_columns(&scratch, plan, row, &used));
    for (size_t index = 0; index < used.count; index++) {
        bool is_new = used.items[index] != NULL;
        for (size_t earlier = 0; earlier < index; earlier++) {
            is_new &= used.items[earlier] != used.items[index];
        }
        PRAD_TRY(is_new ? add_cell(&work, plan, used.items[index], row) : PRAD_OK);
    }
    /* ImageJ shapes take their grid from images that the plan need not use. */
    for (size_t index = 0; work.may_have_shapes && index < cohort->table.column_count; index++) {
        const prad_role *role = &cohort->roles[index];
        if (role->kind == PRAD_COLUMN_IMAGE || role->kind == PRAD_COLUMN_SERIES) {
            PRAD_TRY(add_cell(&work, plan, role->column, row));
        }
    }
    content->watched.size = work.watched.length;
    PRAD_NEW(arena, content->watched.data, work.watched.length + 1);
    memcpy(content->watched.data, prad_text_get(&work.watched), work.watched.length);
    return prad_cache_key_of("content", &work.digests.bytes, &content->digest);
}

prad_status prad_row_content_stands(const prad_row_content *content, bool *stands) {
    const char *end = content->watched.data + content->watched.size;
    uint64_t stamp = 0;
    for (const char *next = content->watched.data; next < end; next += strlen(next) + 1) {
        PRAD_SCRATCH(scratch);
        listing found;
        PRAD_TRY(list_files(&scratch, next + 1, (path_reach)*next, &found));
        stamp += found.stamp;
    }
    *stands = content->is_sure && stamp == content->stamp;
    return PRAD_OK;
}
