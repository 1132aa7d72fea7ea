/* Parts of one slice, and the windows on them. Coordinates are always the image's. */
#ifndef PRAD_KERNELS_PLANE_H
#define PRAD_KERNELS_PLANE_H

#include <stddef.h>

typedef struct prad_rectangle {
    int x;
    int y;
    int width;
    int height;
} prad_rectangle;

/* Rows are padded to whole vectors, and a vector may be loaded from any pixel. */
typedef struct prad_plane {
    prad_rectangle area;
    ptrdiff_t stride;
    double *values;
} prad_plane;

static inline double *prad_plane_at(const prad_plane *plane, int x, int y) {
    return plane->values + (y - plane->area.y) * plane->stride + (x - plane->area.x);
}

static inline size_t prad_plane_length(const prad_plane *plane) {
    return (size_t)plane->stride * (size_t)plane->area.height;
}

/* These bound the buffers that kernels keep on the stack. */
enum {
    PRAD_LONGEST_RUN = 128,
    PRAD_WIDEST_WINDOW = 101,
};

/* Pixels that follow each other along a row. */
typedef struct prad_pixel_run {
    int x;
    int y;
    int length;
} prad_pixel_run;

/* Square windows of one odd side, by their centres. A kernel gives a value per window in the order
 * of the runs, and may overwrite one vector's worth of what follows the last. A window's value
 * never depends on which other windows there are. */
typedef struct prad_windows {
    int side;
    size_t count;
    size_t run_count;
    const prad_pixel_run *runs;
    prad_rectangle cover; /* Holds every pixel of every window. */
} prad_windows;

#endif
