#include "io/mask_match.h"

#include "data/distance.h"
#include "image/drawing.h"
#include "io/payload.h"

#include <math.h>
#include <string.h>

/* Of a slice's thickness. Positions that were rounded to two decimals stay below it. */
static const double ON_SLICE = 0.02;
/* In 199 PROSTATEx glands the PZ's centre is at least 1.5 mm behind the TZ's. In 196 of them the
 * PZ is also over 5% wider. */
static const double SWAPPED_ZONES_MM = 1;
static const double SWAPPED_ZONES_WIDTH = 1.05;

/* Whether no voxel of `grid` would leave its place. */
static bool lies_at(const prad_grid *grid, const prad_affine *place) {
    return prad_geometry_gap_mm(grid, place) < prad_geometry_finest_mm(grid) / 2;
}

/* Libraries put an array that comes with no geometry at the origin, along the axes. */
static bool is_unplaced(const prad_grid *grid) {
    for (int term = 0; term < 12; term++) {
        if (term / 4 != term % 4 && grid->index_to_world.rows[term / 4][term % 4] != 0) {
            return false;
        }
    }
    return true;
}

/* Unless it is given a spacing, they make its voxels 1 mm wide. */
static bool is_bare(const prad_grid *grid) {
    return is_unplaced(grid) && prad_geometry_finest_mm(grid) == 1 &&
           prad_grid_voxel_mm3(grid) == 1;
}

static void find_middle(const prad_grid *grid, double middle_mm[3]) {
    const double index[3] = {(grid->size[0] - 1) / 2.0, (grid->size[1] - 1) / 2.0,
                             (grid->size[2] - 1) / 2.0};
    prad_affine_apply(&grid->index_to_world, index, middle_mm);
}

/* An image that covers the same space may be stored in another order, and so start elsewhere. */
static bool has_lost_geometry(const prad_grid *mask, const prad_grid *image) {
    double middles[2][3];
    find_middle(mask, middles[0]);
    find_middle(image, middles[1]);
    return prad_distance(middles[0], middles[1]) > prad_geometry_finest_mm(image) / 2 &&
           (is_unplaced(image) ? is_bare(mask) && !is_bare(image) : is_unplaced(mask));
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
    if (has_lost_geometry(own, &image->stored)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the mask has as many voxels as the image, but not their place: it starts "
                         "at the origin, as if it had lost its geometry. Save it with the image's "
                         "affine");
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

typedef struct zone_extent {
    double depth_mm; /* How far back its centre lies. */
    double width;    /* The standard deviation of its voxels from right to left. */
} zone_extent;

static double width_about(const prad_region *region, double centre) {
    double squares = 0;
    for (prad_region_run run = {0}; prad_region_next_run(region, &run);) {
        for (int x = 0; x < run.length; x++) {
            const double offset = region->box.start[0] + run.x + x - centre;
            squares += offset * offset;
        }
    }
    return sqrt(squares / (double)region->count);
}

/* Leaves `extent` alone if the segment is empty. */
static prad_status measure_zone(const prad_mask *mask, size_t index, const prad_volume *image,
                                zone_extent *extent, prad_error *error) {
    PRAD_SCRATCH(scratch);
    const prad_mask one = prad_mask_only(mask, index);
    prad_texts unused = {0};
    prad_region region;
    PRAD_TRY(prad_mask_region(&scratch, &one, image, &region, &unused, error));
    if (region.count > 0) {
        double centre[3];
        double place[3];
        prad_region_centre(&region, centre);
        prad_affine_apply(&region.grid.index_to_world, centre, place);
        *extent = (zone_extent){.depth_mm = place[1], .width = width_about(&region, centre[0])};
    }
    return PRAD_OK;
}

prad_status prad_mask_check_zones(const prad_mask *mask, const prad_volume *image,
                                  prad_error *error) {
    zone_extent peripheral = {NAN, NAN};
    zone_extent transition = {NAN, NAN};
    for (size_t index = 0; index < mask->count; index++) {
        const char *zone = prad_mask_zone(mask, index);
        if (zone != NULL && !prad_segment_is_anatomy(&mask->segments[index])) {
            PRAD_TRY(measure_zone(mask, index, image,
                                  strcmp(zone, "PZ") == 0 ? &peripheral : &transition, error));
        }
    }
    /* Depth alone would also blame right labels under a header that has lost its directions. */
    const double behind_mm = transition.depth_mm - peripheral.depth_mm;
    if (behind_mm > SWAPPED_ZONES_MM && transition.width > SWAPPED_ZONES_WIDTH * peripheral.width) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "label 1 stands for the peripheral zone, but it is narrower than label 2 "
                         "and its centre is %.1f mm in front of label 2's, so the zones seem to be "
                         "swapped. Label the PZ 1 and the TZ 2, or name them so",
                         behind_mm);
    }
    return PRAD_OK;
}
