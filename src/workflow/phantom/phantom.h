/* A synthetic cohort of prostate-like exams. */
#ifndef PRAD_WORKFLOW_PHANTOM_PHANTOM_H
#define PRAD_WORKFLOW_PHANTOM_PHANTOM_H

#include "base/parallel.h"

#include <stdint.h>

typedef enum prad_phantom_kind {
    PRAD_PHANTOM_GRADING,   /* A row per lesion, with T2w, diffusion and echoes. */
    PRAD_PHANTOM_RESCANS,   /* The same without echoes, and every patient scanned twice. */
    PRAD_PHANTOM_DETECTION, /* A row per exam from three sites, with T2w, diffusion and contrast. */
    PRAD_PHANTOM_GRADES_APART, /* As for grading, but each grade has a look of its own. */
} prad_phantom_kind;

typedef struct prad_phantom_cohort {
    prad_phantom_kind kind;
    size_t patients;
    uint64_t seed;
} prad_phantom_cohort;

/* Writes the exams into `folder`, and last of all their table, cohort.csv. */
prad_status prad_phantom_write_cohort(const prad_runtime *runtime, const char *folder,
                                      const prad_phantom_cohort *cohort, prad_error *error);

#endif
