/* What the report says about the rows. */
#include "workflow/study/study.h"

#include "base/name_index.h"
#include "io/clinical.h"

#include <string.h>
#include <strings.h>

/* A breakdown with more lines than this describes individuals rather than a cohort. */
enum {
    MOST_GROUPS = 40
};

/* `names` has the group of each row of the sample. */
static prad_status add_breakdown(prad_study *study, const char *heading, const prad_texts *names) {
    prad_arena *arena = study->job->arena;
    const prad_dataset *dataset = &study->dataset;
    prad_name_index index;
    prad_cohort_group groups[MOST_GROUPS] = {0};
    size_t count = 0;
    PRAD_TRY(prad_name_index_create(arena, names, &index));
    for (size_t position = 0; position < names->count; position++) {
        const size_t row = index.order[position];
        const bool is_new = count == 0 || strcmp(groups[count - 1].name, names->items[row]) != 0;
        if (is_new && count == MOST_GROUPS) {
            return PRAD_OK;
        }
        if (is_new) {
            groups[count++] = (prad_cohort_group){.heading = heading, .name = names->items[row]};
        }
        prad_cohort_group *group = &groups[count - 1];
        *(dataset->positive[row] ? &group->positives : &group->negatives) += 1;
        group->patients +=
            is_new || dataset->patient[row] != dataset->patient[index.order[position - 1]];
    }
    for (size_t each = 0; each < count; each++) {
        PRAD_GROW(arena, study->report.groups.items, study->report.groups.count);
        study->report.groups.items[study->report.groups.count++] = groups[each];
    }
    return PRAD_OK;
}

static prad_status add_cells(prad_study *study, const char *heading, const char *const *cells) {
    prad_texts names = {0};
    bool any = false;
    for (size_t index = 0; cells != NULL && index < study->dataset.rows; index++) {
        const char *cell = cells[study->sample.rows[index]];
        any |= *cell != '\0';
        PRAD_TRY(prad_texts_add(study->job->arena, &names, *cell != '\0' ? cell : "not given"));
    }
    return any ? add_breakdown(study, heading, &names) : PRAD_OK;
}

/* A patient has the highest of their lesions' grades, whichever lesion scores highest. */
static void raise_to_patients(const prad_sample *sample, const char **cells) {
    const prad_sample *lesions = sample->lesions;
    for (size_t index = 0; lesions != NULL && index < lesions->labels.rows; index++) {
        const char *own = cells[lesions->rows[index]];
        const char **highest = &cells[sample->rows[lesions->labels.patient[index]]];
        *highest = strcmp(own, *highest) > 0 ? own : *highest;
    }
}

static prad_status add_grades(prad_study *study) {
    static const char *const spelled[] = {"0 (benign)", "1", "2", "3", "4", "5"};
    const prad_cohort *cohort = study->sample.table->cohort;
    const prad_grade_column grades = prad_grade_column_of(cohort);
    if (grades.column == NULL) {
        return PRAD_OK;
    }
    const char **cells = NULL;
    PRAD_NEW(study->job->arena, cells, cohort->table.row_count);
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        const char *cell = prad_cell_if_given(grades.column, row);
        prad_grade grade;
        prad_error unused;
        cells[row] = *cell == '\0' ? ""
                     : prad_grade_parse(cell, grades.is_gleason, &grade, &unused) == PRAD_OK &&
                             grade.lowest == grade.highest
                         ? spelled[grade.lowest]
                         : "unclear";
    }
    raise_to_patients(&study->sample, cells);
    return add_cells(study, "Grade Group", cells);
}

static prad_status add_row_notes(prad_study *study) {
    prad_arena *arena = study->job->arena;
    const prad_feature_table *table = study->sample.table;
    prad_row_remarks *remarks = &study->report.row_notes;
    const prad_sample *sample =
        study->sample.lesions != NULL ? study->sample.lesions : &study->sample;
    for (size_t index = 0; index < sample->labels.rows; index++) {
        const size_t row = sample->rows[index];
        const char *name =
            table->notes[row].count > 0 ? prad_cohort_row_name(arena, table->cohort, row) : NULL;
        for (size_t note = 0; note < table->notes[row].count; note++) {
            PRAD_GROW(arena, remarks->items, remarks->count);
            remarks->items[remarks->count++] =
                (prad_row_remark){name, table->notes[row].items[note]};
        }
    }
    return PRAD_OK;
}

static prad_status note_site_spellings(const prad_study *study) {
    const prad_dataset *dataset = &study->dataset;
    for (size_t first = 0; dataset->sites <= MOST_GROUPS && first < dataset->sites; first++) {
        for (size_t second = first + 1; second < dataset->sites; second++) {
            if (strcasecmp(dataset->site_names[first], dataset->site_names[second]) == 0) {
                return PRAD_TELL(
                    study->job, NOTE,
                    "'%s' and '%s' count as two sites. If they are one, spell them alike",
                    dataset->site_names[first], dataset->site_names[second]);
            }
        }
    }
    return PRAD_OK;
}

prad_status prad_study_describe_cohort(prad_study *study) {
    const prad_cohort *cohort = study->sample.table->cohort;
    const prad_classes *classes = study->sample.classes;
    const prad_column *site = prad_cohort_column(cohort, "site");
    prad_report *report = &study->report;
    report->table_rows = cohort->table.row_count;
    report->unlabelled_rows = classes->counts[PRAD_CLASS_UNLABELLED];
    report->exclusions = study->sample.exclusions;
    report->is_synthetic |= prad_cohort_is_synthetic(cohort);
    if (study->sample.table->adc_summary != NULL) {
        PRAD_TRY(
            prad_texts_add(study->job->arena, &report->notes, study->sample.table->adc_summary));
    }
    PRAD_TRY(add_grades(study));
    /* A patient has no one zone. */
    PRAD_TRY(add_cells(study, "Zone", report->is_by_patient ? NULL : study->sample.table->zones));
    PRAD_TRY(add_cells(study, "Site", site != NULL ? site->texts : NULL));
    PRAD_TRY(note_site_spellings(study));
    return add_row_notes(study);
}
