/* Delimited tables, with their grades, zones and roles. A second part's length picks an encoding.
 */
#include "fuzz/target.h"

#include "io/clinical.h"
#include "io/table_file.h"
#include "workflow/cohort/cohort.h"

#include <math.h>

static void read_cell(const char *text, double number) {
    fuzz_check_text(text);
    fuzz_require(isnan(number) || !prad_cell_is_missing(text));
    prad_zone_parse(text);
    for (int is_gleason = 0; is_gleason < 2 && !prad_cell_is_missing(text); is_gleason++) {
        prad_error error = {0};
        prad_grade grade;
        if (fuzz_accepted(prad_grade_parse(text, is_gleason, &grade, &error), &error)) {
            fuzz_require(0 <= grade.lowest && grade.lowest <= grade.highest && grade.highest <= 5);
        }
    }
}

static void read_cells(const prad_table *table) {
    fuzz_require(table->row_count > 0 && table->lines[table->row_count - 1] >= table->row_count);
    for (size_t index = 0; index < table->column_count; index++) {
        const prad_column *column = &table->columns[index];
        fuzz_check_text(column->name);
        for (size_t row = 0; row < table->row_count; row++) {
            read_cell(column->texts[row], column->numbers[row]);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const encodings[] = {NULL, "windows-1252", "utf-16"};
    PRAD_SCRATCH(arena);
    prad_bytes parts[2] = {0};
    fuzz_split(&arena, data, size, PRAD_COUNT_OF(parts), parts);
    const char *path = fuzz_file(&arena, "table.csv", parts[0].data, parts[0].size);
    const char *encoding = encodings[parts[1].size % PRAD_COUNT_OF(encodings)];
    prad_error error = {0};
    prad_job job = {.arena = &arena, .options = &(prad_options){0}, .error = &error};
    prad_cohort cohort = {0};
    if (!fuzz_accepted(prad_table_read(&arena, path, encoding, &cohort.table, &error), &error)) {
        return 0;
    }
    read_cells(&cohort.table);
    if (fuzz_accepted(prad_cohort_assign_roles(&job, &(prad_texts){0}, false, &cohort), &error)) {
        fuzz_accepted(prad_cohort_check_rows(&job, &cohort), &error);
    }
    fuzz_check_texts(&job.notes);
    return 0;
}
