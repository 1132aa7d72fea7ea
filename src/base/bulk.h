/* Room for a file's contents. Faulting an image in by 4 KiB pages costs a tenth of a short run. */
#ifndef PRAD_BASE_BULK_H
#define PRAD_BASE_BULK_H

#include "base/arena.h"

enum {
    PRAD_HUGE_PAGE = 2 << 20
};

/* As prad_arena_unset, but a large block lies wholly on huge pages, ends included. */
char *prad_bulk_bytes(prad_arena *arena, size_t size);

#endif
