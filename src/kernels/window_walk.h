/* The path of a sliding window through its runs, for the sources in this folder only. */
#ifndef PRAD_KERNELS_WINDOW_WALK_H
#define PRAD_KERNELS_WINDOW_WALK_H

#include "kernels/plane.h"
#include "kernels/vector.h"

#include <stdlib.h>

typedef struct window_moves {
    /* Counts afresh, with the window's top left corner at this offset in the area. */
    void (*jump)(void *window, ptrdiff_t corner);
    /* One pixel on for a `sign` of 1, and back for -1. */
    void (*step)(void *window, bool is_down, int sign);
    void (*record)(void *window, size_t position);
} window_moves;

/* The window enters each run at the nearer end, so it seldom has to be counted afresh: only if that
 * is more than `most_steps` away. Callers are flattened, so that the window stays in registers. */
VECTOR_INLINE void walk_windows(const prad_windows *windows, const prad_rectangle *area,
                                int most_steps, window_moves moves, void *window) {
    const int half = windows->side / 2;
    int x = 0;
    int y = 0;
    size_t done = 0;
    for (const prad_run *run = windows->runs; run < windows->runs + windows->run_count; run++) {
        const int last = run->x + run->length - 1;
        const int start = abs(last - x) < abs(run->x - x) ? last : run->x;
        const int end = run->x + last - start;
        if (done == 0 || abs(start - x) + abs(run->y - y) > most_steps) {
            x = start;
            y = run->y;
            moves.jump(window, (ptrdiff_t)(y - half - area->y) * area->width + x - half - area->x);
        }
        for (const int sign = run->y > y ? 1 : -1; y != run->y; y += sign) {
            moves.step(window, true, sign);
        }
        for (bool has_entered = false;;) {
            has_entered |= x == start;
            if (has_entered) {
                moves.record(window, done + (size_t)(x - run->x));
                if (x == end) {
                    break;
                }
            }
            const int sign = (has_entered ? end : start) > x ? 1 : -1;
            moves.step(window, false, sign);
            x += sign;
        }
        done += (size_t)run->length;
    }
}

#endif
