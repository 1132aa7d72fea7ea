#include "codec/json.h"

#include <jansson.h>
#include <math.h>
#include <setjmp.h>
#include <string.h>

/* Jansson goes on after some failed allocations, and then drops characters or overruns a buffer. So
 * while we call it, it allocates from an arena, and a failure jumps out of it. */
typedef struct json_call {
    prad_arena arena;
    jmp_buf exhausted;
} json_call;

static _Thread_local json_call *current_call;
/* Jansson's allocator belongs to the process, whose other users keep theirs. */
static json_malloc_t host_allocate;
static json_free_t host_release;

static void *allocate(size_t size) {
    if (current_call == NULL) {
        return host_allocate(size);
    }
    void *block = prad_arena_unset(&current_call->arena, size, 1);
    if (block == NULL) {
        longjmp(current_call->exhausted, 1);
    }
    return block;
}

static void release(void *block) {
    if (current_call == NULL) {
        host_release(block);
    }
}

__attribute__((constructor)) static void install_allocator(void) {
    json_get_alloc_funcs(&host_allocate, &host_release);
    json_set_alloc_funcs(allocate, release);
}

__attribute__((destructor)) static void remove_allocator(void) {
    json_set_alloc_funcs(host_allocate, host_release);
}

typedef prad_status (*json_work)(const void *task, prad_error *error);

static prad_status attempt(json_work work, const void *task, prad_error *error) {
    if (setjmp(current_call->exhausted) != 0) {
        return PRAD_ERROR_MEMORY;
    }
    return work(task, error);
}

/* All that Jansson makes for `work` is freed afterwards. */
static prad_status with_jansson(json_work work, const void *task, prad_error *error) {
    json_call call = {0};
    current_call = &call;
    const prad_status status = attempt(work, task, error);
    current_call = NULL;
    prad_arena_free(&call.arena);
    return status;
}

static const char *copy_of(prad_arena *arena, const char *text) {
    return prad_arena_copy_text(arena, text, strlen(text));
}

/* NULL if memory runs out or the nesting passes the limit. */
static prad_value *from_jansson(prad_arena *arena, json_t *json, int depth) {
    if (json_is_string(json)) {
        return prad_value_text(arena, copy_of(arena, json_string_value(json)));
    }
    if (json_is_boolean(json)) {
        return prad_value_flag(arena, json_is_true(json));
    }
    if (!json_is_array(json) && !json_is_object(json)) {
        return prad_value_number(arena, json_is_number(json) ? json_number_value(json) : NAN);
    }
    if (depth == PRAD_VALUE_DEPTH_LIMIT) {
        return NULL;
    }
    prad_value *value =
        prad_value_new(arena, json_is_array(json) ? PRAD_VALUE_LIST : PRAD_VALUE_MAP);
    for (size_t index = 0; index < json_array_size(json); index++) {
        if (!prad_value_add(arena, value, NULL,
                            from_jansson(arena, json_array_get(json, index), depth + 1))) {
            return NULL;
        }
    }
    for (void *at = json_object_iter(json); at != NULL; at = json_object_iter_next(json, at)) {
        if (!prad_value_add(arena, value, copy_of(arena, json_object_iter_key(at)),
                            from_jansson(arena, json_object_iter_value(at), depth + 1))) {
            return NULL;
        }
    }
    return value;
}

typedef struct parsing {
    prad_arena *arena;
    const char *text;
    size_t length;
    prad_value **value;
} parsing;

static prad_status parse(const void *shared, prad_error *error) {
    const parsing *task = shared;
    const size_t mark = task->length >= 3 && memcmp(task->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t problem;
    json_t *json = json_loadb(task->text + mark, task->length - mark,
                              JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (json == NULL) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "line %d: this is not valid JSON (%s)",
                         problem.line, problem.text);
    }
    *task->value = from_jansson(task->arena, json, 0);
    PRAD_TRY(prad_arena_status(task->arena));
    if (*task->value == NULL) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "the nesting is past the limit of %d levels",
                         PRAD_VALUE_DEPTH_LIMIT);
    }
    return PRAD_OK;
}

prad_status prad_json_parse(prad_arena *arena, const char *text, size_t length, prad_value **value,
                            prad_error *error) {
    return with_jansson(parse, &(parsing){arena, text, length, value}, error);
}

static json_t *to_jansson(const prad_value *value) {
    switch (value->kind) {
    case PRAD_VALUE_NOTHING:
        return json_null();
    case PRAD_VALUE_FLAG:
        return json_boolean(value->number != 0);
    case PRAD_VALUE_NUMBER:
        return value->number == floor(value->number) && fabs(value->number) < 0x1p53
                   ? json_integer((json_int_t)value->number)
                   : json_real(value->number);
    case PRAD_VALUE_TEXT:
        return json_string(value->text);
    default:
        break;
    }
    json_t *json = value->kind == PRAD_VALUE_LIST ? json_array() : json_object();
    for (size_t index = 0; json != NULL && index < value->count; index++) {
        const prad_value *item = value->items[index];
        if ((value->kind == PRAD_VALUE_LIST
                 ? json_array_append_new(json, to_jansson(item))
                 : json_object_set_new(json, item->key, to_jansson(item))) != 0) {
            json = NULL;
        }
    }
    return json;
}

static int append_output(const char *bytes, size_t length, void *text) {
    prad_text_add_bytes(text, bytes, length);
    return 0;
}

typedef struct formatting {
    const prad_value *value;
    prad_text *text;
} formatting;

static prad_status format(const void *shared, prad_error *error) {
    const formatting *task = shared;
    const json_t *json = to_jansson(task->value);
    /* Jansson's own choice of digits varies by version, and saved digests are of this text. */
    const size_t flags = JSON_INDENT(2) | JSON_REAL_PRECISION(17);
    if (json == NULL || json_dump_callback(json, append_output, task->text, flags) != 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "a name or option is not UTF-8 text, which JSON needs. Retype it");
    }
    prad_text_add(task->text, "\n");
    return prad_arena_status(task->text->arena);
}

prad_status prad_json_format(const prad_value *value, prad_text *text, prad_error *error) {
    return value != NULL ? with_jansson(format, &(formatting){value, text}, error)
                         : PRAD_ERROR_MEMORY;
}
