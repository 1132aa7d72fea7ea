/* The allocator's settings in the command, for the programs that stand in for it. */
#ifndef PRAD_BENCH_ALLOCATOR_H
#define PRAD_BENCH_ALLOCATOR_H

#include <malloc.h>

static inline void keep_freed_memory(void) {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

#endif
