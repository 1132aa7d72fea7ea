/* The outputs that have a line for each row of the user's table, in its order. */
#ifndef PRAD_WORKFLOW_OUTPUT_ROW_FILES_H
#define PRAD_WORKFLOW_OUTPUT_ROW_FILES_H

#include "workflow/model/verdicts.h"

/* Writes the features, and beside them the image settings that they were extracted under. */
prad_status prad_write_features(prad_job *job, const prad_feature_table *table, const char *path);

/* Writes predictions.csv. Rows with no score are left out. With `remarks`, which are further
 * columns and may be none, those that failed stay, and a last column says why. */
prad_status prad_write_predictions(prad_job *job, const prad_feature_table *table,
                                   const prad_verdicts *verdicts, const prad_table *remarks);

#endif
