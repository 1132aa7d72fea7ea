/* What predict says about each score, besides the number. */
#ifndef PRAD_WORKFLOW_MODEL_EXPLANATIONS_H
#define PRAD_WORKFLOW_MODEL_EXPLANATIONS_H

#include "workflow/model/model_file.h"
#include "workflow/model/verdicts.h"

/* Columns of text for predictions.csv: whether each probability is calibrated for the row's site,
 * and, if the recipe asks for drivers, those and the inputs outside the training range. A model of
 * several grade sets gets none. */
prad_status prad_explain_scores(prad_job *job, const prad_model *model,
                                const prad_feature_table *table, const prad_verdicts *verdicts,
                                prad_table *columns);

#endif
