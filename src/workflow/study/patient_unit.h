/* --unit patient: one label for each patient, and the score of the highest lesion. */
#ifndef PRAD_WORKFLOW_STUDY_PATIENT_UNIT_H
#define PRAD_WORKFLOW_STUDY_PATIENT_UNIT_H

#include "workflow/study/sample.h"

/* Refuses a recipe whose tasks or splits cannot be those of patients. */
prad_status prad_patient_unit_check(prad_job *job, const prad_recipe *recipe);

/* Gives every row its patient's class: that of the highest grade, or else positive if any row is.
 */
prad_status prad_classes_share_by_patient(prad_job *job, const prad_cohort *cohort,
                                          prad_classes *classes);

/* Turns a sample of lesions into one of their patients, whose first rows stand for them. */
prad_status prad_sample_join_patients(prad_arena *arena, prad_sample *sample);

/* Lets each patient's highest lesion stand for it. `scores` are by the table's rows, or NaN. */
void prad_sample_follow_highest(prad_sample *sample, const double *scores);

/* Sets the scores of all but each patient's highest lesion to NaN. */
prad_status prad_keep_highest_scores(const prad_cohort *cohort, double *scores);

#endif
