/* Text that grows, and lists of texts. */
#ifndef PRAD_BASE_TEXT_H
#define PRAD_BASE_TEXT_H

#include "base/arena.h"

#include <string.h>

/* Start one as `{.arena = arena}`. Appending never fails on the spot: a failed allocation marks the
 * arena, and prad_arena_status tells once the text is complete. */
typedef struct prad_text {
    prad_arena *arena;
    char *bytes;
    size_t length;
    size_t capacity;
} prad_text;

void prad_text_add(prad_text *text, const char *more);
void prad_text_add_bytes(prad_text *text, const void *bytes, size_t length);
void prad_text_add_format(prad_text *text, const char *format, ...) PRAD_PRINTF(2);
/* The shortest digits that read back as the same number. */
void prad_text_add_number(prad_text *text, double number);

/* The same digits alone, as a name holds them. Never NULL. */
const char *prad_text_of_number(prad_arena *arena, double number);

/* The text so far, never NULL. */
static inline const char *prad_text_get(const prad_text *text) {
    return text->bytes != NULL ? text->bytes : "";
}

static inline bool prad_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The ending of a regular noun after this number. */
static inline const char *prad_plural(size_t count) {
    return count == 1 ? "" : "s";
}

typedef struct prad_texts {
    size_t count;
    const char **items;
} prad_texts;

/* Appends to a list that began empty. `item` is not copied. It may be the NULL of a failed
 * allocation, so prad_arena_format can be passed straight in. */
prad_status prad_texts_add(prad_arena *arena, prad_texts *texts, const char *item);

/* Appends those of `more` that a short list lacks. */
prad_status prad_texts_add_new(prad_arena *arena, prad_texts *texts, const prad_texts *more);

/* Appends a formatted copy, as for a note to the user. */
#define PRAD_NOTE(arena, texts, ...)                                                               \
    prad_texts_add((arena), (texts), prad_arena_format((arena), __VA_ARGS__))

/* The position of `item`, or `texts->count` if it is absent. */
size_t prad_texts_find(const prad_texts *texts, const char *item);

static inline bool prad_texts_has(const prad_texts *texts, const char *item) {
    return prad_texts_find(texts, item) < texts->count;
}

/* Splits at commas outside brackets, trims the parts and drops empty ones. */
prad_status prad_texts_split(prad_arena *arena, const char *text, prad_texts *parts);

/* All of them, with `separator` between. Never NULL. */
const char *prad_texts_join_with(prad_arena *arena, const prad_texts *texts, const char *separator);

/* For messages: "a, b, c and 4 more", naming at most `most`. Never NULL. */
const char *prad_texts_join(prad_arena *arena, const prad_texts *texts, size_t most);

/* The candidate with the fewest edits from `word`, ignoring case, or "" if there are none. */
const char *prad_texts_nearest(const prad_texts *candidates, const char *word);

#endif
