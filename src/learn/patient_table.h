/* A figure for each feature on all rows and without each patient in turn. A filter prepares one, so
 * that leaving a patient out costs it nothing. */
#ifndef PRAD_LEARN_PATIENT_TABLE_H
#define PRAD_LEARN_PATIENT_TABLE_H

#include "learn/step.h"
#include "learn/units.h"
#include "learn/weighted.h"

/* Sets figures[patient] without that patient, and figures[patients->count] with all. */
typedef prad_status (*prad_column_figures)(const prad_weighted_rows *column,
                                           const prad_units *patients, double *figures);

typedef struct prad_patient_table prad_patient_table;

prad_status prad_patient_table_make(prad_arena *arena, const prad_runtime *runtime,
                                    const prad_training *whole, prad_column_figures measure,
                                    const prad_patient_table **table);

/* The figure of each training column. It comes from `table` if there is one and the fold holds out
 * one patient or none, and otherwise from the rows. */
prad_status prad_patient_figures(prad_arena *arena, const prad_fit_context *context,
                                 const prad_patient_table *table, const prad_training *training,
                                 prad_column_figures measure, double **figures);

#endif
