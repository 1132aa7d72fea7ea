#include "base/bulk.h"

#include <stdint.h>

char *prad_bulk_bytes(prad_arena *arena, size_t size) {
    if (size < PRAD_HUGE_PAGE) {
        return prad_arena_unset(arena, size, 1);
    }
    /* The arena asks for huge pages from the first boundary in a block of this size. */
    char *block = prad_arena_unset(arena, size / PRAD_HUGE_PAGE + 2, PRAD_HUGE_PAGE);
    return block != NULL ? block + (-(uintptr_t)block & (PRAD_HUGE_PAGE - 1)) : NULL;
}
