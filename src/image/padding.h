/* Reading a patch beyond the borders of its image, in 3D. */
#ifndef PRAD_IMAGE_PADDING_H
#define PRAD_IMAGE_PADDING_H

#include "image/border.h"

/* Filters that would read more voxels than this to each side are not applied. */
#define PRAD_WIDEST_REACH 500

/* `box` with `margin` more voxels on each side of one axis, whatever the grid. */
static inline prad_box prad_box_stretch(prad_box box, int axis, int margin) {
    box.start[axis] -= margin;
    box.size[axis] += 2 * margin;
    return box;
}

/* `box`, but along one axis as `other` is. */
static inline prad_box prad_box_along(prad_box box, int axis, const prad_box *other) {
    box.start[axis] = other->start[axis];
    box.size[axis] = other->size[axis];
    return box;
}

/* The box inside the grid that holds the voxels that stand for those of `box`, which meets it. */
prad_box prad_border_sources(prad_border border, const prad_grid *grid, const prad_box *box);

/* A copy over `box`, which may leave the grid. The source covers what stands for it. */
prad_status prad_patch_pad(prad_arena *arena, const prad_patch *source, prad_border border,
                           const prad_box *box, prad_patch *padded);

/* A plane through a volume: its rows run along the first axis, and its columns along the second. */
typedef struct prad_section {
    int axes[3];
    int position; /* Along the third. */
} prad_section;

static inline prad_rectangle prad_section_area(const prad_section *section, const prad_box *box) {
    const int *axes = section->axes;
    return (prad_rectangle){box->start[axes[0]], box->start[axes[1]], box->size[axes[0]],
                            box->size[axes[1]]};
}

/* Fills the plane's area, which may leave the grid. */
void prad_section_cut(const prad_patch *source, prad_border border, const prad_section *section,
                      const prad_plane *plane);

/* Adds the plane to a patch that covers it. */
void prad_section_add(const prad_plane *plane, const prad_section *section,
                      const prad_patch *patch);

#endif
