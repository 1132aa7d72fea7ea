/* The inputs of a model that come from a row's cells rather than from its images: its zone, and the
 * recipe's covariates. They are named zone=PZ, covariate:NAME and covariate:NAME=LEVEL. */
#ifndef PRAD_WORKFLOW_TABLE_FACTS_H
#define PRAD_WORKFLOW_TABLE_FACTS_H

#include "workflow/table/feature_table.h"

#define PRAD_ZONE_INPUT "zone="
#define PRAD_COVARIATE_INPUT "covariate:"

/* Refuses covariates that are absent, unreadable or the outcome, before any long work. */
prad_status prad_facts_check(prad_job *job, const prad_task_recipe *task,
                             const prad_cohort *cohort);

/* Appends them for training, with a level for each value that the rows have. */
prad_status prad_facts_add(prad_job *job, const prad_task_recipe *task, prad_feature_table *table);

/* Moves them from a model's `inputs` to `facts`. */
prad_status prad_facts_set_apart(prad_arena *arena, const prad_task_recipe *task,
                                 prad_texts *inputs, prad_texts *facts);

/* Appends those of a model. A level that it never saw sets no indicator, and is noted on its row.
 */
prad_status prad_facts_add_named(prad_job *job, const prad_task_recipe *task,
                                 const prad_texts *facts, prad_feature_table *table);

#endif
