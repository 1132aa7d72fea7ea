/* The chapters that every study of lesions gets, as far as its learner and its table allow. */
#ifndef PRAD_WORKFLOW_ANALYSES_EVIDENCE_H
#define PRAD_WORKFLOW_ANALYSES_EVIDENCE_H

#include "workflow/analyses/analysis.h"

/* Sensitivity and specificity, calibration and the decision curve. */
prad_status prad_evidence_of_decisions(prad_findings *findings);

/* The results by zone and by site. */
prad_status prad_evidence_of_subgroups(prad_findings *findings);

/* Adds cells and figures for the sensitivity and specificity among the members, or among all rows
 * for NULL. Dashes if the study made no calls. */
prad_status prad_evidence_add_rates(const prad_study *study, const bool *is_member,
                                    prad_chapter *chapter, prad_value *figures);

#endif
