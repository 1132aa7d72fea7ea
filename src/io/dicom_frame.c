#include "io/dicom_frame.h"

#include "base/number.h"
#include "io/dicom_source.h"
#include "io/dicom_tags.h"
#include "io/diffusivity.h"
#include "io/scanner.h"

#include <math.h>
#include <string.h>

static const prad_dicom_vendor_tag SIEMENS_MOSAIC_TILES = {"SIEMENS", "SIEMENS MR HEADER",
                                                           0x0019100A, "US"};
static const prad_dicom_vendor_tag GE_COMPONENT = {"GE", "GEMS_PARM_01", 0x0043102F, "SS"};
static const prad_dicom_vendor_tag PHILIPS_IMAGE_TYPE = {"Philips", "Philips MR Imaging DD 001",
                                                         0x20051011, "CS"};

/* Values of the image type, frame type or complex component. The first row that matches holds. */
static const struct {
    const char *word;
    prad_dicom_content content;
} CONTENT_WORDS[] = {
    {"LOCALIZER", PRAD_CONTENT_LOCALISER},
    {"EADC", PRAD_CONTENT_EXPONENTIAL_ADC},
    {"EXP", PRAD_CONTENT_EXPONENTIAL_ADC},
    {"ATTNTD", PRAD_CONTENT_EXPONENTIAL_ADC},
    {"DIFFUSION_ATTNTD", PRAD_CONTENT_EXPONENTIAL_ADC},
    {"ADC", PRAD_CONTENT_ADC},
    {"ADC_UNSPECIFIED", PRAD_CONTENT_ADC},
    {"FA", PRAD_CONTENT_OTHER_MAP},
    {"DIFFUSION_ANISO", PRAD_CONTENT_OTHER_MAP},
    {"DIFFUSION MAP", PRAD_CONTENT_OTHER_MAP},
    {"T1 MAP", PRAD_CONTENT_OTHER_MAP},
    {"T1_MAP", PRAD_CONTENT_OTHER_MAP},
    {"T2 MAP", PRAD_CONTENT_OTHER_MAP},
    {"T2_MAP", PRAD_CONTENT_OTHER_MAP},
    {"T2_STAR_MAP", PRAD_CONTENT_OTHER_MAP},
    {"T2_UNSPECIFIED", PRAD_CONTENT_OTHER_MAP},
    {"R2", PRAD_CONTENT_OTHER_MAP},
    {"FIELD_MAP", PRAD_CONTENT_OTHER_MAP},
    {"CALC_BVALUE", PRAD_CONTENT_COMPUTED_B},
    {"W", PRAD_CONTENT_WATER},
    {"WATER", PRAD_CONTENT_WATER},
    {"F", PRAD_CONTENT_FAT},
    {"FAT", PRAD_CONTENT_FAT},
    {"IP", PRAD_CONTENT_IN_PHASE},
    {"IN_PHASE", PRAD_CONTENT_IN_PHASE},
    {"OP", PRAD_CONTENT_OPPOSED_PHASE},
    {"OUT_OF_PHASE", PRAD_CONTENT_OPPOSED_PHASE},
    {"OPP_PHASE", PRAD_CONTENT_OPPOSED_PHASE},
    {"P", PRAD_CONTENT_PHASE},
    {"PHASE", PRAD_CONTENT_PHASE},
    {"PHASE MAP", PRAD_CONTENT_PHASE},
    {"R", PRAD_CONTENT_REAL},
    {"REAL", PRAD_CONTENT_REAL},
    {"I", PRAD_CONTENT_IMAGINARY},
    {"IMAGINARY", PRAD_CONTENT_IMAGINARY},
};

static prad_dicom_content read_content(const prad_dicom_source *source, const char *image_type) {
    const char *component =
        prad_source_text(source, PRAD_GROUP_FRAME_TYPE, PRAD_TAG_COMPLEX_COMPONENT);
    const char *philips_type = prad_source_vendor_text(source, &PHILIPS_IMAGE_TYPE);
    for (size_t i = 0; i < PRAD_COUNT_OF(CONTENT_WORDS); i++) {
        const char *word = CONTENT_WORDS[i].word;
        if (prad_dicom_has_value(image_type, word) || strcmp(component, word) == 0 ||
            strcmp(philips_type, word) == 0) {
            return CONTENT_WORDS[i].content;
        }
    }
    const char *description =
        prad_source_text(source, PRAD_GROUP_NONE, PRAD_TAG_SERIES_DESCRIPTION);
    if (prad_describes_exponential_adc(description)) {
        return PRAD_CONTENT_EXPONENTIAL_ADC;
    }
    if (prad_describes_computed_b(description)) {
        return PRAD_CONTENT_COMPUTED_B;
    }
    /* In a frame type these two name a weighting, but here a map. */
    if (strcmp(philips_type, "T1") == 0 || strcmp(philips_type, "T2") == 0) {
        return PRAD_CONTENT_OTHER_MAP;
    }
    const double part = prad_source_vendor_number(source, &GE_COMPONENT);
    return part == 1   ? PRAD_CONTENT_PHASE
           : part == 2 ? PRAD_CONTENT_REAL
           : part == 3 ? PRAD_CONTENT_IMAGINARY
                       : PRAD_CONTENT_MAGNITUDE;
}

static void read_geometry(const prad_dicom_source *source, prad_dicom_frame *frame) {
    frame->size[0] = prad_dicom_number(source->root, PRAD_TAG_COLUMNS);
    frame->size[1] = prad_dicom_number(source->root, PRAD_TAG_ROWS);
    /* The header gives the spacing between rows first. */
    double spacing[2];
    prad_source_numbers(source, PRAD_GROUP_MEASURES, PRAD_TAG_PIXEL_SPACING, spacing, 2);
    frame->spacing_mm[0] = spacing[1];
    frame->spacing_mm[1] = spacing[0];
    prad_source_numbers(source, PRAD_GROUP_ORIENTATION, PRAD_TAG_ORIENTATION, frame->orientation,
                        6);
    prad_source_numbers(source, PRAD_GROUP_POSITION, PRAD_TAG_POSITION, frame->position_mm, 3);
    frame->slice_spacing_mm =
        fabs(prad_source_number(source, PRAD_GROUP_MEASURES, PRAD_TAG_SLICE_SPACING));
    frame->thickness_mm = prad_source_number(source, PRAD_GROUP_MEASURES, PRAD_TAG_SLICE_THICKNESS);
}

/* From HHMMSS.FFFFFF, of which any tail may be missing, or the older HH:MM:SS.FFFFFF. */
static double seconds_of_day(const char *text) {
    double seconds = NAN;
    for (int unit = 3600; unit >= 1; unit /= 60) {
        const size_t length = strspn(text, "0123456789") < 2 ? 0
                              : unit > 1                     ? 2
                                                             : strspn(text, "0123456789.");
        double part = 0;
        if (length == 0 || !prad_number_parse(text, length, &part)) {
            break;
        }
        seconds = (isnan(seconds) ? 0 : seconds) + unit * part;
        text += length + (text[length] == ':');
    }
    return seconds;
}

/* The date is left aside: anonymisers shift it, and not every scanner moves it on at midnight. */
static double read_time_of_day(const prad_dicom_source *source) {
    const size_t date_length = 8;
    const char *stamp = prad_source_text(source, PRAD_GROUP_CONTENT, PRAD_TAG_FRAME_DATE_TIME);
    if (strlen(stamp) <= date_length) {
        const char *time = prad_source_text(source, PRAD_GROUP_NONE, PRAD_TAG_ACQUISITION_TIME);
        if (time[0] != '\0') {
            return seconds_of_day(time);
        }
        stamp = prad_source_text(source, PRAD_GROUP_NONE, PRAD_TAG_ACQUISITION_DATE_TIME);
    }
    return strlen(stamp) > date_length ? seconds_of_day(stamp + date_length) : NAN;
}

static double enhanced_or_classic(const prad_dicom_source *source, prad_dicom_tag group,
                                  prad_dicom_tag enhanced, prad_dicom_tag classic) {
    const double value = source->own != NULL ? prad_source_number(source, group, enhanced) : NAN;
    return isnan(value) ? prad_source_number(source, PRAD_GROUP_NONE, classic) : value;
}

static void read_timing(const prad_dicom_source *source, prad_dicom_frame *frame) {
    const double echo = enhanced_or_classic(source, PRAD_GROUP_ECHO, PRAD_TAG_EFFECTIVE_ECHO_TIME,
                                            PRAD_TAG_ECHO_TIME);
    frame->echo_time_ms = echo > 0 ? echo : NAN;
    frame->repetition_time_ms =
        prad_source_number(source, PRAD_GROUP_TIMING, PRAD_TAG_REPETITION_TIME);
    frame->time_point = enhanced_or_classic(source, PRAD_GROUP_CONTENT, PRAD_TAG_TIME_POINT_INDEX,
                                            PRAD_TAG_TIME_POINT_IDENTIFIER);
    frame->trigger_time_s = enhanced_or_classic(source, PRAD_GROUP_CARDIAC, PRAD_TAG_TRIGGER_DELAY,
                                                PRAD_TAG_TRIGGER_TIME) /
                            1000;
    frame->time_offset_s = prad_source_number(source, PRAD_GROUP_TIME_OFFSET, PRAD_TAG_TIME_OFFSET);
    frame->time_of_day_s = read_time_of_day(source);
    frame->acquisition_number =
        prad_source_number(source, PRAD_GROUP_NONE, PRAD_TAG_ACQUISITION_NUMBER);
    frame->instance_number = prad_dicom_number(source->root, PRAD_TAG_INSTANCE_NUMBER);
}

static prad_status read_frame(prad_dicom_source source, prad_dicom_item *own,
                              prad_dicom_frame *frame) {
    PRAD_SCRATCH(scratch);
    source.scratch = &scratch;
    source.own = own;
    source.own_classic =
        prad_dicom_first(own, prad_dicom_private(own, "Philips MR Imaging DD 005", 0x2005140F));
    if (source.own_classic == NULL) {
        source.own_classic = prad_dicom_first(own, PRAD_GROUP_CONVERTED_OWN);
    }
    const char *image_type = prad_source_text(&source, PRAD_GROUP_FRAME_TYPE, PRAD_TAG_FRAME_TYPE);
    if (image_type[0] == '\0') {
        image_type = prad_source_text(&source, PRAD_GROUP_NONE, PRAD_TAG_IMAGE_TYPE);
    }
    read_geometry(&source, frame);
    read_timing(&source, frame);
    prad_source_diffusion(&source, image_type, frame);
    PRAD_TRY(prad_source_scale(&source, frame));
    frame->content = frame->adc_unit > 0 ? PRAD_CONTENT_ADC : read_content(&source, image_type);
    frame->is_mosaic = prad_dicom_has_value(image_type, "MOSAIC") ||
                       prad_dicom_has_value(image_type, "VFRAME") ||
                       prad_source_vendor_number(&source, &SIEMENS_MOSAIC_TILES) > 1;
    return prad_arena_status(&scratch);
}

uint64_t prad_dicom_frame_of_reference(prad_arena *arena, prad_dicom_item *item) {
    const char *uid = prad_dicom_text(arena, item, PRAD_TAG_FRAME_OF_REFERENCE_UID);
    return uid[0] != '\0' ? prad_digest(uid, strlen(uid)) : 0;
}

prad_status prad_dicom_frames_read(prad_arena *arena, const char *path, prad_dicom_item *root,
                                   prad_dicom_frames *frames) {
    PRAD_SCRATCH(scratch);
    prad_dicom_items groups;
    PRAD_TRY(prad_dicom_sequence(&scratch, root, PRAD_TAG_PER_FRAME_GROUPS, &groups));
    prad_dicom_item *shared = prad_dicom_first(root, PRAD_TAG_SHARED_GROUPS);
    const prad_dicom_source source = {
        .root = root,
        .shared = shared,
        .shared_classic = prad_dicom_first(shared, PRAD_GROUP_CONVERTED_SHARED),
        .manufacturer = prad_dicom_text(&scratch, root, PRAD_TAG_MANUFACTURER)};
    const char *instance_uid = prad_dicom_text(arena, root, PRAD_TAG_SOP_INSTANCE_UID);
    const uint64_t scanner = prad_scanner_digest(
        source.manufacturer, prad_dicom_text(&scratch, root, PRAD_TAG_MODEL_NAME),
        prad_dicom_number(root, PRAD_TAG_FIELD_STRENGTH));
    const uint64_t frame_of_reference = prad_dicom_frame_of_reference(&scratch, root);
    frames->count = groups.count > 0 ? groups.count : 1;
    PRAD_NEW(arena, frames->items, frames->count);
    for (size_t i = 0; i < frames->count; i++) {
        frames->items[i] = (prad_dicom_frame){.path = path,
                                              .instance_uid = instance_uid,
                                              .index = i,
                                              .frame_of_reference = frame_of_reference,
                                              .scanner = scanner};
        PRAD_TRY(read_frame(source, groups.count > 0 ? groups.items[i] : NULL, &frames->items[i]));
    }
    PRAD_TRY(prad_arena_status(&scratch));
    return prad_arena_status(arena);
}
