#include "base/text.h"

#include "base/number.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static bool reserve(prad_text *text, size_t more) {
    if (text->capacity - text->length > more) {
        return true;
    }
    const size_t capacity = 2 * (text->length + more) + 64;
    char *bytes = prad_arena_unset(text->arena, capacity, 1);
    if (bytes == NULL) {
        return false;
    }
    memcpy(bytes, prad_text_get(text), text->length + 1);
    text->bytes = bytes;
    text->capacity = capacity;
    return true;
}

void prad_text_add_bytes(prad_text *text, const void *bytes, size_t length) {
    if (length > 0 && reserve(text, length)) {
        memcpy(text->bytes + text->length, bytes, length);
        text->length += length;
        text->bytes[text->length] = '\0';
    }
}

void prad_text_add(prad_text *text, const char *more) {
    prad_text_add_bytes(text, more, strlen(more));
}

void prad_text_add_format(prad_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (reserve(text, length)) {
        va_start(arguments, format);
        vsnprintf(text->bytes + text->length, length + 1, format, arguments);
        va_end(arguments);
        text->length += length;
    }
}

void prad_text_add_number(prad_text *text, double number) {
    if (reserve(text, PRAD_NUMBER_SIZE)) {
        text->length += prad_number_format(number, text->bytes + text->length);
    }
}

const char *prad_text_of_number(prad_arena *arena, double number) {
    prad_text text = {.arena = arena};
    prad_text_add_number(&text, number);
    return prad_text_get(&text);
}

prad_status prad_texts_add(prad_arena *arena, prad_texts *texts, const char *item) {
    if (item == NULL) {
        return PRAD_ERROR_MEMORY;
    }
    const char **items = texts->items;
    PRAD_GROW(arena, items, texts->count);
    items[texts->count++] = item;
    texts->items = items;
    return PRAD_OK;
}

prad_status prad_texts_add_new(prad_arena *arena, prad_texts *texts, const prad_texts *more) {
    for (size_t index = 0; index < more->count; index++) {
        if (!prad_texts_has(texts, more->items[index])) {
            PRAD_TRY(prad_texts_add(arena, texts, more->items[index]));
        }
    }
    return PRAD_OK;
}

size_t prad_texts_find(const prad_texts *texts, const char *item) {
    size_t index = 0;
    while (index < texts->count && strcmp(texts->items[index], item) != 0) {
        index++;
    }
    return index;
}

/* Feature names hold commas, as in glcm(contrast,1,mean). */
static const char *end_of_part(const char *text) {
    for (int depth = 0; *text != '\0' && (*text != ',' || depth > 0); text++) {
        depth += (*text == '(') - (*text == ')');
    }
    return text;
}

prad_status prad_texts_split(prad_arena *arena, const char *text, prad_texts *parts) {
    *parts = (prad_texts){0};
    while (*(text += strspn(text, ", \t")) != '\0') {
        const char *end = end_of_part(text);
        size_t length = (size_t)(end - text);
        while (text[length - 1] == ' ' || text[length - 1] == '\t') {
            length--;
        }
        PRAD_TRY(prad_texts_add(arena, parts, prad_arena_copy_text(arena, text, length)));
        text = end;
    }
    return PRAD_OK;
}

static prad_text join_first(prad_arena *arena, const prad_texts *texts, size_t most,
                            const char *separator) {
    prad_text joined = {.arena = arena};
    for (size_t index = 0; index < texts->count && index < most; index++) {
        prad_text_add_format(&joined, "%s%s", index > 0 ? separator : "", texts->items[index]);
    }
    return joined;
}

const char *prad_texts_join_with(prad_arena *arena, const prad_texts *texts,
                                 const char *separator) {
    const prad_text joined = join_first(arena, texts, texts->count, separator);
    return prad_text_get(&joined);
}

const char *prad_texts_join(prad_arena *arena, const prad_texts *texts, size_t most) {
    prad_text joined = join_first(arena, texts, most, ", ");
    if (texts->count > most) {
        prad_text_add_format(&joined, " and %zu more", texts->count - most);
    }
    return prad_text_get(&joined);
}

/* Levenshtein's distance over the first characters, which are enough to suggest a name. */
static size_t edit_distance(const char *first, const char *second) {
    enum {
        LONGEST = 96
    };
    const size_t length = strnlen(second, LONGEST);
    size_t costs[LONGEST + 1];
    for (size_t column = 0; column <= length; column++) {
        costs[column] = column;
    }
    for (size_t row = 0; row < LONGEST && first[row] != '\0'; row++) {
        size_t diagonal = costs[0]++;
        for (size_t column = 0; column < length; column++) {
            const size_t replace = diagonal + (tolower((unsigned char)first[row]) !=
                                               tolower((unsigned char)second[column]));
            diagonal = costs[column + 1];
            const size_t gap = 1 + (diagonal < costs[column] ? diagonal : costs[column]);
            costs[column + 1] = replace < gap ? replace : gap;
        }
    }
    return costs[length];
}

const char *prad_texts_nearest(const prad_texts *candidates, const char *word) {
    const char *nearest = "";
    size_t least = SIZE_MAX;
    for (size_t index = 0; index < candidates->count; index++) {
        const size_t distance = edit_distance(word, candidates->items[index]);
        if (distance < least) {
            least = distance;
            nearest = candidates->items[index];
        }
    }
    return nearest;
}
