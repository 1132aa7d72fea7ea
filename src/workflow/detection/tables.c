/* The tables that detection writes, a line at a time. */
#include "workflow/detection/study.h"

#include "io/table_file.h"

#include <math.h>

/* Every line has the same cells in the same order. A failed allocation marks the arena. */
typedef struct table_lines {
    prad_arena *arena;
    prad_table table;
    size_t capacity; /* In lines. */
    size_t next;     /* The column of the next cell. */
} table_lines;

enum {
    MOST_COLUMNS = 16
};

static void put_text(table_lines *lines, const char *name, const char *text) {
    prad_column *column = &lines->table.columns[lines->next++];
    if (column->texts == NULL) {
        column->texts = prad_arena_zeroed(lines->arena, lines->capacity + 1, sizeof *column->texts);
    }
    column->name = name;
    if (column->texts != NULL) {
        column->texts[lines->table.row_count] = text;
    }
}

static void put_number(table_lines *lines, const char *name, double number) {
    prad_column *column = &lines->table.columns[lines->next++];
    if (column->numbers == NULL) {
        column->numbers = prad_arena_zeroed(lines->arena, lines->capacity + 1, sizeof(double));
    }
    column->name = name;
    if (column->numbers != NULL) {
        column->numbers[lines->table.row_count] = number;
    }
}

/* A line that is not kept still gives the headings. */
static void end_line(table_lines *lines, bool is_kept) {
    lines->table.column_count = lines->next;
    lines->table.row_count += is_kept;
    lines->next = 0;
}

static prad_status start_lines(prad_arena *arena, size_t capacity, table_lines *lines) {
    *lines = (table_lines){.arena = arena, .capacity = capacity};
    PRAD_NEW(arena, lines->table.columns, MOST_COLUMNS);
    return PRAD_OK;
}

static prad_status write_lines(prad_job *job, const char *name, const table_lines *lines) {
    const char *path = NULL;
    PRAD_TRY(prad_arena_status(lines->arena));
    PRAD_TRY(prad_job_output_path(job, name, &path));
    return prad_table_write(&job->runtime, path, &lines->table, job->error);
}

static void put_identity(table_lines *lines, const prad_cohort *cohort, size_t row, bool of_exam) {
    static const char *const roles[] = {"patient", "site", "exam", "scan"};
    for (size_t index = 0; index < (of_exam ? PRAD_COUNT_OF(roles) : 2); index++) {
        const prad_column *column = prad_cohort_column(cohort, roles[index]);
        if (column != NULL) {
            put_text(lines, roles[index], column->texts[row]);
        }
    }
}

static double auc_of(const prad_patient_aucs *aucs, size_t patient) {
    return aucs->of_patient != NULL ? aucs->of_patient[patient] : NAN;
}

static void put_prediction(table_lines *lines, const prad_detection *study, size_t patient,
                           prad_territory territory) {
    const prad_patient_summary *summary = &study->summaries[patient][territory];
    const double own = auc_of(&study->models[territory][PRAD_OWN_MODEL], patient);
    const double by_gland = auc_of(&study->models[territory][PRAD_GLAND_MODEL], patient);
    put_identity(lines, &study->cohort, summary->row, false);
    put_text(lines, "zone", prad_territory_names[territory]);
    put_number(lines, "auc", own);
    put_number(lines, "gland_model_auc", by_gland);
    put_number(lines, "baseline_auc", auc_of(&study->intensities[territory], patient));
    put_number(lines, "peak_probability", summary->peak_probability);
    put_number(lines, "voxels", (double)summary->voxels);
    put_number(lines, "cancer_voxels", summary->is_labelled ? (double)summary->cancer_voxels : NAN);
    put_number(lines, "cancer_cm3", summary->is_labelled ? summary->cancer_cm3 : NAN);
    end_line(lines, study->saved != NULL ? summary->voxels > 0 : !isnan(own) || !isnan(by_gland));
}

prad_status prad_detection_write_predictions(prad_detection *study) {
    PRAD_SCRATCH(scratch);
    table_lines lines;
    PRAD_TRY(start_lines(&scratch, study->patients * PRAD_TERRITORIES, &lines));
    for (size_t patient = 0; patient < study->patients; patient++) {
        for (prad_territory territory = 0; territory < PRAD_TERRITORIES; territory++) {
            put_prediction(&lines, study, patient, territory);
        }
    }
    return write_lines(study->job, "predictions.csv", &lines);
}

static void put_candidate(table_lines *lines, const prad_detection *study, size_t row, size_t rank,
                          const prad_candidate *candidate) {
    static const char *const fates[] = {"false positive", "hit", "second hit"};
    put_identity(lines, &study->cohort, row, true);
    put_number(lines, "lesion", (double)rank);
    put_number(lines, "x", candidate->peak_mm[0]);
    put_number(lines, "y", candidate->peak_mm[1]);
    put_number(lines, "z", candidate->peak_mm[2]);
    put_text(lines, "zone",
             candidate->zone != PRAD_WHOLE_GLAND ? prad_territory_names[candidate->zone] : "");
    put_number(lines, "volume_cm3", candidate->volume_cm3);
    put_number(lines, "peak_probability", candidate->peak_probability);
    if (prad_detection_has_outlines(study)) {
        put_number(lines, "cancer_share", candidate->cancer_share);
        put_number(lines, "overlap", candidate->overlap);
        put_text(lines, "counts_as", prad_exam_has_truth(study, row) ? fates[candidate->fate] : "");
    }
    end_line(lines, rank > 0);
}

static void put_map(table_lines *lines, const prad_detection *study, size_t row) {
    const prad_exam_record *exam = &study->exams[row];
    const char *failure = study->failures[row];
    put_identity(lines, &study->cohort, row, true);
    put_text(lines, "map", failure == NULL ? exam->map_name : "");
    put_number(lines, "candidates", failure == NULL ? (double)exam->candidates.count : NAN);
    put_text(lines, "notes", prad_texts_join(lines->arena, &exam->notes, exam->notes.count));
    put_text(lines, "status",
             failure == NULL ? "ok" : prad_arena_format(lines->arena, "failed: %s", failure));
    end_line(lines, true);
}

prad_status prad_detection_write_candidates(prad_detection *study) {
    const size_t rows = prad_detection_rows(study);
    PRAD_SCRATCH(scratch);
    table_lines lines;
    PRAD_TRY(
        start_lines(&scratch, rows * (size_t)study->recipe->detection.candidates.most, &lines));
    put_candidate(&lines, study, 0, 0, &(prad_candidate){0});
    for (const size_t *row = study->order; row < study->order + rows; row++) {
        const prad_exam_record *exam = &study->exams[*row];
        for (size_t index = 0; index < exam->candidates.count; index++) {
            put_candidate(&lines, study, *row, index + 1, &exam->candidates.items[index]);
        }
    }
    return write_lines(study->job, "candidates.csv", &lines);
}

prad_status prad_detection_list_maps(prad_detection *study) {
    prad_job *job = study->job;
    const size_t rows = prad_detection_rows(study);
    PRAD_SCRATCH(scratch);
    table_lines lines;
    size_t candidates = 0;
    PRAD_TRY(start_lines(&scratch, rows, &lines));
    for (const size_t *row = study->order; row < study->order + rows; row++) {
        put_map(&lines, study, *row);
        candidates += study->exams[*row].candidates.count;
    }
    PRAD_TRY(write_lines(job, "maps.csv", &lines));
    return PRAD_TELL(job, RESULT,
                     "Mapped %zu of %zu exams and found %zu candidate lesions. Wrote maps.csv, "
                     "candidates.csv and the folder maps in %s",
                     rows - job->failures.count, rows, candidates, job->options->output);
}
