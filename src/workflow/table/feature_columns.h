/* Which columns of a table are features. */
#ifndef PRAD_WORKFLOW_TABLE_FEATURE_COLUMNS_H
#define PRAD_WORKFLOW_TABLE_FEATURE_COLUMNS_H

#include "workflow/cohort/cohort.h"

/* Whether `name` equals one of the patterns or matches it as a shell would, in any case. */
bool prad_name_matches(const prad_texts *patterns, const char *name);

/* A feature's family or, for a name of PyRadiomics, its class. */
const char *prad_feature_group(const char *name);

/* The length of the filter and any prefix in a name of PyRadiomics; 0 for any other name. */
size_t prad_pyradiomics_prefix_length(const char *name);

/* Marks the columns that are features when no pattern says otherwise. `first_own` is the column
 * after `status` in a table that `extract` wrote, and 0 in any other. */
void prad_feature_columns_by_default(const prad_cohort *cohort, const prad_task_recipe *task,
                                     size_t first_own, bool *is_feature);

/* Marks the features under the task's patterns. */
prad_status prad_feature_columns_choose(prad_job *job, const prad_cohort *cohort,
                                        const prad_task_recipe *task, const bool *by_default,
                                        bool *is_feature);

/* A mistyped --exclude would let its column into the model, so each pattern must match a name. */
prad_status prad_refuse_idle_patterns(const prad_task_recipe *task, const prad_texts *names,
                                      prad_error *error);

#endif
