#include "prep/adc_unit.h"

#include "num/order.h"

/* In mm²/s. The range is narrower than the steps between the factors, so at most one fits. */
static const double LEAST_MEDIAN = 0.2e-3;
static const double GREATEST_MEDIAN = 3.0e-3;
static const double factors[] = {1, 1e-3, 1e-6};

/* The positive values of `box`, or of the part of it in `region` if that is not NULL. */
static prad_status positive_values(prad_arena *arena, const prad_volume *map, const prad_box *box,
                                   const prad_region *region, prad_numbers *values) {
    prad_patch patch;
    PRAD_TRY(prad_volume_patch(arena, map, 0, box, &patch));
    *values = (prad_numbers){.items = patch.values};
    for (size_t index = 0; index < prad_box_count(box); index++) {
        if (patch.values[index] > 0 && (region == NULL || region->inside[index] != 0)) {
            values->items[values->count++] = patch.values[index];
        }
    }
    return PRAD_OK;
}

/* From the middle third of each axis, or from everywhere if a masked map is blank there. */
static prad_status central_values(prad_arena *arena, const prad_volume *map, prad_numbers *values) {
    const prad_box whole = prad_grid_box(&map->grid);
    prad_box centre;
    for (int axis = 0; axis < 3; axis++) {
        centre.start[axis] = whole.size[axis] / 3;
        centre.size[axis] = whole.size[axis] - 2 * centre.start[axis];
    }
    PRAD_TRY(positive_values(arena, map, &centre, NULL, values));
    return values->count > 0 ? PRAD_OK : positive_values(arena, map, &whole, NULL, values);
}

/* A ratio of two signals passes 1 only in stray voxels of noise. */
static bool stays_within_one(prad_numbers *values) {
    return prad_quantile(values->items, values->count, 0.99) <= 1;
}

prad_status prad_adc_unit_factor(const prad_volume *map, const prad_region *gland, double *factor,
                                 prad_error *error) {
    if (map->is_exponential_adc) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "its header says that it is an exponential ADC, a ratio of two signals");
    }
    PRAD_SCRATCH(scratch);
    prad_numbers central;
    prad_numbers tissue = {0};
    PRAD_TRY(central_values(&scratch, map, &central));
    if (central.count == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "the ADC map has no positive voxel");
    }
    if (gland != NULL) {
        PRAD_TRY(positive_values(&scratch, map, &gland->box, gland, &tissue));
    }
    tissue = tissue.count > 0 ? tissue : central;
    const double median = prad_quantile(tissue.items, tissue.count, 0.5);
    if (median * 1e-3 >= LEAST_MEDIAN && stays_within_one(&tissue) && stays_within_one(&central)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the map lies between 0 and 1 with a median of %.3g, like an exponential "
                         "ADC, so its unit is unclear",
                         median);
    }
    for (size_t index = 0; index < PRAD_COUNT_OF(factors); index++) {
        if (median * factors[index] >= LEAST_MEDIAN && median * factors[index] <= GREATEST_MEDIAN) {
            *factor = factors[index];
            return PRAD_OK;
        }
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "the median ADC is %.4g, which is not 0.2 to 3.0 ×10⁻³ mm²/s whether the unit "
                     "is mm²/s, 10⁻³ mm²/s or 10⁻⁶ mm²/s",
                     median);
}
