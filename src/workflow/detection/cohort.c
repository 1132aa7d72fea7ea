/* The rows of a cohort as exams: their patients, sites, grades and masks. */
#include "workflow/detection/study.h"

#include "base/digest.h"
#include "base/sort.h"
#include "io/clinical.h"
#include "workflow/cohort/outcome.h"

#include <math.h>
#include <string.h>

/* More would make a table of every site against every other too large to read. */
enum {
    MOST_SITES = 12
};

static const char *site_name(const prad_column *sites, size_t row) {
    const char *cell = prad_cell_if_given(sites, row);
    return *cell != '\0' ? cell : "not given";
}

static prad_status number_sites(prad_detection *study) {
    prad_arena *arena = study->job->arena;
    const prad_column *column = prad_cohort_column(&study->cohort, "site");
    prad_texts cells = {0};
    prad_texts sites = {0};
    prad_name_index index;
    for (size_t row = 0; row < prad_detection_rows(study); row++) {
        PRAD_TRY(prad_texts_add(arena, &cells, site_name(column, row)));
    }
    PRAD_TRY(prad_name_index_create(arena, &cells, &index));
    for (const size_t *row = index.order; row < index.order + cells.count; row++) {
        if (sites.count == 0 || strcmp(sites.items[sites.count - 1], cells.items[*row]) != 0) {
            PRAD_TRY(prad_texts_add(arena, &sites, cells.items[*row]));
        }
        study->exams[*row].site = sites.count - 1;
    }
    if (sites.count > MOST_SITES) {
        return PRAD_TELL(study->job, NOTE,
                         "The cohort has %zu sites, and at most %d are compared with each other, "
                         "so all are pooled. Merge small sites to compare them",
                         sites.count, MOST_SITES);
    }
    study->sites = sites.count > 1 ? sites : (prad_texts){0};
    return PRAD_OK;
}

static prad_status read_grades(prad_detection *study) {
    const prad_cohort *cohort = &study->cohort;
    const prad_grade_column grades = prad_grade_column_of(cohort);
    for (size_t row = 0; row < prad_detection_rows(study); row++) {
        const char *cell = prad_cell_if_given(grades.column, row);
        prad_grade grade = {0, 1};
        if (*cell != '\0' &&
            prad_grade_parse(cell, grades.is_gleason, &grade, study->job->error) != PRAD_OK) {
            return PRAD_FAIL_AT_CELL(study->job->error, cohort, row, grades.column);
        }
        study->exams[row].is_graded_as_cancer = grade.lowest > 0;
        study->exams[row].grade = prad_grade_exact(grade);
    }
    return PRAD_OK;
}

prad_status prad_detection_open(prad_detection *study, const char *path) {
    prad_job *job = study->job;
    const bool inherits = study->saved != NULL && job->options->column.count == 0;
    PRAD_TRY(prad_cohort_read(job, path, &study->recipe->input, inherits, &study->cohort));
    PRAD_TRY(prad_cohort_require_patients(job, &study->cohort));
    const size_t rows = prad_detection_rows(study);
    PRAD_NEW(job->arena, study->exams, rows);
    PRAD_NEW(job->arena, study->problems, rows);
    PRAD_NEW(job->arena, study->failures, rows);
    PRAD_TRY(read_grades(study));
    PRAD_TRY(number_sites(study));
    return prad_detection_order_rows(study, study->cohort.patient->texts);
}

/* Were the rows lesions, each would call the others' voxels benign. */
static prad_status refuse_repeated_exams(prad_detection *study) {
    const prad_cohort *cohort = &study->cohort;
    size_t *order = NULL;
    PRAD_TRY(prad_plan_row_order(study->job->arena, &study->plan, &order));
    for (size_t position = 1; position < prad_detection_rows(study); position++) {
        const size_t *rows = order + position - 1;
        if (prad_detection_row_key(cohort, rows[0]) == prad_detection_row_key(cohort, rows[1])) {
            return PRAD_FAIL(study->job->error, PRAD_ERROR_INPUT,
                             "%s: lines %zu and %zu are the same exam of patient %s. Give a recipe "
                             "of voxels one row per exam, with all its cancer in one lesion_mask",
                             cohort->table.path, cohort->table.lines[rows[0]],
                             cohort->table.lines[rows[1]], prad_cell(cohort->patient, rows[0]));
        }
    }
    return PRAD_OK;
}

prad_status prad_detection_plan(prad_detection *study, const prad_extraction *extraction,
                                const prad_texts *images) {
    PRAD_TRY(prad_plan_exams(study->job, &study->cohort, &study->recipe->input, extraction, images,
                             &study->plan));
    return refuse_repeated_exams(study);
}

bool prad_detection_has_outlines(const prad_detection *study) {
    const prad_plan *plan = &study->plan;
    const prad_source *reference = &plan->sources[prad_extraction_reference(&plan->extraction)];
    size_t row = 0;
    while (row < prad_detection_rows(study) &&
           *prad_plan_mask(plan, reference, PRAD_MASK_LESION, row) == '\0') {
        row++;
    }
    return row < prad_detection_rows(study);
}

typedef struct naming {
    const prad_cohort *cohort;
    const char *const *names;
} naming;

static int compare_rows(const void *shared, size_t first, size_t second) {
    const naming *by = shared;
    const int order = strcmp(by->names[first], by->names[second]);
    return order != 0 ? order : prad_cohort_compare_rows(by->cohort, first, second);
}

prad_status prad_detection_order_rows(prad_detection *study, const char *const *names) {
    PRAD_TRY(prad_sort_positions(study->job->arena, prad_detection_rows(study), compare_rows,
                                 &(naming){&study->cohort, names}, &study->order));
    study->patients = 0;
    for (size_t position = 0; position < prad_detection_rows(study); position++) {
        const size_t *row = study->order + position;
        study->patients += position == 0 || strcmp(names[row[-1]], names[*row]) != 0;
        study->exams[*row].patient = study->patients - 1;
    }
    return PRAD_OK;
}

uint64_t prad_detection_row_key(const prad_cohort *cohort, size_t row) {
    const prad_column *columns[] = {cohort->patient, cohort->exam, cohort->scan};
    uint64_t parts[PRAD_COUNT_OF(columns)];
    for (size_t index = 0; index < PRAD_COUNT_OF(columns); index++) {
        const char *cell = prad_cell(columns[index], row);
        parts[index] = prad_digest(cell, strlen(cell));
    }
    return prad_digest(parts, sizeof parts);
}

prad_status prad_detection_count_voxels(const prad_detection *study, const prad_gland *gland) {
    const prad_row_visit *visit = gland->visit;
    prad_exam_record *exam = &study->exams[visit->row];
    for (size_t voxel = 0; voxel < gland->count; voxel++) {
        exam->voxels[gland->zone[voxel]][gland->is_cancer[voxel]]++;
    }
    for (size_t class = 0; class < 2; class ++) {
        exam->voxels[PRAD_WHOLE_GLAND][class] +=
            exam->voxels[PRAD_PERIPHERAL][class] + exam->voxels[PRAD_TRANSITION][class];
    }
    exam->is_labelled = gland->view.has_cancer_mask;
    exam->cancer_outside = gland->view.cancer.count - exam->voxels[PRAD_WHOLE_GLAND][true];
    exam->voxel_cm3 = prad_voxel_volume_cm3(&gland->view.grid);
    if (study->saved == NULL && !exam->is_labelled && exam->is_graded_as_cancer) {
        return PRAD_FAIL(
            visit->error, PRAD_ERROR_INPUT,
            "its grade says cancer, but it has no lesion_mask, so that cancer would be "
            "learned as benign. Add the mask");
    }
    if (study->recipe->detection.labels_are_grades && exam->is_labelled && isnan(exam->grade)) {
        exam->grade = gland->view.highest_label;
    }
    return !(exam->grade > PRAD_HIGHEST_GRADE)
               ? PRAD_OK
               : PRAD_FAIL(visit->error, PRAD_ERROR_INPUT,
                           "the lesion_mask's label %g is no Grade Group. Turn "
                           "detection.labels_are_grades off",
                           exam->grade);
}

void prad_detection_add_count_causes(const prad_detection *study, size_t row, prad_record *record) {
    const prad_exam_record *exam = &study->exams[row];
    /* The grade itself matters only where a mask's label may stand in for it. */
    const bool causes[] = {study->saved != NULL, study->recipe->detection.labels_are_grades,
                           exam->is_graded_as_cancer, isnan(exam->grade)};
    PRAD_RECORD_ADD(record, causes);
}

void prad_detection_transfer_counts(prad_exam_record *exam, prad_record *record) {
    double grade = exam->grade;
    PRAD_RECORD(record, grade);
    exam->grade = isnan(exam->grade) ? grade : exam->grade;
    PRAD_RECORD(record, exam->voxels);
    PRAD_RECORD(record, exam->is_labelled);
    PRAD_RECORD(record, exam->cancer_outside);
    PRAD_RECORD(record, exam->voxel_cm3);
}

static bool has_zones(const prad_exam_record *exam) {
    const size_t(*voxels)[2] = exam->voxels;
    return voxels[PRAD_PERIPHERAL][false] + voxels[PRAD_PERIPHERAL][true] +
               voxels[PRAD_TRANSITION][false] + voxels[PRAD_TRANSITION][true] >
           0;
}

prad_status prad_detection_note_masks(prad_detection *study) {
    prad_job *job = study->job;
    size_t exams = 0;
    size_t unzoned = 0;
    size_t unlabelled = 0;
    for (size_t row = 0; row < prad_detection_rows(study); row++) {
        prad_exam_record *exam = &study->exams[row];
        if (prad_exam_is_at(study, row, PRAD_ALL_SITES)) {
            exams++;
            unlabelled += !exam->is_labelled;
            unzoned += !has_zones(exam);
            PRAD_TRY(has_zones(exam) ? PRAD_OK
                                     : PRAD_NOTE(job->arena, &exam->notes, "it has no zones_mask"));
        }
    }
    if (unzoned > 0) {
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "%zu of %zu exams have no zones_mask, so only the whole gland's model "
                           "applies to them. Add a mask in which 1 is the PZ and 2 the TZ",
                           unzoned, exams));
    }
    return study->saved != NULL || unlabelled == 0
               ? PRAD_OK
               : PRAD_TELL(job, NOTE,
                           "%zu of %zu exams name no lesion_mask, and are taken to have no cancer",
                           unlabelled, exams);
}

static void add_exam(const prad_exam_record *exam, prad_territory territory,
                     prad_patient_summary *summary) {
    const size_t *voxels = exam->voxels[territory];
    summary->is_labelled |= exam->is_labelled;
    summary->voxels += voxels[false] + voxels[true];
    summary->cancer_voxels += voxels[true];
    summary->cancer_cm3 = fmax(summary->cancer_cm3, (double)voxels[true] * exam->voxel_cm3);
    summary->grade = fmax(summary->grade, exam->grade);
    if (exam->aucs != NULL) {
        summary->peak_probability =
            fmax(summary->peak_probability, exam->peak_probability[territory]);
    }
}

prad_status prad_detection_summarise(prad_detection *study) {
    PRAD_NEW(study->job->arena, study->summaries, study->patients);
    for (const size_t *row = study->order; row < study->order + prad_detection_rows(study); row++) {
        const prad_exam_record *exam = &study->exams[*row];
        const bool is_first = row == study->order || study->exams[row[-1]].patient != exam->patient;
        for (prad_territory territory = 0; territory < PRAD_TERRITORIES; territory++) {
            prad_patient_summary *summary = &study->summaries[exam->patient][territory];
            if (is_first) {
                *summary =
                    (prad_patient_summary){.row = *row, .grade = NAN, .peak_probability = NAN};
            }
            if (prad_exam_is_at(study, *row, PRAD_ALL_SITES)) {
                add_exam(exam, territory, summary);
            }
        }
    }
    return PRAD_OK;
}
