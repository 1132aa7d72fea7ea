#include "learn/patient_table.h"

struct prad_patient_table {
    prad_units patients;
    double **of_feature;
};

typedef struct measuring {
    const prad_training *whole;
    prad_column_figures measure;
    const prad_patient_table *table;
} measuring;

static prad_status measure_column(void *shared, size_t column, const prad_runtime *runtime,
                                  prad_error *error) {
    (void)runtime;
    (void)error;
    const measuring *job = shared;
    const prad_training *whole = job->whole;
    PRAD_SCRATCH(scratch);
    double *values = NULL;
    PRAD_NEW_UNSET(&scratch, values, whole->rows);
    prad_training_copy_column(whole, column, values);
    return job->measure(&(prad_weighted_rows){whole->rows, values, whole->weight, whole->positive},
                        &job->table->patients, job->table->of_feature[whole->feature[column]]);
}

prad_status prad_patient_table_make(prad_arena *arena, const prad_runtime *runtime,
                                    const prad_training *whole, prad_column_figures measure,
                                    const prad_patient_table **table) {
    prad_patient_table *made = NULL;
    PRAD_NEW(arena, made, 1);
    *table = made;
    PRAD_TRY(prad_units_of(arena, whole, true, &made->patients));
    PRAD_NEW(arena, made->of_feature,
             whole->columns > 0 ? whole->feature[whole->columns - 1] + 1 : 0);
    for (size_t column = 0; column < whole->columns; column++) {
        PRAD_NEW(arena, made->of_feature[whole->feature[column]], made->patients.count + 1);
    }
    prad_error unused = {0};
    return prad_parallel_for(runtime, NULL, whole->columns, measure_column,
                             &(measuring){whole, measure, made}, &unused);
}

/* The place of the fold's figures, or SIZE_MAX if the table has none for it. */
static size_t place_of_fold(const prad_units *patients, const prad_fit_context *context) {
    if (context->held_count == 0) {
        return patients->count;
    }
    for (size_t patient = 0; patient < patients->count; patient++) {
        const size_t *rows = patients->first_row + patient;
        if (context->held[0] == rows[0] && context->held_count == rows[1] - rows[0] &&
            context->held[context->held_count - 1] == rows[1] - 1) {
            return patient;
        }
    }
    return SIZE_MAX;
}

prad_status prad_patient_figures(prad_arena *arena, const prad_fit_context *context,
                                 const prad_patient_table *table, const prad_training *training,
                                 prad_column_figures measure, double **figures) {
    PRAD_SCRATCH(scratch);
    size_t place = table != NULL ? place_of_fold(&table->patients, context) : SIZE_MAX;
    if (place == SIZE_MAX) {
        PRAD_TRY(prad_patient_table_make(&scratch, context->runtime, training, measure, &table));
        place = table->patients.count;
    }
    PRAD_NEW(arena, *figures, training->columns);
    for (size_t column = 0; column < training->columns; column++) {
        (*figures)[column] = table->of_feature[training->feature[column]][place];
    }
    return PRAD_OK;
}
