#include "workflow/exam/exam.h"

#include "base/file.h"
#include "io/volume_file.h"

#include <string.h>

static prad_status resolve_path(prad_arena *arena, const char *folder, const char *text,
                                const char **path) {
    PRAD_ASSIGN_OR_RETURN(*path, prad_path_join(arena, folder, text));
    if (strchr(text, '\\') == NULL || prad_file_exists(*path)) {
        return PRAD_OK;
    }
    /* The table was typed on Windows. */
    char *slashed = NULL;
    PRAD_ASSIGN_OR_RETURN(slashed, prad_arena_format(arena, "%s", text));
    for (char *next = slashed; (next = strchr(next, '\\')) != NULL;) {
        *next = '/';
    }
    PRAD_ASSIGN_OR_RETURN(*path, prad_path_join(arena, folder, slashed));
    return PRAD_OK;
}

/* Whether it exists as it is, or less the number of a series. */
static bool is_one_path(prad_arena *arena, const char *path) {
    const char *mark = strrchr(path, '#');
    if (mark != NULL && strpbrk(mark, "|;") == NULL && !prad_file_exists(path)) {
        path = prad_arena_copy_text(arena, path, (size_t)(mark - path));
    }
    return path != NULL && prad_file_exists(path);
}

prad_status prad_paths_resolve(prad_arena *arena, const char *folder, const char *text,
                               prad_texts *paths) {
    const char *whole = NULL;
    *paths = (prad_texts){0};
    PRAD_TRY(resolve_path(arena, folder, text, &whole));
    const char *separator = strchr(text, '|') != NULL ? "|" : ";";
    const bool has_parts = strstr(text, separator) != NULL && !is_one_path(arena, whole);
    while (has_parts && *(text += strspn(text, "|; ")) != '\0') {
        size_t length = strcspn(text, separator);
        while (text[length - 1] == ' ') {
            length--;
        }
        const char *part = NULL;
        PRAD_ASSIGN_OR_RETURN(part, prad_arena_copy_text(arena, text, length));
        PRAD_TRY(resolve_path(arena, folder, part, &part));
        PRAD_TRY(prad_texts_add(arena, paths, part));
        text += length;
    }
    return paths->count > 0 ? PRAD_OK : prad_texts_add(arena, paths, whole);
}

prad_status prad_cell_paths(prad_arena *arena, const char *folder, const char *cell,
                            prad_column_kind kind, prad_texts *paths) {
    if (kind != PRAD_COLUMN_MASK) {
        return prad_paths_resolve(arena, folder, cell, paths);
    }
    const char *path = NULL;
    *paths = (prad_texts){0};
    PRAD_TRY(resolve_path(arena, folder, cell, &path));
    return prad_texts_add(arena, paths, path);
}

/* The recipe gives what a series does not say of itself. */
static void complete_series(const prad_input_recipe *input, prad_volume *series) {
    if (series->b_values.count == 0) {
        series->b_values = input->b_values;
    }
    if (series->echo_times_ms.count == 0) {
        series->echo_times_ms = input->echo_times_ms;
    }
    if (series->times_s.count == 0) {
        series->times_s = input->times_s;
    }
}

static prad_status read_file(const prad_exam *exam, const prad_texts *paths, prad_exam_file *file,
                             prad_error *error) {
    if (file->kind == PRAD_COLUMN_MASK) {
        return prad_mask_open(exam->arena, file->path, &file->mask, &file->notes, error);
    }
    const prad_volume_use use = file->kind == PRAD_COLUMN_SERIES ? PRAD_USE_SERIES : PRAD_USE_IMAGE;
    return prad_volume_read(exam->arena, paths, use, &file->volume, &file->notes, error);
}

static const prad_exam_file *find_opened(const prad_plan *plan, const char *cell,
                                         prad_column_kind kind) {
    for (size_t index = 0; index < plan->opened.count; index++) {
        const prad_opened_file *opened = &plan->opened.items[index];
        if (opened->file->kind == kind && strcmp(opened->cell, cell) == 0) {
            return opened->file;
        }
    }
    return NULL;
}

static prad_status name_file(const prad_exam *exam, const char *cell, prad_column_kind kind,
                             prad_texts *paths, const char **path) {
    PRAD_TRY(prad_cell_paths(exam->arena, exam->plan->folder, cell, kind, paths));
    *path = prad_texts_join_with(exam->arena, paths, "|");
    return prad_arena_status(exam->arena);
}

prad_status prad_exam_open(prad_exam *exam, const char *cell, prad_column_kind kind,
                           prad_exam_file **file, prad_error *error) {
    prad_texts paths = {0};
    const prad_exam_file *opened = find_opened(exam->plan, cell, kind);
    const char *path = opened != NULL ? opened->path : NULL;
    PRAD_TRY(opened == NULL ? name_file(exam, cell, kind, &paths, &path) : PRAD_OK);
    for (size_t index = 0; index < exam->file_count; index++) {
        *file = exam->files[index];
        if ((*file)->kind == kind && strcmp((*file)->path, path) == 0) {
            return PRAD_OK;
        }
    }
    PRAD_NEW(exam->arena, *file, 1);
    **file = opened != NULL ? *opened : (prad_exam_file){.path = path, .kind = kind};
    PRAD_TRY(opened == NULL ? read_file(exam, &paths, *file, error) : PRAD_OK);
    if (kind == PRAD_COLUMN_SERIES) {
        complete_series(exam->plan->input, &(*file)->volume);
    }
    PRAD_GROW(exam->arena, exam->files, exam->file_count);
    exam->files[exam->file_count++] = *file;
    return PRAD_OK;
}
