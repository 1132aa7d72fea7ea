#include "workflow/output/registration_table.h"

#include "io/table_file.h"
#include "workflow/view/correction.h"

#include <string.h>

enum {
    TEXTS = 5,
    FIGURES = 4,
    TERMS = 12,
    COLUMNS = TEXTS + FIGURES + TERMS
};

static const char *const headings[COLUMNS] = {"patient",
                                              "exam",
                                              "scan",
                                              "image",
                                              "status",
                                              "line",
                                              "shift_mm",
                                              "information_before",
                                              "information_after",
                                              "xx",
                                              "xy",
                                              "xz",
                                              "x_mm",
                                              "yx",
                                              "yy",
                                              "yz",
                                              "y_mm",
                                              "zx",
                                              "zy",
                                              "zz",
                                              "z_mm"};

static prad_status add_line(prad_arena *arena, const prad_cohort *cohort, const prad_source *source,
                            size_t row, prad_table *table) {
    const prad_alignment *found = &source->corrections[row]->alignment;
    const char *status = "kept";
    if (found->rejection != NULL) {
        PRAD_ASSIGN_OR_RETURN(status, prad_arena_format(arena, "rejected: %s", found->rejection));
    }
    const char *texts[TEXTS] = {prad_cell(cohort->patient, row), prad_cell(cohort->exam, row),
                                prad_cell(cohort->scan, row), source->image->name, status};
    double numbers[FIGURES + TERMS] = {(double)cohort->table.lines[row], found->shift_mm,
                                       found->information_before, found->information_after};
    memcpy(numbers + FIGURES, found->transform.rows, sizeof found->transform.rows);
    for (size_t index = 0; index < COLUMNS; index++) {
        if (index < TEXTS) {
            table->columns[index].texts[table->row_count] = texts[index];
        } else {
            table->columns[index].numbers[table->row_count] = numbers[index - TEXTS];
        }
    }
    table->row_count++;
    return PRAD_OK;
}

prad_status prad_plan_write_registrations(prad_job *job, const prad_plan *plan) {
    if (plan->anatomy == NULL) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    const size_t rows = plan->cohort->table.row_count;
    const size_t images = plan->extraction.images.count;
    prad_column columns[COLUMNS] = {0};
    for (size_t index = 0; index < COLUMNS; index++) {
        columns[index].name = headings[index];
        if (index < TEXTS) {
            PRAD_NEW(&scratch, columns[index].texts, rows * images);
        } else {
            PRAD_NEW(&scratch, columns[index].numbers, rows * images);
        }
    }
    prad_table table = {.column_count = COLUMNS, .columns = columns};
    for (size_t row = 0; row < rows; row++) {
        for (const prad_source *source = plan->sources; source < plan->sources + images; source++) {
            if (source->corrections != NULL && source->corrections[row]->is_aligned) {
                PRAD_TRY(add_line(&scratch, plan->cohort, source, row, &table));
            }
        }
    }
    const char *path = NULL;
    PRAD_TRY(prad_job_output_path(job, "registrations.csv", &path));
    PRAD_TRY(prad_table_write(&job->runtime, path, &table, job->error));
    return PRAD_TELL(job, RESULT, "Registrations: %s", path);
}
