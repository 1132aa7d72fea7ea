/* The path of a sliding window through its runs, for the sources in this folder only. */
#ifndef PRAD_KERNELS_WINDOW_WALK_H
#define PRAD_KERNELS_WINDOW_WALK_H

#include "kernels/plane.h"
#include "kernels/vector.h"

#include <stdlib.h>

/* The source that includes this defines the window and its three moves, so that they can be
 * inlined.
 */
typedef struct slider slider;

/* Counts afresh, with the window's top left corner at this offset in the area. */
VECTOR_INLINE void jump(slider *window, ptrdiff_t corner);

/* One pixel on for a `sign` of 1, and back for -1. */
VECTOR_INLINE void step(slider *window, bool is_down, int sign);

VECTOR_INLINE void record(const slider *window, size_t position);

/* The window enters each run at the nearer end, so it seldom has to be counted afresh: only if that
 * is more than `most_steps` away. */
VECTOR_INLINE void walk_windows(const prad_windows *windows, const prad_rectangle *area,
                                int most_steps, slider *window) {
    const int half = windows->side / 2;
    int x = 0;
    int y = 0;
    size_t done = 0;
    for (const prad_pixel_run *run = windows->runs; run < windows->runs + windows->run_count;
         run++) {
        const int last = run->x + run->length - 1;
        const int start = abs(last - x) < abs(run->x - x) ? last : run->x;
        const int end = run->x + last - start;
        if (done == 0 || abs(start - x) + abs(run->y - y) > most_steps) {
            x = start;
            y = run->y;
            jump(window, (ptrdiff_t)(y - half - area->y) * area->width + x - half - area->x);
        }
        for (const int sign = run->y > y ? 1 : -1; y != run->y; y += sign) {
            step(window, true, sign);
        }
        for (const int sign = start > x ? 1 : -1; x != start; x += sign) {
            step(window, false, sign);
        }
        for (const int sign = end > x ? 1 : -1;; x += sign) {
            record(window, done + (size_t)(x - run->x));
            if (x == end) {
                break;
            }
            step(window, false, sign);
        }
        done += (size_t)run->length;
    }
}

#endif
