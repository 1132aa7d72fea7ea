/* The files of one visit of a phantom to a scanner. */
#ifndef PRAD_WORKFLOW_PHANTOM_EXAM_H
#define PRAD_WORKFLOW_PHANTOM_EXAM_H

#include "base/arena.h"
#include "workflow/phantom/anatomy.h"

typedef struct prad_phantom_scanner {
    const char *site;
    double t2w_pixel_mm;
    double t2w_echo_time_ms;
    double noise;     /* Relative to the usual. */
    double coil_bias; /* Above 0 for an endorectal coil. */
    double motion_mm; /* Of the patient, between sequences. */
    size_t b_value_count;
    bool has_echoes;
    bool has_contrast;
} prad_phantom_scanner;

/* Each file is named after its column of the cohort, and ends in .nii.gz. */
prad_status prad_phantom_write_exam(const char *folder, const prad_anatomy *anatomy,
                                    const prad_phantom_scanner *scanner, prad_random random,
                                    prad_error *error);

#endif
