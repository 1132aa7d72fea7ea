/* The shapes in each slice of the region's darker parts: their contours, and their Hu invariants.
 */
#include "features/listing.h"

#include "image/contour.h"
#include "image/subregion.h"
#include "kernels/hu.h"
#include "num/quotient.h"

#include <math.h>

typedef struct level_settings {
    prad_integers divisors;
} level_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(level_settings, divisors, INTEGERS), .fallback = "1, 2, 3, 4", .minimum = 1,
     .maximum = 100, .fewest = 1,
     .help = "For each d, the voxels in the lowest 1/d of the region's range of values"},
    {0},
};

static prad_status add_part(prad_layout *layout, int divisor, size_t outputs, size_t *part) {
    int *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    *plan = divisor;
    return prad_layout_part(layout, &(prad_part_outline){.plan = plan, .output_count = outputs},
                            part);
}

/* A divisor of 1 gives the region as drawn, since a missing value makes no hole in a shape. */
static prad_status find_level_set(const prad_region_job *job, prad_region *set) {
    const int divisor = *(const int *)job->plan;
    *set = *job->outline;
    if (divisor == 1) {
        return PRAD_OK;
    }
    prad_numbers values;
    PRAD_TRY(prad_region_values(job->scratch, job->region, job->patch, &values));
    const prad_moments moments = prad_moments_of(values.items, values.count);
    const double limit = moments.minimum + (moments.maximum - moments.minimum) / divisor;
    return prad_region_keep(job->scratch, job->region, job->patch, (prad_span){-INFINITY, limit},
                            set);
}

enum {
    PERIMETER,
    AREA,
    DEFECT_AREA,
    DEFECT_CHORD,
    DEFECT_DEPTH,
    CHORDS_TO_PERIMETER,
    DEPTH_TO_AREA,
    DEFECTS,
    LISTS
};

static const prad_listing contour_lists[LISTS + 1] = {
    {"perimeter", PRAD_LISTED_FOUR},     {"area", PRAD_LISTED_FOUR},
    {"defect_area", PRAD_LISTED_FOUR},   {"defect_chord", PRAD_LISTED_FOUR},
    {"defect_depth", PRAD_LISTED_FOUR},  {"chords_to_perimeter", PRAD_LISTED_FOUR},
    {"depth_to_area", PRAD_LISTED_FOUR}, {"defects", PRAD_LISTED_MEAN},
};

static prad_status lay_out_contours(prad_layout *layout, const void *settings) {
    const prad_integers *divisors = &((const level_settings *)settings)->divisors;
    for (size_t index = 0; index < divisors->count; index++) {
        const int divisor = divisors->items[index];
        size_t part = 0;
        PRAD_TRY(add_part(layout, divisor, prad_listing_outputs(contour_lists), &part));
        PRAD_TRY(prad_listing_lay_out(layout, part, 0, "contour",
                                      prad_text_of_number(layout->arena, divisor), contour_lists));
    }
    return PRAD_OK;
}

static prad_status add_contour(prad_arena *arena, const prad_region *slice,
                               prad_numbers lists[LISTS]) {
    PRAD_SCRATCH(scratch);
    const double spacing_mm[2] = {prad_grid_spacing_mm(&slice->grid, 0),
                                  prad_grid_spacing_mm(&slice->grid, 1)};
    const double pixel_mm2 = spacing_mm[0] * spacing_mm[1];
    prad_pixel_contour contour;
    prad_defects defects;
    PRAD_TRY(prad_contour_largest(&scratch, slice, &contour));
    PRAD_TRY(prad_contour_defects(&scratch, &contour, &defects));
    double chords = 0;
    double depths = 0;
    for (size_t index = 0; index < defects.count; index++) {
        const prad_defect *defect = &defects.items[index];
        const double chord = prad_pixel_distance_mm(defect->start, defect->end, spacing_mm);
        const double depth = 2 * defect->area * pixel_mm2 / chord;
        PRAD_TRY(prad_listing_add(arena, &lists[DEFECT_AREA], defect->area * pixel_mm2));
        PRAD_TRY(prad_listing_add(arena, &lists[DEFECT_CHORD], chord));
        PRAD_TRY(prad_listing_add(arena, &lists[DEFECT_DEPTH], depth));
        chords += chord;
        depths += depth;
    }
    const double count = (double)defects.count;
    const double perimeter = prad_contour_length_mm(&contour, spacing_mm);
    const double area = prad_contour_area(&contour) * pixel_mm2;
    PRAD_TRY(prad_listing_add(arena, &lists[PERIMETER], perimeter));
    PRAD_TRY(prad_listing_add(arena, &lists[AREA], area));
    PRAD_TRY(prad_listing_add(arena, &lists[CHORDS_TO_PERIMETER],
                              prad_quotient_or_zero(chords, perimeter)));
    PRAD_TRY(prad_listing_add(arena, &lists[DEPTH_TO_AREA],
                              prad_quotient_or_zero(depths, count * area)));
    return prad_listing_add(arena, &lists[DEFECTS], count);
}

static prad_status compute_contours(const prad_region_job *job) {
    prad_region set;
    prad_numbers lists[LISTS] = {0};
    PRAD_TRY(find_level_set(job, &set));
    for (int z = set.box.start[2]; z < set.box.start[2] + set.box.size[2]; z++) {
        const prad_region slice = prad_region_slice(&set, z);
        if (slice.count > 0) {
            PRAD_TRY(add_contour(job->scratch, &slice, lists));
        }
    }
    prad_listing_measure(job, 0, contour_lists, lists, NULL);
    return PRAD_OK;
}

const prad_family prad_contours_family = {
    .component = {.name = "contours",
                  .help = "The size and convexity defects of each slice's largest contour",
                  .settings = setting_table,
                  .size = sizeof(level_settings)},
    .kind = {.family = "2D curvature"},
    .stems = {"contour"},
    .lay_out = lay_out_contours,
    .compute_region = compute_contours,
};

static prad_status lay_out_invariants(prad_layout *layout, const void *settings) {
    const prad_integers *divisors = &((const level_settings *)settings)->divisors;
    for (size_t index = 0; index < divisors->count; index++) {
        size_t part = 0;
        PRAD_TRY(add_part(layout, divisors->items[index], PRAD_HU_WITH_FLUSSER, &part));
        for (size_t output = 0; output < PRAD_HU_WITH_FLUSSER; output++) {
            PRAD_TRY(PRAD_REGION_FEATURE(layout, part, output, "slice-hu(%d,%zu)-cv",
                                         divisors->items[index], output + 1));
        }
    }
    return PRAD_OK;
}

/* As in scikit-image the first coordinate is the row, which sets the signs of the last two. */
static void find_invariants(prad_isa isa, const prad_region *slice,
                            double values[PRAD_HU_WITH_FLUSSER]) {
    const int *size = slice->box.size;
    const int halves[2] = {size[0] / 2, size[1] / 2};
    double raw[PRAD_HU_POWERS][PRAD_HU_POWERS] = {0};
    const uint8_t *inside = slice->inside;
    for (int y = -halves[1]; y < size[1] - halves[1]; y++) {
        double row[PRAD_HU_POWERS] = {0};
        for (int x = -halves[0]; x < size[0] - halves[0]; x++) {
            double term = *inside++;
            for (int power = 0; power < PRAD_HU_POWERS; power++, term *= x) {
                row[power] += term;
            }
        }
        for (int across = 0; across < PRAD_HU_POWERS; across++) {
            for (int down = 0; down < PRAD_HU_POWERS; down++, row[across] *= y) {
                raw[across][down] += row[across];
            }
        }
    }
    prad_hu_kernels_for(isa)->of_moments(raw, halves[halves[1] > halves[0]], values);
}

static prad_status compute_invariants(const prad_region_job *job) {
    prad_region set;
    prad_numbers lists[PRAD_HU_WITH_FLUSSER] = {0};
    PRAD_TRY(find_level_set(job, &set));
    for (int z = set.box.start[2]; z < set.box.start[2] + set.box.size[2]; z++) {
        const prad_region slice = prad_region_slice(&set, z);
        if (slice.count == 0) {
            continue;
        }
        double values[PRAD_HU_WITH_FLUSSER];
        find_invariants(job->isa, &slice, values);
        for (size_t output = 0; output < PRAD_HU_WITH_FLUSSER; output++) {
            PRAD_TRY(prad_listing_add(job->scratch, &lists[output], values[output]));
        }
    }
    /* Mirrored shapes cancel, and what rounding leaves of their mean is no denominator. */
    for (size_t output = 0; output < PRAD_HU_WITH_FLUSSER; output++) {
        const prad_moments moments = prad_moments_of(lists[output].items, lists[output].count);
        job->values[output] =
            fabs(moments.mean) > 1e-9 * moments.deviation ? moments.deviation / moments.mean : 0;
    }
    return PRAD_OK;
}

const prad_family prad_slice_hu_family = {
    .component = {.name = "slice_hu",
                  .help = "How much the moment invariants of the shape vary between slices",
                  .settings = setting_table,
                  .size = sizeof(level_settings)},
    .kind = {.family = "2D Hu"},
    .stems = {"slice-hu"},
    .lay_out = lay_out_invariants,
    .compute_region = compute_invariants,
};
