/* Classes from a column of Grade Groups or Gleason scores. */
#ifndef PRAD_WORKFLOW_COHORT_OUTCOME_GRADES_H
#define PRAD_WORKFLOW_COHORT_OUTCOME_GRADES_H

#include "workflow/cohort/outcome.h"

/* Fills in the class of each row of `classes->column`, and the classes' names. */
prad_status prad_classify_grades(prad_job *job, const prad_cohort *cohort,
                                 const prad_task_recipe *task, bool is_gleason,
                                 prad_classes *classes);

#endif
