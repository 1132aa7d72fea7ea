/* Shi and Tomasi's corners, chosen within the region and within the rest as OpenCV chooses them. */
#include "features/corner_tally.h"

#include "image/corners.h"
#include "num/order.h"

#include <math.h>

enum {
    BLOCK = 3,
    APERTURE = 3,
    PRODUCT_MARGIN = 1 + BLOCK / 2
};

typedef struct shi_tomasi_settings {
    prad_numbers qualities;
    double distance_mm;
    int most;
} shi_tomasi_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(shi_tomasi_settings, qualities, NUMBERS), .fallback = "0.001, 0.05, 0.1",
     .minimum = 1e-6, .maximum = 1, .fewest = 1,
     .help = "The shares of the strongest response that a corner must exceed"},
    {PRAD_FIELD(shi_tomasi_settings, distance_mm, NUMBER), .fallback = "2", .minimum = 0,
     .maximum = 50, .help = "The least distance between two corners"},
    {PRAD_FIELD(shi_tomasi_settings, most, INTEGER), .fallback = "1000", .minimum = 1,
     .maximum = 10000, .help = "The most corners in one slice of the region, or of the rest"},
    {0},
};

typedef struct shi_tomasi_plan {
    prad_corner_detector detector;
    shi_tomasi_settings settings;
} shi_tomasi_plan;

typedef struct corner {
    int x;
    int y;
} corner;

typedef struct candidates {
    double strongest; /* Of all the pixels with this label. */
    prad_numbers strengths;
    corner *places;
} candidates;

/* No corner lies on the image's outermost pixels. */
static prad_status list_candidates(const prad_corner_slice *slice, int label, candidates *found) {
    const prad_rectangle area = slice->cover;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            const double strength = *prad_plane_at(&slice->response, x, y);
            if (strength > found->strongest && *prad_plane_at(&slice->labels, x, y) == label) {
                found->strongest = strength;
            }
            if (*prad_plane_at(&slice->peaks, x, y) == label && x > 0 && y > 0 &&
                x < slice->size[0] - 1 && y < slice->size[1] - 1) {
                PRAD_GROW(slice->scratch, found->places, found->strengths.count);
                found->places[found->strengths.count] = (corner){x, y};
                PRAD_TRY(prad_listing_add(slice->scratch, &found->strengths, strength));
            }
        }
    }
    return PRAD_OK;
}

static bool is_apart(corner place, const corner *kept, int count, double distance) {
    bool apart = true;
    for (int index = 0; index < count; index++) {
        const double across = place.x - kept[index].x;
        const double down = place.y - kept[index].y;
        apart &= across * across + down * down >= distance * distance;
    }
    return apart;
}

/* The strongest go first, and of equals the later pixel. So a higher quality keeps the beginning of
 * the same sequence. */
static prad_status choose(const prad_region_job *job, const candidates *found, int side,
                          prad_scatter (*scatters)[PRAD_CORNER_SIDES]) {
    PRAD_SCRATCH(scratch);
    const shi_tomasi_settings *chosen = &((const shi_tomasi_plan *)job->plan)->settings;
    const double distance = prad_corner_pixels(&job->patch->grid, chosen->distance_mm);
    size_t *order = NULL;
    corner *kept = NULL;
    PRAD_NEW_UNSET(&scratch, order, found->strengths.count);
    PRAD_NEW_UNSET(&scratch, kept, found->strengths.count);
    PRAD_TRY(prad_sort_order(found->strengths.items, found->strengths.count, order));
    int count = 0;
    for (size_t rank = found->strengths.count; rank-- > 0 && count < chosen->most;) {
        const corner place = found->places[order[rank]];
        if (!is_apart(place, kept, count, distance)) {
            continue;
        }
        kept[count++] = place;
        for (size_t variant = 0; variant < chosen->qualities.count; variant++) {
            if (found->strengths.items[order[rank]] >
                chosen->qualities.items[variant] * found->strongest) {
                prad_scatter_add(&scatters[variant][side], place.x, place.y);
            }
        }
    }
    return PRAD_OK;
}

static prad_status detect(const prad_region_job *job, const prad_corner_slice *slice,
                          prad_scatter (*scatters)[PRAD_CORNER_SIDES]) {
    const prad_response_kernels *kernels = prad_response_kernels_for(job->isa);
    const prad_rectangle area = prad_rectangle_widen(&slice->cover, PRODUCT_MARGIN, PRODUCT_MARGIN);
    prad_tensor products;
    prad_tensor tensor;
    PRAD_TRY(prad_gradient_products(slice->scratch, job->isa, &slice->grey, slice->size, APERTURE,
                                    &area, &products));
    PRAD_TRY(prad_structure_tensor(slice->scratch, job->isa, &products, BLOCK,
                                   &slice->response.area, &tensor));
    kernels->least_eigenvalue(&tensor, &slice->response);
    kernels->peaks(&slice->response, &slice->labels, false, &slice->peaks);
    for (int side = 0; side < PRAD_CORNER_SIDES; side++) {
        candidates found = {0};
        PRAD_TRY(list_candidates(slice, PRAD_CORNER_IN_REGION + side, &found));
        if (found.places != NULL) {
            PRAD_TRY(choose(job, &found, side, scatters));
        }
    }
    return PRAD_OK;
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const shi_tomasi_settings *chosen = settings;
    shi_tomasi_plan *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    *plan = (shi_tomasi_plan){{chosen->qualities.count, detect}, *chosen};
    prad_texts names = {0};
    for (size_t index = 0; index < chosen->qualities.count; index++) {
        PRAD_TRY(PRAD_NOTE(layout->arena, &names, "shi-tomasi(%s",
                           prad_text_of_number(layout->arena, chosen->qualities.items[index])));
    }
    return prad_corners_lay_out(layout, &plan->detector, &names);
}

static prad_status compute_region(const prad_region_job *job) {
    return prad_corners_compute(job, PRODUCT_MARGIN + PRAD_WIDEST_APERTURE / 2);
}

const prad_family prad_shi_tomasi_family = {
    .component = {.name = "shi_tomasi",
                  .help = "The number and spread of Shi-Tomasi corners in the region and the gland",
                  .settings = setting_table,
                  .size = sizeof(shi_tomasi_settings)},
    .kind = {.family = "Corners"},
    .stems = {"shi-tomasi"},
    .lay_out = lay_out,
    .compute_region = compute_region,
};
