#include "workflow/pyradiomics/output.h"

#include "base/file.h"
#include "codec/python.h"
#include "io/table_file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Cases mostly have the same keys in the same order, so the search starts after the last find. */
static const prad_value *find_from(const prad_value *map, const char *key, size_t *next) {
    for (size_t tried = 0; tried < map->count; tried++) {
        const size_t place = (*next + tried) % map->count;
        if (strcmp(map->items[place]->key, key) == 0) {
            *next = place + 1;
            return map->items[place];
        }
    }
    return NULL;
}

static int by_name(const void *first, const void *second) {
    return strcmp((*(prad_value *const *)first)->key, (*(prad_value *const *)second)->key);
}

/* Those of the case with the most, so that a failed first case changes nothing, and then any
 * others by the alphabet. */
static prad_status list_columns(prad_arena *arena, const prad_value *cases, prad_value *columns) {
    const prad_value *fullest = cases->items[0];
    for (size_t row = 1; row < cases->count; row++) {
        fullest = cases->items[row]->count > fullest->count ? cases->items[row] : fullest;
    }
    for (size_t row = 0; row <= cases->count; row++) {
        const prad_value *values = row == 0 ? fullest : cases->items[row - 1];
        size_t next = 0;
        for (size_t index = 0; index < values->count; index++) {
            const char *key = values->items[index]->key;
            if (row == 0 || find_from(columns, key, &next) == NULL) {
                prad_value_add(arena, columns, key, prad_value_new(arena, PRAD_VALUE_NOTHING));
            }
        }
    }
    PRAD_TRY(prad_arena_status(arena));
    if (columns->count > fullest->count) {
        qsort((void *)(columns->items + fullest->count), columns->count - fullest->count,
              sizeof(prad_value *), by_name);
    }
    return PRAD_OK;
}

static void add_cell(prad_text *text, const prad_value *value, prad_text *spare) {
    if (value->kind == PRAD_VALUE_NUMBER) {
        prad_python_add_text(text, value);
        return;
    }
    const size_t start = spare->length;
    prad_python_add_text(spare, value);
    prad_table_add_cell(text, prad_text_get(spare) + start);
}

static prad_status add_table(const prad_value *cases, prad_text *text) {
    PRAD_SCRATCH(scratch);
    prad_value columns = {.kind = PRAD_VALUE_MAP};
    prad_text spare = {.arena = &scratch};
    PRAD_TRY(list_columns(&scratch, cases, &columns));
    for (size_t row = 0; row <= cases->count; row++) {
        size_t next = 0;
        for (size_t index = 0; index < columns.count; index++) {
            const char *key = columns.items[index]->key;
            const prad_value *value = row > 0 ? find_from(cases->items[row - 1], key, &next) : NULL;
            if (row == 0) {
                prad_table_add_cell(text, key);
            } else if (value != NULL) {
                add_cell(text, value, &spare);
            }
            prad_text_add(text, index + 1 < columns.count ? "," : "\n");
        }
    }
    return prad_arena_status(&scratch);
}

prad_status prad_cases_format(const prad_value *cases, prad_case_format format, prad_text *text) {
    if (format == PRAD_CASES_AS_JSON) {
        prad_python_add_json(text, cases);
        prad_text_add(text, "\n");
    }
    PRAD_TRY(format == PRAD_CASES_AS_CSV ? add_table(cases, text) : PRAD_OK);
    for (size_t row = 0; format == PRAD_CASES_AS_TEXT && row < cases->count; row++) {
        for (size_t index = 0; index < cases->items[row]->count; index++) {
            const prad_value *value = cases->items[row]->items[index];
            prad_text_add_format(text, "Case-%zu_%s: ", row + 1, value->key);
            prad_python_add_text(text, value);
            prad_text_add(text, "\n");
        }
    }
    return prad_arena_status(text->arena);
}

/* The names from the root down, without following links. */
static prad_status split_path(prad_arena *arena, const char *path, prad_texts *names) {
    char here[PATH_MAX];
    const bool is_rooted = *path == '/' || getcwd(here, sizeof here) == NULL;
    char *whole = NULL;
    char *rest = NULL;
    PRAD_ASSIGN_OR_RETURN(whole, prad_arena_format(arena, "%s/%s", is_rooted ? "" : here, path));
    *names = (prad_texts){0};
    PRAD_NEW(arena, names->items, strlen(whole));
    for (char *name = strtok_r(whole, "/", &rest); name != NULL;
         name = strtok_r(NULL, "/", &rest)) {
        if (strcmp(name, "..") == 0) {
            names->count -= names->count > 0;
        } else if (strcmp(name, ".") != 0) {
            names->items[names->count++] = name;
        }
    }
    return PRAD_OK;
}

const char *prad_case_path(prad_arena *arena, const char *path, prad_path_format format,
                           const char *folder) {
    if (format == PRAD_PATH_BASENAME || *path == '\0') {
        return prad_path_name(path);
    }
    PRAD_SCRATCH(scratch);
    prad_texts names;
    prad_texts base = {0};
    if (split_path(&scratch, path, &names) != PRAD_OK ||
        (format == PRAD_PATH_RELATIVE && split_path(&scratch, folder, &base) != PRAD_OK)) {
        return NULL;
    }
    size_t shared = 0;
    while (shared < base.count && shared < names.count &&
           strcmp(base.items[shared], names.items[shared]) == 0) {
        shared++;
    }
    prad_text text = {.arena = arena};
    for (size_t index = shared; index < base.count + names.count - shared; index++) {
        prad_text_add(&text, index > shared || format == PRAD_PATH_ABSOLUTE ? "/" : "");
        prad_text_add(&text, index < base.count ? ".." : names.items[index - base.count + shared]);
    }
    return prad_arena_status(arena) == PRAD_OK ? prad_text_get(&text) : NULL;
}
