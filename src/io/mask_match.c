#include "io/mask_match.h"

#include "image/drawing.h"
#include "io/payload.h"

#include <math.h>
#include <string.h>

/* Of a slice's thickness. Positions that were rounded to two decimals stay below it. */
static const double ON_SLICE = 0.02;

/* Whether no voxel of `grid` would leave its place. */
static bool lies_at(const prad_grid *grid, const prad_affine *place) {
    return prad_geometry_gap_mm(grid, place) < prad_geometry_finest_mm(grid) / 2;
}

/* What libraries write for an array that comes with no geometry. */
static bool is_bare(const prad_grid *grid) {
    for (int term = 0; term < 12; term++) {
        if (fabs(grid->index_to_world.rows[term / 4][term % 4]) != (term / 4 == term % 4)) {
            return false;
        }
    }
    return true;
}

static size_t voxel_count(const prad_grid *grid) {
    const prad_box whole = prad_grid_box(grid);
    return prad_box_count(&whole);
}

prad_status prad_mask_check_headers(const prad_placing *mask, const prad_placing *image,
                                    prad_error *error) {
    const prad_grid *own = &mask->stored;
    const prad_affine *wanted = &image->stored.index_to_world;
    if (voxel_count(own) != voxel_count(&image->stored) || voxel_count(own) == 0 ||
        lies_at(own, wanted)) {
        return PRAD_OK;
    }
    const bool follows_qform = image->has_qform && lies_at(own, &image->qform);
    if (follows_qform || (mask->has_qform && lies_at(&image->stored, &mask->qform))) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the %s's qform and sform disagree, and the %s lies at that qform, up to "
                         "%.2f mm from the sform that is used. Save both files with one geometry, "
                         "in qform and sform alike",
                         follows_qform ? "image" : "mask", follows_qform ? "mask" : "image",
                         prad_geometry_gap_mm(own, wanted));
    }
    if (is_bare(own) && !is_bare(&image->stored)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the mask has as many voxels as the image, but they are 1 mm wide and "
                         "start at the origin, as if it had lost its geometry. Save it with the "
                         "image's affine");
    }
    return PRAD_OK;
}

/* Whether points share one of the image's slices, along any of its axes. Bit i stands for axis i.
 */
static unsigned axes_sliced(const prad_affine *to_index, const double (*points)[3], size_t count) {
    unsigned axes = 7;
    double first[3];
    prad_affine_apply(to_index, points[0], first);
    for (size_t each = 0; each < count; each++) {
        double index[3];
        prad_affine_apply(to_index, points[each], index);
        for (int axis = 0; axis < 3; axis++) {
            axes &= fabs(index[axis] - round(first[axis])) <= ON_SLICE ? 7 : ~(1U << axis);
        }
    }
    return axes;
}

static unsigned axes_of_frames(const prad_grid *stored, const prad_affine *to_index) {
    const double size[3] = {stored->size[0], stored->size[1], stored->size[2]};
    double corners[8][3];
    for (int corner = 0; corner < 8; corner++) {
        prad_geometry_corner(&stored->index_to_world, size, corner, corners[corner]);
    }
    const double(*first)[3] = (const double(*)[3])corners;
    return axes_sliced(to_index, first, 4) & axes_sliced(to_index, first + 4, 4);
}

static bool lies_on_slices(const prad_mask *mask, const prad_grid *image) {
    const prad_affine to_index = prad_affine_invert(&image->index_to_world);
    if (prad_mask_has_grid(mask)) {
        return axes_of_frames(&mask->placing.stored, &to_index) != 0;
    }
    unsigned axes = 7;
    for (size_t segment = 0; segment < mask->count; segment++) {
        const prad_drawing *drawing = mask->segments[segment].drawing;
        for (size_t index = 0; index < drawing->count; index++) {
            const prad_contour *contour = &drawing->contours[index];
            axes &= axes_sliced(&to_index, (const double(*)[3])contour->points, contour->count);
        }
    }
    return axes != 0;
}

prad_status prad_mask_check_match(const prad_mask *mask, const prad_volume *image,
                                  prad_error *error) {
    const uint64_t own = mask->placing.frame;
    /* Some anonymisers give each series a frame of its own, but they leave the slices alone. */
    if (own != 0 && image->placing.frame != 0 && own != image->placing.frame &&
        !lies_on_slices(mask, &image->grid)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the outline was drawn on another scan: it has another frame of reference "
                         "than the image, and does not lie on its slices. Transfer it to this scan "
                         "or, if the two are aligned, make a label map of it with 'prostrad "
                         "convert'");
    }
    return prad_mask_check_headers(&mask->placing, &image->placing, error);
}
