/* From a frame's stored numbers to its values and their unit. */
#include "io/dicom_source.h"
#include "io/dicom_tags.h"
#include "io/diffusivity.h"

#include <math.h>
#include <string.h>

static const prad_dicom_vendor_tag PHILIPS_SCALE_SLOPE = {"Philips", "Philips MR Imaging DD 001",
                                                          0x2005100E, "FL"};
/* Where Philips keeps the rescaling when it is set to export none. */
static const prad_dicom_vendor_tag PHILIPS_INTERCEPT = {"Philips", "Philips MR Imaging DD 005",
                                                        0x20051409, "DS"};
static const prad_dicom_vendor_tag PHILIPS_SLOPE = {"Philips", "Philips MR Imaging DD 005",
                                                    0x2005140A, "DS"};
static const prad_dicom_vendor_tag PHILIPS_TYPE = {"Philips", "Philips MR Imaging DD 005",
                                                   0x2005140B, "LO"};

typedef struct mapping {
    prad_dicom_scale scale;
    double adc_unit;
    bool has_unit;
    double first_mapped;
} mapping;

static mapping read_real_world(const prad_dicom_source *source, prad_dicom_item *item) {
    prad_dicom_item *units = prad_dicom_first(item, PRAD_TAG_MEASUREMENT_UNITS);
    const char *code = prad_dicom_text(source->scratch, units, PRAD_TAG_CODE_VALUE);
    const char *meaning = prad_dicom_text(source->scratch, units, PRAD_TAG_CODE_MEANING);
    const double adc_unit = prad_diffusivity_unit(code) > 0 ? prad_diffusivity_unit(code)
                                                            : prad_diffusivity_unit(meaning);
    return (mapping){{prad_dicom_number(item, PRAD_TAG_REAL_WORLD_SLOPE),
                      prad_dicom_number(item, PRAD_TAG_REAL_WORLD_INTERCEPT)},
                     adc_unit,
                     adc_unit > 0 || (code[0] != '\0' && strcmp(code, "1") != 0),
                     prad_dicom_number(item, PRAD_TAG_FIRST_VALUE_MAPPED)};
}

/* A mapping may be a table, or hold only for one range of the stored numbers (PS3.3 C.7.6.16.2.11).
 */
static bool is_curved(const prad_dicom_source *source, const prad_dicom_items *items,
                      const mapping *chosen) {
    bool curved = false;
    for (size_t i = 0; i < items->count; i++) {
        const mapping other = read_real_world(source, items->items[i]);
        const bool is_other_range = other.adc_unit == chosen->adc_unit &&
                                    fabs(other.first_mapped - chosen->first_mapped) > 0;
        curved |= other.adc_unit > 0 && (chosen->adc_unit == 0 || is_other_range);
    }
    return curved;
}

/* Of several linear mappings, the first to a diffusivity, or else the first. */
static prad_status choose_real_world(const prad_dicom_source *source, mapping *chosen,
                                     bool *curved) {
    prad_dicom_item *const holders[] = {source->own, source->shared, source->root};
    prad_dicom_items items = {0};
    for (size_t i = 0; i < PRAD_COUNT_OF(holders) && items.count == 0; i++) {
        PRAD_TRY(
            prad_dicom_sequence(source->scratch, holders[i], PRAD_TAG_REAL_WORLD_MAPPINGS, &items));
    }
    *chosen = (mapping){.scale = {NAN, NAN}};
    for (size_t i = 0; i < items.count && chosen->adc_unit == 0; i++) {
        const mapping next = read_real_world(source, items.items[i]);
        if (!isnan(next.scale.slope) && (isnan(chosen->scale.slope) || next.adc_unit > 0)) {
            *chosen = next;
        }
    }
    *curved = is_curved(source, &items, chosen);
    return PRAD_OK;
}

/* An absent or empty element has its default. One that is no number stays NaN, and is refused. */
static double rescale_number(const prad_dicom_source *source, prad_dicom_tag tag,
                             double if_absent) {
    return prad_source_text(source, PRAD_GROUP_TRANSFORMATION, tag)[0] == '\0'
               ? if_absent
               : prad_source_number(source, PRAD_GROUP_TRANSFORMATION, tag);
}

static mapping read_rescale(const prad_dicom_source *source, const mapping *real_world) {
    const bool is_public =
        prad_source_text(source, PRAD_GROUP_TRANSFORMATION, PRAD_TAG_RESCALE_SLOPE)[0] != '\0';
    const double private_slope = prad_source_vendor_number(source, &PHILIPS_SLOPE);
    if (!is_public && private_slope > 0) {
        const double intercept = prad_source_vendor_number(source, &PHILIPS_INTERCEPT);
        return (mapping){.scale = {private_slope, isnan(intercept) ? 0 : intercept},
                         .adc_unit =
                             prad_diffusivity_unit(prad_source_vendor_text(source, &PHILIPS_TYPE))};
    }
    if (!is_public && !isnan(real_world->scale.slope)) {
        return *real_world;
    }
    return (mapping){.scale = {rescale_number(source, PRAD_TAG_RESCALE_SLOPE, 1),
                               rescale_number(source, PRAD_TAG_RESCALE_INTERCEPT, 0)},
                     .adc_unit = prad_diffusivity_unit(prad_source_text(
                         source, PRAD_GROUP_TRANSFORMATION, PRAD_TAG_RESCALE_TYPE))};
}

prad_status prad_source_scale(const prad_dicom_source *source, prad_dicom_frame *frame) {
    /* Both kinds of mapping start from the stored numbers, so only one applies. */
    mapping chosen;
    PRAD_TRY(choose_real_world(source, &chosen, &frame->has_curved_scale));
    const mapping rescale = read_rescale(source, &chosen);
    if (!chosen.has_unit || (chosen.adc_unit == 0 && rescale.adc_unit > 0)) {
        chosen = rescale;
    }
    frame->bits_allocated = prad_dicom_number(source->root, PRAD_TAG_BITS_ALLOCATED);
    frame->is_signed = prad_dicom_number(source->root, PRAD_TAG_PIXEL_REPRESENTATION) == 1;
    frame->declared = chosen.scale;
    frame->adc_unit = chosen.adc_unit;
    const double gain = prad_source_vendor_number(source, &PHILIPS_SCALE_SLOPE);
    frame->philips_slope = gain > 0 ? gain : NAN;
    return PRAD_OK;
}
