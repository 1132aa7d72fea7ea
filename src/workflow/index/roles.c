/* The role that an image or a mask could have, judged on its own. */
#include "workflow/index/stages.h"

#include <math.h>
#include <string.h>

const char *const prad_index_role_names[PRAD_INDEX_NO_ROLE] = {
    "t2w",       "dwi", "adc",        "high_b",     "ktrans",
    "t2_echoes", "dce", "gland_mask", "zones_mask", "lesion_mask"};

static const double lowest_high_b = 1000;
/* A spin echo with times past these is T2-weighted. */
static const double shortest_t2_repetition_ms = 1500;
static const double shortest_t2_echo_ms = 70;

enum {
    FEWEST_ECHOES = 3, /* Two are proton density and T2, or Dixon. */
    FEWEST_UNNAMED_PHASES = 5
};

static bool has_sequence(const prad_index_item *item, const char *code) {
    return strstr(item->series.scanning_sequence, code) != NULL;
}

static bool is_axial(const prad_index_item *item, prad_words words) {
    const double *normal = item->series.normal;
    return fabs(normal[2]) >= fmax(fabs(normal[0]), fabs(normal[1])) &&
           (item->is_dicom || (words & PRAD_WORD_NOT_AXIAL) == 0);
}

static bool has_t2_timing(const prad_index_item *item) {
    const prad_dicom_series *series = &item->series;
    return has_sequence(item, "SE") && !has_sequence(item, "EP") && !has_sequence(item, "IR") &&
           series->repetition_time_ms >= shortest_t2_repetition_ms &&
           series->echo_times_ms.count == 1 &&
           series->echo_times_ms.items[0] >= shortest_t2_echo_ms;
}

static void propose_diffusion(prad_index_item *item, prad_words words) {
    const prad_numbers *b = &item->series.b_values;
    const bool is_calculated = (words & PRAD_WORD_CALCULATED) != 0;
    if (item->series.frames > 1) {
        item->role = PRAD_INDEX_DWI;
    } else if (is_calculated ||
               (b->count > 0 ? b->items[0] >= lowest_high_b : (words & PRAD_WORD_HIGH_B) != 0)) {
        item->role = PRAD_INDEX_HIGH_B;
    }
    if (!is_calculated && b->count == 1) {
        item->role = item->role == PRAD_INDEX_DWI ? PRAD_INDEX_NO_ROLE : item->role;
        item->part_of = PRAD_INDEX_DWI;
    }
    item->remark = "one diffusion image";
}

static void propose_t2(prad_index_item *item, prad_words words) {
    if ((words & PRAD_WORD_MAP) != 0) {
        item->remark = "a T2 map";
    } else if ((words & PRAD_WORD_NO_FAT) != 0) {
        item->remark = "fat-suppressed";
    } else if (!is_axial(item, words)) {
        item->remark = "not axial";
    } else {
        item->role = PRAD_INDEX_T2W;
    }
}

static void propose_by_contrast(prad_index_item *item, prad_words words) {
    const prad_dicom_series *series = &item->series;
    const bool is_series = series->frames > 1;
    const prad_numbers *b = &series->b_values;
    /* Philips writes b = 0 into every kind of image. */
    const bool has_b = b->count > 0 && (!item->is_dicom || b->items[b->count - 1] > 0);
    if (has_b || (words & (PRAD_WORD_DWI | PRAD_WORD_HIGH_B)) != 0) {
        propose_diffusion(item, words);
    } else if (is_series && !has_sequence(item, "GR") &&
               (series->echo_times_ms.count >= FEWEST_ECHOES ||
                (!item->is_dicom && (words & (PRAD_WORD_T2 | PRAD_WORD_ECHOES)) != 0))) {
        item->role = PRAD_INDEX_T2_ECHOES;
    } else if (is_series) {
        const bool has_phases = item->is_dicom && series->frames >= FEWEST_UNNAMED_PHASES &&
                                series->echo_times_ms.count <= 1 && has_sequence(item, "GR");
        item->role = has_phases || (words & PRAD_WORD_DCE) != 0 ? PRAD_INDEX_DCE : item->role;
    } else if ((words & PRAD_WORD_DCE) != 0) {
        item->part_of = PRAD_INDEX_DCE;
    } else if ((words & PRAD_WORD_ECHOES) != 0 && !item->is_dicom) {
        item->part_of = PRAD_INDEX_T2_ECHOES;
    } else if ((words & PRAD_WORD_T2) != 0 ||
               ((words & PRAD_WORD_T1) == 0 && has_t2_timing(item))) {
        propose_t2(item, words);
    }
}

void prad_index_propose_image(prad_index_item *item) {
    const prad_dicom_series *series = &item->series;
    /* An image type such as PROJECTION or EADC counts, but Siemens' "MAP" and GE's "T2" do not. */
    const prad_words typed =
        prad_words_in(series->image_type) & (PRAD_WORD_ADC | PRAD_WORD_EXPONENTIAL | PRAD_WORD_DWI |
                                             PRAD_WORD_CALCULATED | PRAD_WORD_OTHER_IMAGE);
    const prad_words words = item->words | typed;
    const bool is_single = series->frames == 1;
    item->role = PRAD_INDEX_NO_ROLE;
    item->part_of = PRAD_INDEX_NO_ROLE;
    if ((words & PRAD_WORD_KTRANS) != 0 && is_single) {
        item->role = PRAD_INDEX_KTRANS;
    } else if (item->is_dicom && strcmp(series->modality, "MR") != 0) {
        item->remark = "not MR";
    } else if ((words & PRAD_WORD_EXPONENTIAL) != 0 &&
               (words & (PRAD_WORD_ADC | PRAD_WORD_DWI)) != 0) {
        item->remark = "an exponential ADC";
    } else if ((words & PRAD_WORD_ADC) != 0 && is_single) {
        item->role = PRAD_INDEX_ADC;
    } else if ((words & PRAD_WORD_OTHER_IMAGE) == 0) {
        propose_by_contrast(item, words);
    }
}

prad_index_role prad_index_mask_role(prad_words words) {
    const prad_words zones = words & (PRAD_WORD_PZ | PRAD_WORD_TZ);
    if ((words & PRAD_WORD_OTHER_TISSUE) != 0) {
        return PRAD_INDEX_NO_ROLE;
    }
    if ((words & PRAD_WORD_LESION) != 0) {
        return PRAD_INDEX_LESION;
    }
    if (zones != 0 || (words & PRAD_WORD_ZONES) != 0) {
        return zones == PRAD_WORD_PZ || zones == PRAD_WORD_TZ ? PRAD_INDEX_NO_ROLE
                                                              : PRAD_INDEX_ZONES;
    }
    return (words & (PRAD_WORD_GLAND | PRAD_WORD_PROSTATE)) != 0 ? PRAD_INDEX_GLAND
                                                                 : PRAD_INDEX_NO_ROLE;
}
