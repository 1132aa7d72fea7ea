#include "workflow/table/feature_table.h"

#include "io/clinical.h"

prad_status prad_feature_table_start(prad_job *job, const prad_cohort *cohort,
                                     prad_feature_table *table) {
    const size_t rows = cohort->table.row_count;
    *table = (prad_feature_table){.cohort = cohort};
    PRAD_NEW(job->arena, table->failures, rows);
    PRAD_NEW(job->arena, table->notes, rows);
    PRAD_NEW(job->arena, table->zones, rows);
    PRAD_NEW(job->arena, table->is_carried, cohort->table.column_count);
    const prad_column *zone = prad_cohort_column(cohort, "zone");
    for (size_t row = 0; row < rows; row++) {
        const char *cell = prad_cell_if_given(zone, row);
        const char *known = prad_zone_parse(cell);
        table->zones[row] = known != NULL ? known : cell;
    }
    /* Paths are relative to the table, so they would be wrong beside an output. */
    for (size_t index = 0; index < cohort->table.column_count; index++) {
        table->is_carried[index] = cohort->roles[index].kind <= PRAD_COLUMN_FACT;
    }
    return PRAD_OK;
}

prad_status prad_feature_table_add(prad_arena *arena, prad_feature_table *table, const char *name,
                                   double *values) {
    PRAD_GROW(arena, table->values, table->names.count);
    table->values[table->names.count] = values;
    return prad_texts_add(arena, &table->names, name);
}
