#include "workflow/output/row_files.h"

#include "io/table_file.h"
#include "workflow/model/model_file.h"

#include <string.h>
#include <strings.h>

static prad_status add_column(prad_arena *arena, prad_table *output, prad_column column) {
    PRAD_GROW(arena, output->columns, output->column_count);
    output->columns[output->column_count++] = column;
    return PRAD_OK;
}

/* A column with a role is headed by it, so that the output needs no --column. One whose name is
 * taken gets a prefix. */
static const char *carried_name(prad_arena *arena, const prad_role *role, const prad_cohort *cohort,
                                const prad_texts *taken) {
    if (role->name != NULL) {
        return role->name;
    }
    const char *name = role->column->name;
    bool is_taken = role->kind != PRAD_COLUMN_OTHER || prad_cohort_role(cohort, name) != NULL;
    for (size_t index = 0; index < taken->count; index++) {
        is_taken |= strcasecmp(taken->items[index], name) == 0;
    }
    return is_taken ? prad_arena_format(arena, "table_%s", name) : name;
}

/* Cells are carried as they were typed, except numbers with a decimal comma. */
static bool has_decimal_commas(const prad_column *column, size_t rows) {
    bool found = false;
    for (size_t row = 0; column->words == 0 && row < rows && !found; row++) {
        found = strchr(column->texts[row], ',') != NULL;
    }
    return found;
}

static prad_status add_identity(prad_arena *arena, const prad_feature_table *table,
                                const prad_texts *taken, prad_table *output) {
    const prad_cohort *cohort = table->cohort;
    const prad_column *zone = prad_cohort_column(cohort, "zone");
    *output = (prad_table){.row_count = cohort->table.row_count};
    for (size_t index = 0; index < cohort->table.column_count; index++) {
        prad_column column = cohort->table.columns[index];
        if (!table->is_carried[index]) {
            continue;
        }
        if (cohort->roles[index].column == zone) {
            column.texts = table->zones;
        } else if (has_decimal_commas(&column, output->row_count)) {
            column.texts = NULL;
        }
        PRAD_ASSIGN_OR_RETURN(column.name,
                              carried_name(arena, &cohort->roles[index], cohort, taken));
        PRAD_TRY(add_column(arena, output, column));
    }
    bool found_zones = false;
    for (size_t row = 0; zone == NULL && row < output->row_count; row++) {
        found_zones |= *table->zones[row] != '\0';
    }
    return found_zones
               ? add_column(arena, output, (prad_column){.name = "zone", .texts = table->zones})
               : PRAD_OK;
}

static prad_status add_status(prad_arena *arena, const prad_feature_table *table,
                              prad_table *output) {
    prad_column status = {.name = PRAD_STATUS_COLUMN};
    PRAD_NEW(arena, status.texts, output->row_count);
    for (size_t row = 0; row < output->row_count; row++) {
        const char *failure = table->failures[row];
        PRAD_ASSIGN_OR_RETURN(status.texts[row],
                              failure != NULL ? prad_arena_format(arena, "failed: %s", failure)
                                              : "ok");
    }
    return add_column(arena, output, status);
}

static prad_status add_provenance(prad_arena *arena, const prad_feature_table *table,
                                  prad_table *output) {
    prad_column notes = {.name = PRAD_NOTES_COLUMN};
    prad_column settings = {.name = PRAD_FINGERPRINT_COLUMN};
    PRAD_NEW(arena, notes.texts, output->row_count);
    PRAD_NEW(arena, settings.texts, output->row_count);
    const char *fingerprints =
        prad_texts_join(arena, &table->fingerprints, table->fingerprints.count);
    for (size_t row = 0; row < output->row_count; row++) {
        notes.texts[row] = table->failures[row] == NULL
                               ? prad_texts_join_with(arena, &table->notes[row], " | ")
                               : "";
        settings.texts[row] = fingerprints;
    }
    PRAD_TRY(add_column(arena, output, notes));
    PRAD_TRY(add_column(arena, output, settings));
    return prad_arena_status(arena);
}

prad_status prad_write_features(prad_job *job, const prad_feature_table *table, const char *path) {
    PRAD_SCRATCH(scratch);
    const char *own[] = {PRAD_NOTES_COLUMN, PRAD_FINGERPRINT_COLUMN, PRAD_STATUS_COLUMN,
                         PRAD_PERTURBATION_COLUMN};
    const prad_texts taken = {PRAD_COUNT_OF(own) - (table->copy_count == 0), own};
    prad_table output;
    PRAD_TRY(add_identity(&scratch, table, &taken, &output));
    PRAD_TRY(prad_copies_add_names(&scratch, table, &output));
    PRAD_TRY(add_provenance(&scratch, table, &output));
    PRAD_TRY(add_status(&scratch, table, &output));
    for (size_t feature = 0; feature < table->names.count; feature++) {
        PRAD_TRY(add_column(
            &scratch, &output,
            (prad_column){.name = table->names.items[feature], .numbers = table->values[feature]}));
    }
    size_t *places = NULL;
    PRAD_TRY(prad_copies_add_rows(&scratch, table, &output, &places));
    PRAD_TRY(prad_table_write_placed(&job->runtime, path, &output, places, job->error));
    return prad_image_settings_write(job, path, table->extraction, &table->fingerprints);
}

static prad_status keep_scored_rows(prad_arena *arena, const bool *is_scored, prad_table *output) {
    size_t kept = 0;
    for (size_t index = 0; index < output->column_count; index++) {
        const prad_column all = output->columns[index];
        prad_column *column = &output->columns[index];
        if (all.texts != NULL) {
            PRAD_NEW(arena, column->texts, output->row_count);
        } else {
            PRAD_NEW(arena, column->numbers, output->row_count);
        }
        kept = 0;
        for (size_t row = 0; row < output->row_count; row++) {
            if (is_scored[row] && all.texts != NULL) {
                column->texts[kept++] = all.texts[row];
            } else if (is_scored[row]) {
                column->numbers[kept++] = all.numbers[row];
            }
        }
    }
    output->row_count = kept;
    return PRAD_OK;
}

static prad_status add_lines(prad_arena *arena, const prad_cohort *cohort, prad_table *output) {
    prad_column lines = {.name = "line"};
    PRAD_NEW(arena, lines.numbers, output->row_count);
    for (size_t row = 0; row < output->row_count; row++) {
        lines.numbers[row] = (double)cohort->table.lines[row];
    }
    return add_column(arena, output, lines);
}

prad_status prad_write_predictions(prad_job *job, const prad_feature_table *table,
                                   const prad_verdicts *verdicts, const prad_table *remarks) {
    PRAD_SCRATCH(scratch);
    const prad_cohort *cohort = table->cohort;
    prad_table own;
    prad_table output;
    prad_texts taken = {0};
    bool *is_scored = NULL;
    PRAD_TRY(prad_verdicts_tabulate(&scratch, verdicts, cohort->table.row_count, &own, &is_scored));
    for (size_t index = 0; remarks != NULL && index < remarks->column_count; index++) {
        PRAD_TRY(add_column(&scratch, &own, remarks->columns[index]));
    }
    PRAD_TRY(prad_texts_add(&scratch, &taken, "line"));
    PRAD_TRY(prad_texts_add(&scratch, &taken, PRAD_STATUS_COLUMN));
    for (size_t index = 0; index < own.column_count; index++) {
        PRAD_TRY(prad_texts_add(&scratch, &taken, own.columns[index].name));
    }
    PRAD_TRY(add_identity(&scratch, table, &taken, &output));
    PRAD_TRY(cohort->patient == NULL ? add_lines(&scratch, cohort, &output) : PRAD_OK);
    for (size_t index = 0; index < own.column_count; index++) {
        PRAD_TRY(add_column(&scratch, &output, own.columns[index]));
    }
    PRAD_TRY(remarks != NULL ? add_status(&scratch, table, &output) : PRAD_OK);
    for (size_t row = 0; remarks != NULL && row < output.row_count; row++) {
        is_scored[row] |= table->failures[row] != NULL;
    }
    PRAD_TRY(keep_scored_rows(&scratch, is_scored, &output));
    const char *path = NULL;
    PRAD_TRY(prad_job_output_path(job, "predictions.csv", &path));
    return prad_table_write(&job->runtime, path, &output, job->error);
}
