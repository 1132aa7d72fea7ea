/* What the analyses of repeated scans share. */
#ifndef PRAD_WORKFLOW_REPEATABILITY_STUDY_H
#define PRAD_WORKFLOW_REPEATABILITY_STUDY_H

#include "workflow/analyses/analysis.h"
#include "workflow/repeatability/repeatability.h"

/* A study's rows by the first split of its hold-out. Without one, all are for training. */
typedef struct prad_split_rows {
    prad_selection training;
    prad_selection test;
} prad_split_rows;

prad_status prad_study_split(const prad_study *study, prad_split_rows *split);

/* The same, and the reliability of the headline's features over the training rows. */
prad_status prad_study_reliability(const prad_study *study, prad_split_rows *split,
                                   prad_reliability *reliability);

#endif
