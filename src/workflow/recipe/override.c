#include "workflow/recipe/override.h"

#include "base/utf8.h"
#include "codec/yaml.h"

#include <string.h>

/* Every dotted key of a document, with the value that it reaches. */
typedef struct key_index {
    prad_texts keys;
    prad_value **values;
} key_index;

/* An item of a list is called by its `name` or `title`, or else by the component that it sets. */
static const char *name_of_item(prad_value **item) {
    const prad_value *name = prad_value_find(*item, "name");
    name = name != NULL ? name : prad_value_find(*item, "title");
    if (name == NULL && (*item)->kind == PRAD_VALUE_MAP && (*item)->count == 1) {
        *item = (*item)->items[0];
        return (*item)->key;
    }
    return name != NULL ? name->text : NULL;
}

static prad_status index_keys(prad_arena *arena, const char *path, prad_value *parent,
                              key_index *index) {
    for (size_t position = 0; position < parent->count; position++) {
        prad_value *item = parent->items[position];
        const char *name = parent->kind == PRAD_VALUE_MAP ? item->key : name_of_item(&item);
        if (name == NULL) {
            continue;
        }
        const char *key = NULL;
        PRAD_ASSIGN_OR_RETURN(key,
                              prad_arena_format(arena, "%s%s%s", path, *path ? "." : "", name));
        PRAD_GROW(arena, index->values, index->keys.count);
        index->values[index->keys.count] = item;
        PRAD_TRY(prad_texts_add(arena, &index->keys, key));
        PRAD_TRY(index_keys(arena, key, item, index));
    }
    return PRAD_OK;
}

/* People often give the end of a key alone, which is far from the whole key in edits. */
static const char *nearest_key(prad_arena *arena, const prad_texts *keys, const char *typed) {
    size_t parts = 1;
    for (const char *next = typed; *next != '\0'; next++) {
        parts += *next == '.';
    }
    prad_texts endings = {0};
    for (size_t index = 0; index < keys->count; index++) {
        const char *start = keys->items[index];
        const char *ending = start + strlen(start);
        for (size_t found = 0; ending > start && (ending[-1] != '.' || ++found < parts);) {
            ending--;
        }
        if (prad_texts_add(arena, &endings, ending) != PRAD_OK) {
            return "";
        }
    }
    const size_t nearest = prad_texts_find(&endings, prad_texts_nearest(&endings, typed));
    return nearest < keys->count ? keys->items[nearest] : "";
}

static prad_status change_one(prad_arena *arena, prad_value *document, const prad_value *change,
                              prad_error *error) {
    if (change->text != NULL && change->text[prad_utf8_span(change->text)] != '\0') {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE, "%s: '%s' is not UTF-8 text. Retype it",
                         change->key, change->text);
    }
    PRAD_SCRATCH(scratch);
    key_index index = {0};
    PRAD_TRY(index_keys(&scratch, "", document, &index));
    const size_t found = prad_texts_find(&index.keys, change->key);
    if (found >= index.keys.count || index.values == NULL) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "the recipe has no setting '%s'. Did you mean '%s'?", change->key,
                         nearest_key(arena, &index.keys, change->key));
    }
    prad_value *target = index.values[found];
    const char *key = target->key;
    *target = *change;
    target->key = key;
    return PRAD_OK;
}

prad_status prad_override(prad_arena *arena, const prad_component *component,
                          const prad_value *changes, void *settings, prad_error *error) {
    if (changes->count == 0) {
        return PRAD_OK;
    }
    /* The document has every default filled in, so it holds every key that can be set. */
    prad_value *document = prad_settings_write(arena, component, settings);
    PRAD_TRY(prad_arena_status(arena));
    for (size_t index = 0; index < changes->count; index++) {
        PRAD_TRY(change_one(arena, document, changes->items[index], error));
    }
    return prad_settings_read(arena, component, document, settings, error);
}

static void forget_lines(prad_value *value) {
    value->line = 0;
    for (size_t index = 0; index < value->count; index++) {
        forget_lines(value->items[index]);
    }
}

prad_status prad_override_parse(prad_arena *arena, const char *assignment, prad_value *changes,
                                prad_error *error) {
    const char *equals = strchr(assignment, '=');
    if (equals == NULL) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE, "--set %s: there is no '='. Write KEY=VALUE",
                         assignment);
    }
    const char *text = equals + 1;
    prad_value *value = prad_value_text(arena, text);
    if (*text == '[' || *text == '{') {
        const prad_status status = prad_yaml_parse(arena, text, strlen(text), &value, error);
        if (status != PRAD_OK) {
            return PRAD_FAIL_AT(error, status == PRAD_ERROR_MEMORY ? status : PRAD_ERROR_USAGE,
                                "--set %s", assignment);
        }
        forget_lines(value);
    }
    prad_value_add(arena, changes,
                   prad_arena_copy_text(arena, assignment, (size_t)(equals - assignment)), value);
    return prad_arena_status(arena);
}
