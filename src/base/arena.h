/* Ownership of memory. An arena owns blocks and frees them together, so a function that fails half
 * way just returns. A function that makes something takes the arena that is to own it. An arena
 * belongs to one thread at a time. */
#ifndef PRAD_BASE_ARENA_H
#define PRAD_BASE_ARENA_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct prad_arena {
    struct prad_arena_block *newest;
    bool exhausted; /* Some allocation has failed. */
} prad_arena;

#define PRAD_COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Declares an arena that is freed when its scope ends. */
#define PRAD_SCRATCH(name) prad_arena name __attribute__((cleanup(prad_arena_free))) = {0}

#define PRAD_ASSIGN_OR_RETURN(pointer, block)                                                      \
    do {                                                                                           \
        (pointer) = (block);                                                                       \
        if ((pointer) == NULL) {                                                                   \
            return PRAD_ERROR_MEMORY;                                                              \
        }                                                                                          \
    } while (0)

/* Points `pointer` at `count` zeroed elements, or returns PRAD_ERROR_MEMORY from the caller. */
#define PRAD_NEW(arena, pointer, count)                                                            \
    PRAD_ASSIGN_OR_RETURN(pointer, prad_arena_zeroed((arena), (count), sizeof *(pointer)))

/* The same without zeroing, for large buffers that are filled at once. */
#define PRAD_NEW_UNSET(arena, pointer, count)                                                      \
    PRAD_ASSIGN_OR_RETURN(pointer, prad_arena_unset((arena), (count), sizeof *(pointer)))

/* Makes room for one more zeroed element after the `count` that `items` holds. `items` must have
 * been NULL at first and grown by this macro alone. A failure leaves the list as it was. */
#define PRAD_GROW(arena, items, count)                                                             \
    do {                                                                                           \
        void *prad_grown = NULL;                                                                   \
        PRAD_ASSIGN_OR_RETURN(prad_grown,                                                          \
                              prad_arena_grow((arena), (items), (count), sizeof *(items)));        \
        (items) = (__typeof__(&*(items)))prad_grown;                                               \
    } while (0)

/* Blocks are aligned to 64 bytes. These return NULL when memory runs out or the size overflows. */
void *prad_arena_zeroed(prad_arena *arena, size_t count, size_t size);
void *prad_arena_unset(prad_arena *arena, size_t count, size_t size);
void *prad_arena_grow(prad_arena *arena, const void *items, size_t count, size_t size);
char *prad_arena_copy_text(prad_arena *arena, const char *text, size_t length);
char *prad_arena_format(prad_arena *arena, const char *format, ...) PRAD_PRINTF(2);

/* Lets a run of allocations be checked once, before their results are used. */
static inline prad_status prad_arena_status(const prad_arena *arena) {
    return arena->exhausted ? PRAD_ERROR_MEMORY : PRAD_OK;
}

/* Moves every block of `other` into `arena`. */
void prad_arena_adopt(prad_arena *arena, prad_arena *other);

/* Frees every block. The arena can be used again. */
void prad_arena_free(prad_arena *arena);

#endif
