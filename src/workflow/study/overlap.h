/* Keeping the patients that a model was trained on out of its external validation. */
#ifndef PRAD_WORKFLOW_STUDY_OVERLAP_H
#define PRAD_WORKFLOW_STUDY_OVERLAP_H

#include "workflow/analyses/analysis.h"

/* Writes the training record of the fitted studies. */
prad_status prad_overlap_record(const prad_findings *findings, const prad_model *model);

/* Takes their classes from the patients with a row in the model's record. If no labelled patient
 * would be left, it changes nothing and sets `is_whole`. */
prad_status prad_overlap_leave_out(prad_job *job, const prad_model *model,
                                   const prad_feature_table *table, const prad_verdicts *verdicts,
                                   bool *is_whole);

#endif
