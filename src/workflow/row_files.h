/* The outputs that have a line for each row of the user's table, in its order. */
#ifndef PRAD_WORKFLOW_ROW_FILES_H
#define PRAD_WORKFLOW_ROW_FILES_H

#include "workflow/verdicts.h"

/* Writes the features, and beside them the image settings that they were extracted under. */
prad_status prad_write_features(prad_job *job, const prad_feature_table *table, const char *path);

/* Writes predictions.csv. Rows with no score are left out, unless `with_status` asks for a column
 * that says why they have none. */
prad_status prad_write_predictions(prad_job *job, const prad_feature_table *table,
                                   const prad_verdicts *verdicts, bool with_status);

#endif
