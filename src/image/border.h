/* What filters find beyond the borders of an image. */
#ifndef PRAD_IMAGE_BORDER_H
#define PRAD_IMAGE_BORDER_H

#include "image/slice.h"

typedef enum prad_border {
    PRAD_BORDER_MIRROR,  /* b a | a b, as in SciPy's filters. */
    PRAD_BORDER_REFLECT, /* c b | a b c, as in OpenCV's. */
    PRAD_BORDER_ZERO,
    PRAD_BORDER_NEAREST,
    PRAD_BORDER_PERIODIC,
} prad_border;

/* The position from 0 to size - 1 that stands for any other, or -1 for a zero. */
static inline int prad_border_position(prad_border border, int position, int size) {
    if (position >= 0 && position < size) {
        return position;
    }
    if (border == PRAD_BORDER_NEAREST) {
        return position < 0 ? 0 : size - 1;
    }
    const int repeats = border == PRAD_BORDER_MIRROR || size == 1;
    const int period = border == PRAD_BORDER_PERIODIC ? size : 2 * (size - 1 + repeats);
    const int phase = (position % period + period) % period;
    return border == PRAD_BORDER_ZERO ? -1 : phase < size ? phase : period - repeats - phase;
}

/* The part of `area` that lies in an image of size[0] by size[1] pixels. There must be some. */
prad_rectangle prad_rectangle_clip(const prad_rectangle *area, const int size[2]);

/* Sets the pixels of `plane` that lie outside the image from those inside. The plane must hold
 * those that they stand for, as it does if it reaches equally far each way from a pixel inside
 * and the border is not periodic. */
void prad_plane_set_border(const prad_plane *plane, const int size[2], prad_border border);

/* `area` of `source`, of which only pixels inside the image are read, with such a border. */
prad_status prad_plane_extend(prad_arena *arena, const prad_plane *source, const int size[2],
                              prad_border border, const prad_rectangle *area, prad_plane *result);

/* The same pixels, over a part of the plane's area. Kernels that write to it may overwrite a
 * vector's worth of what follows each row. */
static inline prad_plane prad_plane_part(const prad_plane *plane, const prad_rectangle *area) {
    return (prad_plane){*area, plane->stride, prad_plane_at(plane, area->x, area->y)};
}

static inline prad_rectangle prad_rectangle_of_box(const prad_box *box) {
    return (prad_rectangle){box->start[0], box->start[1], box->size[0], box->size[1]};
}

prad_status prad_plane_of_zeros(prad_arena *arena, const prad_rectangle *area, prad_plane *plane);

/* Fills slice z of the patch from a plane that covers it. */
void prad_patch_paste(const prad_patch *patch, int z, const prad_plane *plane);

#endif
