#include "data/setting.h"

#include "base/number.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

typedef PRAD_LIST_OF(char) any_list;

typedef struct reader {
    prad_arena *arena;
    prad_error *error;
    const char *path; /* The dotted key of what is being read. */
    size_t line;
} reader;

static prad_status read_section(reader place, const prad_component *component,
                                const prad_value *map, void *settings);

static reader enter(reader place, const char *key, const prad_value *value) {
    const char *path =
        prad_arena_format(place.arena, "%s%s%s", place.path, *place.path ? "." : "", key);
    place.path = path != NULL ? path : key;
    place.line = value != NULL ? value->line : place.line;
    return place;
}

static prad_status refuse_here(reader place) {
    if (*place.path != '\0') {
        prad_error_prefix(place.error, "%s", place.path);
    }
    if (place.line > 0) {
        prad_error_prefix(place.error, "line %zu", place.line);
    }
    return PRAD_ERROR_USAGE;
}

#define REFUSE(place, ...)                                                                         \
    (prad_error_set((place).error, __VA_ARGS__), refuse_here(place), PRAD_ERROR_USAGE)

static bool is_absent(const prad_value *value) {
    return value == NULL || value->kind == PRAD_VALUE_NOTHING;
}

static prad_status read_text(reader place, const prad_value *value, const char **text) {
    switch (value->kind) {
    case PRAD_VALUE_TEXT:
        *text = value->text;
        return PRAD_OK;
    case PRAD_VALUE_FLAG:
        *text = value->number != 0 ? "true" : "false";
        return PRAD_OK;
    case PRAD_VALUE_NUMBER:
        *text = prad_text_of_number(place.arena, value->number);
        return prad_arena_status(place.arena);
    default:
        return REFUSE(place, "one value is needed here");
    }
}

static prad_status read_number(reader place, const prad_setting *setting, const prad_value *value,
                               double *number) {
    *number = value->number;
    if (value->kind != PRAD_VALUE_NUMBER) {
        const char *text = NULL;
        PRAD_TRY(read_text(place, value, &text));
        if (!prad_number_parse(text, strlen(text), number) || !isfinite(*number)) {
            return REFUSE(place, "'%s' is not a number. Write one like 3, 0.01 or 1e-3", text);
        }
    }
    if (setting->minimum < setting->maximum &&
        (*number < setting->minimum || *number > setting->maximum)) {
        return REFUSE(place, "%g is out of range. Give a value from %g to %g", *number,
                      setting->minimum, setting->maximum);
    }
    return PRAD_OK;
}

static prad_status read_integer(reader place, const prad_setting *setting, const prad_value *value,
                                int *integer) {
    double number = 0;
    PRAD_TRY(read_number(place, setting, value, &number));
    if (number != floor(number) || fabs(number) > INT_MAX) {
        return REFUSE(place, "%g cannot be used. Give a whole number up to %d", number, INT_MAX);
    }
    *integer = (int)number;
    return PRAD_OK;
}

static prad_status read_choice(reader place, const char *const *choices, const prad_value *value,
                               int *choice) {
    const char *text = NULL;
    PRAD_TRY(read_text(place, value, &text));
    for (*choice = 0; choices[*choice] != NULL; (*choice)++) {
        if (strcasecmp(choices[*choice], text) == 0) {
            return PRAD_OK;
        }
    }
    const prad_texts all = {(size_t)*choice, (const char **)choices};
    return REFUSE(place, "'%s' is not known. Choose from %s", text,
                  prad_texts_join(place.arena, &all, all.count));
}

static prad_status read_flag(reader place, const prad_value *value, bool *flag) {
    static const char *const spellings[] = {"false", "true", "no", "yes", "off",
                                            "on",    "0",    "1",  NULL};
    int choice = 0;
    PRAD_TRY(read_choice(place, spellings, value, &choice));
    *flag = choice % 2 == 1;
    return PRAD_OK;
}

/* One value stands for a list of one, and "a, b" for a list of two, as on the command line. */
static prad_status as_list(reader place, const prad_value *value, const prad_value **list) {
    *list = value;
    if (is_absent(value)) {
        *list = prad_value_new(place.arena, PRAD_VALUE_LIST);
    } else if (value->kind == PRAD_VALUE_MAP) {
        return REFUSE(place, "a list is needed here. Start each item with '- '");
    } else if (value->kind != PRAD_VALUE_LIST) {
        const char *text = NULL;
        prad_texts parts;
        PRAD_TRY(read_text(place, value, &text));
        PRAD_TRY(prad_texts_split(place.arena, text, &parts));
        *list = prad_value_texts(place.arena, &parts);
    }
    return prad_arena_status(place.arena);
}

/* An item is a component's name, or a map from that name to its settings. */
static prad_status read_instance(reader place, const prad_component *const *registry,
                                 const prad_value *item, prad_instance *instance) {
    const prad_value *map =
        item->kind == PRAD_VALUE_MAP && item->count == 1 ? item->items[0] : NULL;
    const char *name = map != NULL ? map->key : item->text;
    if (name == NULL) {
        return REFUSE(place, "an item is one name, with its settings indented under it");
    }
    prad_texts names = {0};
    for (; *registry != NULL; registry++) {
        if (strcmp((*registry)->name, name) == 0) {
            instance->component = *registry;
            PRAD_ASSIGN_OR_RETURN(instance->settings,
                                  prad_arena_zeroed(place.arena, 1, (*registry)->size));
            return read_section(enter(place, name, item), *registry, map, instance->settings);
        }
        PRAD_TRY(prad_texts_add(place.arena, &names, (*registry)->name));
    }
    return REFUSE(place, "'%s' is not known. Did you mean '%s'? The choices are %s", name,
                  prad_texts_nearest(&names, name),
                  prad_texts_join(place.arena, &names, names.count));
}

static prad_status read_item(reader place, const prad_setting *setting, const prad_value *item,
                             void *field) {
    const prad_value *name = prad_value_find(item, "name");
    place.line = item->line > 0 ? item->line : place.line;
    switch (setting->type) {
    case PRAD_SETTING_INTEGERS:
        return read_integer(place, setting, item, field);
    case PRAD_SETTING_NUMBERS:
        return read_number(place, setting, item, field);
    case PRAD_SETTING_TEXTS:
        return read_text(place, item, field);
    case PRAD_SETTING_SECTIONS:
        return read_section(name != NULL && name->text != NULL ? enter(place, name->text, item)
                                                               : place,
                            setting->section, item, field);
    default:
        return read_instance(place, setting->registry, item, field);
    }
}

static prad_status read_list(reader place, const prad_setting *setting, const prad_value *value,
                             void *field) {
    const prad_value *list = NULL;
    PRAD_TRY(as_list(place, value, &list));
    if (list->count < setting->fewest) {
        return REFUSE(place, "the list has %zu items. Give at least %zu", list->count,
                      setting->fewest);
    }
    const size_t size = prad_setting_item_size(setting);
    any_list read = {.count = list->count};
    PRAD_ASSIGN_OR_RETURN(read.items, prad_arena_zeroed(place.arena, list->count, size));
    for (size_t index = 0; index < list->count; index++) {
        PRAD_TRY(read_item(place, setting, list->items[index], read.items + index * size));
    }
    memcpy(field, &read, sizeof read);
    return PRAD_OK;
}

static prad_status read_document(reader place, const prad_value *value, const prad_value **field) {
    if (!is_absent(value) && value->kind != PRAD_VALUE_MAP) {
        return REFUSE(place, "'key: value' lines are needed here");
    }
    PRAD_ASSIGN_OR_RETURN(*field,
                          is_absent(value) ? prad_value_new(place.arena, PRAD_VALUE_MAP) : value);
    return PRAD_OK;
}

static prad_status read_setting(reader place, const prad_setting *setting, const prad_value *value,
                                void *field) {
    const prad_value fallback = {.kind = PRAD_VALUE_TEXT, .text = setting->fallback};
    if (is_absent(value) && setting->type <= PRAD_SETTING_TEXTS) {
        if (setting->fallback == NULL) {
            return REFUSE(place, "this is missing and has no default. Add it");
        }
        value = &fallback;
    }
    switch (setting->type) {
    case PRAD_SETTING_FLAG:
        return read_flag(place, value, field);
    case PRAD_SETTING_INTEGER:
        return read_integer(place, setting, value, field);
    case PRAD_SETTING_NUMBER:
        return read_number(place, setting, value, field);
    case PRAD_SETTING_TEXT:
        return read_text(place, value, field);
    case PRAD_SETTING_CHOICE:
        return read_choice(place, setting->choices, value, field);
    case PRAD_SETTING_SECTION:
        return read_section(place, setting->section, value, field);
    case PRAD_SETTING_DOCUMENT:
        return read_document(place, value, field);
    default:
        return read_list(place, setting, value, field);
    }
}

static prad_status refuse_unknown_keys(reader place, const prad_component *component,
                                       const prad_value *map) {
    prad_texts names = {0};
    for (const prad_setting *setting = component->settings; setting && setting->name; setting++) {
        PRAD_TRY(prad_texts_add(place.arena, &names, setting->name));
    }
    for (size_t index = 0; index < map->count; index++) {
        const prad_value *item = map->items[index];
        if (names.count == 0) {
            return REFUSE(enter(place, item->key, item), "%s has no settings. Remove this one",
                          component->name);
        }
        if (!prad_texts_has(&names, item->key)) {
            return REFUSE(enter(place, item->key, item), "no such setting. Did you mean '%s'?",
                          prad_texts_nearest(&names, item->key));
        }
    }
    return PRAD_OK;
}

static prad_status read_section(reader place, const prad_component *component,
                                const prad_value *map, void *settings) {
    PRAD_TRY(read_document(place, map, &map));
    PRAD_TRY(refuse_unknown_keys(place, component, map));
    for (const prad_setting *setting = component->settings; setting && setting->name; setting++) {
        const prad_value *value = prad_value_find(map, setting->name);
        PRAD_TRY(read_setting(enter(place, setting->name, value), setting, value,
                              (char *)settings + setting->offset));
    }
    const prad_status status =
        component->check != NULL ? component->check(settings, place.error) : PRAD_OK;
    return status == PRAD_OK || status == PRAD_ERROR_MEMORY ? status : refuse_here(place);
}

prad_status prad_settings_read(prad_arena *arena, const prad_component *component,
                               const prad_value *map, void *settings, prad_error *error) {
    /* The struct may have fields that are not settings. */
    memset(settings, 0, component->size);
    return read_section((reader){.arena = arena, .error = error, .path = ""}, component, map,
                        settings);
}

size_t prad_setting_item_size(const prad_setting *setting) {
    switch (setting->type) {
    case PRAD_SETTING_INTEGERS:
        return sizeof(int);
    case PRAD_SETTING_NUMBERS:
        return sizeof(double);
    case PRAD_SETTING_TEXTS:
        return sizeof(const char *);
    case PRAD_SETTING_SECTIONS:
        return setting->section->size;
    default:
        return sizeof(prad_instance);
    }
}
