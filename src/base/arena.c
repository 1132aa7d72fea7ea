#include "base/arena.h"

#include "base/bulk.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef PRAD_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define FORBID(start, size) __asan_poison_memory_region((start), (size))
#else
#define FORBID(start, size) ((void)0)
#endif

/* Each block is its own malloc, so that the sanitizers see its end. */
struct prad_arena_block {
    struct prad_arena_block *older;
};

enum {
    VECTOR_ALIGNMENT = 64,
    FIRST_CAPACITY = 4,
    HUGE_BLOCK = 2 * PRAD_HUGE_PAGE
};

static void *allocate(prad_arena *arena, size_t count, size_t size, bool zeroed) {
    const size_t overhead = sizeof(struct prad_arena_block) + VECTOR_ALIGNMENT - 1;
    struct prad_arena_block *block = NULL;
    size_t bytes = 0;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX - overhead) {
        block = zeroed ? calloc(1, bytes + overhead) : malloc(bytes + overhead);
    }
    if (block == NULL) {
        arena->exhausted = true;
        return NULL;
    }
    /* Faulting in a large block by 4 KiB pages can cost as much as the work done in it. */
    if (bytes >= HUGE_BLOCK) {
        const size_t skip = -(uintptr_t)block & (PRAD_HUGE_PAGE - 1);
        madvise((char *)block + skip, bytes - skip, MADV_HUGEPAGE);
    }
    block->older = arena->newest;
    arena->newest = block;
    char *start = (char *)(block + 1);
    const size_t padding = -(uintptr_t)start & (VECTOR_ALIGNMENT - 1);
    /* The room for alignment would hide a short overrun from the sanitizer. */
    FORBID(start, padding);
    FORBID(start + padding + bytes, VECTOR_ALIGNMENT - 1 - padding);
    return start + padding;
}

void *prad_arena_zeroed(prad_arena *arena, size_t count, size_t size) {
    return allocate(arena, count, size, true);
}

void *prad_arena_unset(prad_arena *arena, size_t count, size_t size) {
    return allocate(arena, count, size, false);
}

void *prad_arena_grow(prad_arena *arena, const void *items, size_t count, size_t size) {
    if (count == 0) {
        return prad_arena_zeroed(arena, FIRST_CAPACITY, size);
    }
    /* Capacities are powers of two, so the count tells when one is used up. */
    if (count < FIRST_CAPACITY || (count & (count - 1)) != 0) {
        return (void *)items;
    }
    void *grown = prad_arena_zeroed(arena, 2 * count, size);
    return grown != NULL ? memcpy(grown, items, count * size) : NULL;
}

char *prad_arena_copy_text(prad_arena *arena, const char *text, size_t length) {
    char *copy = prad_arena_zeroed(arena, length + 1, 1);
    return copy != NULL ? memcpy(copy, text, length) : NULL;
}

char *prad_arena_format(prad_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    /* Most texts are short, such as the names of thousands of features, and are formatted once. */
    char brief[256];
    const size_t size = (size_t)vsnprintf(brief, sizeof brief, format, arguments) + 1;
    va_end(arguments);
    if (size > 0 && size <= sizeof brief) {
        return prad_arena_copy_text(arena, brief, size - 1);
    }
    char *text = prad_arena_unset(arena, size, 1);
    if (text != NULL) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

void prad_arena_adopt(prad_arena *arena, prad_arena *other) {
    struct prad_arena_block **end = &other->newest;
    while (*end != NULL) {
        end = &(*end)->older;
    }
    *end = arena->newest;
    arena->newest = other->newest;
    arena->exhausted |= other->exhausted;
    *other = (prad_arena){0};
}

void prad_arena_free(prad_arena *arena) {
    while (arena->newest != NULL) {
        struct prad_arena_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
    arena->exhausted = false;
}
