/* The b-value and gradient of a frame. */
#include "data/distance.h"
#include "io/dicom_source.h"
#include "io/dicom_tags.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const prad_dicom_vendor_tag SIEMENS_B = {"SIEMENS", "SIEMENS MR HEADER", 0x0019100C, "IS"};
static const prad_dicom_vendor_tag SIEMENS_XA_B = {"SIEMENS", "SIEMENS MR SDI 02", 0x00211105,
                                                   "IS"};
static const prad_dicom_vendor_tag SIEMENS_GRADIENT = {"SIEMENS", "SIEMENS MR HEADER", 0x0019100E,
                                                       "FD"};
static const prad_dicom_vendor_tag GE_B = {"GE", "GEMS_PARM_01", 0x00431039, "IS"};
static const prad_dicom_vendor_tag GE_GRADIENT_X = {"GE", "GEMS_ACQU_01", 0x001910BB, "DS"};
static const prad_dicom_vendor_tag PHILIPS_GRADIENT_X = {"Philips", "Philips MR Imaging DD 001",
                                                         0x200510B0, "FL"};
static const prad_dicom_vendor_tag PHILIPS_B = {"Philips", "Philips Imaging DD 001", 0x20011003,
                                                "FL"};
static const prad_dicom_vendor_tag PHILIPS_DIRECTION = {"Philips", "Philips Imaging DD 001",
                                                        0x20011004, "CS"};
static const prad_dicom_vendor_tag PHILIPS_TECHNIQUE = {"Philips", "Philips Imaging DD 001",
                                                        0x20011020, "LO"};

/* Philips marks an unused b-value with 1.7e38. */
static const double GREATEST_B = 1e5;

/* Siemens names such as "*ep_b800t" or "ep_b1000#3". In "*ep_b50_800", the numbers are the range
 * that a map was computed from. */
static double b_from_name(const char *name) {
    name += name[0] == '*';
    if (strlen(name) < 5 || strncmp(name + 2, "_b", 2) != 0 ||
        strspn(name + 4, "0123456789") == 0) {
        return NAN;
    }
    char *end = NULL;
    const long b = strtol(name + 4, &end, 10);
    return *end == '_' ? NAN : (double)b;
}

/* The element is a spare one, which spin and gradient echo sequences use for other things. */
static double b_from_ge(const prad_dicom_source *source, const char *sequence) {
    const bool may_be_diffusion = sequence[0] == '\0' || prad_dicom_has_value(sequence, "EP") ||
                                  prad_dicom_has_value(sequence, "RM");
    return may_be_diffusion ? fmod(prad_source_vendor_number(source, &GE_B), 1e9) : NAN;
}

/* Toshiba, now Canon, leaves the element out of the images without diffusion weighting. */
static bool implies_zero(const prad_dicom_source *source, const char *sequence) {
    return prad_dicom_has_value(sequence, "EP") &&
           (strncasecmp(source->manufacturer, "TOSHIBA", 7) == 0 ||
            strncasecmp(source->manufacturer, "Canon", 5) == 0);
}

/* From three elements in a row. */
static void read_parts(const prad_dicom_source *source, prad_dicom_vendor_tag part,
                       double gradient[3]) {
    for (int axis = 0; axis < 3; axis++, part.tag++) {
        gradient[axis] = prad_source_vendor_number(source, &part);
    }
}

/* In a scan of several shells GE gives each image the greatest b-value, and shortens its gradient.
 * The margins and the rounding are dcm2niix's, so that the two agree. */
static double b_of_shell(const prad_dicom_source *source, double nominal) {
    const double step = 5;
    double gradient[3];
    read_parts(source, GE_GRADIENT_X, gradient);
    const double length = sqrt(prad_dot(gradient, gradient));
    return nominal > 0 && length > 0.03 && length < 0.97
               ? step * fmax(round(nominal * length * length / step), 1)
               : nominal;
}

static void read_gradient(const prad_dicom_source *source, const char *directionality,
                          prad_dicom_frame *frame) {
    double *gradient = frame->gradient;
    prad_dicom_item *holder =
        prad_source_holder(source, PRAD_GROUP_DIFFUSION, PRAD_TAG_GRADIENT_DIRECTION);
    if (prad_dicom_numbers(prad_dicom_first(holder, PRAD_TAG_GRADIENT_DIRECTION),
                           PRAD_TAG_GRADIENT_ORIENTATION, NULL, gradient, 3) != 3) {
        prad_source_numbers(source, PRAD_GROUP_NONE, PRAD_TAG_GRADIENT_ORIENTATION, gradient, 3);
    }
    if (isnan(gradient[0])) {
        prad_source_vendor_numbers(source, &SIEMENS_GRADIENT, gradient, 3);
    }
    if (isnan(gradient[0]) && frame->b_value > 0) {
        read_parts(source, PHILIPS_GRADIENT_X, gradient);
    }
    if (isnan(gradient[0]) && frame->b_value > 0) {
        read_parts(source, GE_GRADIENT_X, gradient);
    }
    frame->is_trace = frame->b_value > 0 &&
                      (strcmp(directionality, "ISOTROPIC") == 0 ||
                       strcmp(prad_source_vendor_text(source, &PHILIPS_DIRECTION), "I") == 0 ||
                       (gradient[0] == 0 && gradient[1] == 0 && gradient[2] == 0));
}

/* Nothing else may mark the b = 0 part of a scan that was saved as a series per b-value. */
static bool is_described_as_diffusion(const prad_dicom_source *source) {
    const char *text = prad_source_text(source, PRAD_GROUP_NONE, PRAD_TAG_SERIES_DESCRIPTION);
    return strcasestr(text, "dwi") != NULL || strcasestr(text, "diff") != NULL ||
           strcasestr(text, "b0") != NULL || strcasestr(text, "b=0") != NULL;
}

void prad_source_diffusion(const prad_dicom_source *source, const char *image_type,
                           prad_dicom_frame *frame) {
    const char *sequence = prad_source_text(source, PRAD_GROUP_NONE, PRAD_TAG_SCANNING_SEQUENCE);
    const char *directionality =
        prad_source_text(source, PRAD_GROUP_DIFFUSION, PRAD_TAG_DIRECTIONALITY);
    const double named =
        b_from_name(prad_source_text(source, PRAD_GROUP_NONE, PRAD_TAG_SEQUENCE_NAME));
    const double by_rank[] = {
        prad_source_number(source, PRAD_GROUP_DIFFUSION, PRAD_TAG_B_VALUE),
        prad_source_vendor_number(source, &SIEMENS_B),
        prad_source_vendor_number(source, &SIEMENS_XA_B),
        b_from_ge(source, sequence),
        prad_source_vendor_number(source, &PHILIPS_B),
        named,
        strcmp(directionality, "NONE") == 0 || implies_zero(source, sequence) ? 0 : NAN,
    };
    frame->b_value = NAN;
    for (size_t rank = 0; rank < PRAD_COUNT_OF(by_rank) && isnan(frame->b_value); rank++) {
        frame->b_value = by_rank[rank] >= 0 && by_rank[rank] <= GREATEST_B ? by_rank[rank] : NAN;
    }
    frame->b_value = b_of_shell(source, frame->b_value);
    frame->is_diffusion =
        frame->b_value > 0 || (frame->b_value == 0 && is_described_as_diffusion(source)) ||
        !isnan(named) || prad_dicom_has_value(image_type, "DIFFUSION") ||
        (prad_dicom_has_value(sequence, "EP") && !prad_dicom_has_value(sequence, "GR")) ||
        strncmp(prad_source_vendor_text(source, &PHILIPS_TECHNIQUE), "Dwi", 3) == 0;
    read_gradient(source, directionality, frame);
}
