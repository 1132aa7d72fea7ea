/* Applying the parts of a saved model of lesions to a table of features. */
#ifndef PRAD_WORKFLOW_MODEL_SCORING_H
#define PRAD_WORKFLOW_MODEL_SCORING_H

#include "workflow/model/model_file.h"
#include "workflow/model/verdicts.h"

/* Drops the parts for zones that the cohort lacks, and starts a verdict for each of the rest.
 * `inputs` are the features that they need between them. */
prad_status prad_scoring_start(prad_job *job, const prad_cohort *cohort, prad_model *model,
                               prad_verdicts *verdicts, prad_texts *inputs);

/* The predictor's inputs and the sites, for every row. */
prad_status prad_scoring_rows(prad_job *job, prad_arena *arena, const prad_predictor *predictor,
                              const prad_feature_table *table, prad_new_rows *rows);

/* Sets the verdict's lists for every row, of any zone. */
prad_status prad_scoring_predict(prad_job *job, const prad_predictor *predictor,
                                 const prad_feature_table *table, prad_verdict *verdict);

/* Fills in the scores. A row that a part cannot score, or that no part is for, is told and marked
 * as failed; it is an error if all are. By patient, only the highest lesion keeps its score. */
prad_status prad_scoring_apply(prad_job *job, const prad_model *model, prad_feature_table *table,
                               prad_verdicts *verdicts);

#endif
