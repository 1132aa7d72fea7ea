/* Columns that identify something, in a table that does not say so. */
#ifndef PRAD_WORKFLOW_COHORT_IDENTIFIERS_H
#define PRAD_WORKFLOW_COHORT_IDENTIFIERS_H

#include "workflow/cohort/cohort.h"

/* Such as id, "Patient #", case_no, MRN or scanID. */
bool prad_name_is_identifier(const char *name);

/* With no patient column each row is a patient, unless a column of identifiers repeats one. Columns
 * that match `exclude` are not looked at. */
prad_status prad_refuse_hidden_patients(prad_job *job, const prad_cohort *cohort,
                                        const prad_texts *exclude);

#endif
