/* The report of a run, which is that of its one study or else of its tasks together. */
#include "workflow/analyses/analysis.h"

#include "learn/repeats.h"
#include "workflow/output/report_files.h"

#include <math.h>
#include <string.h>

static prad_status describe_model(prad_study *study) {
    const prad_texts *notes = &study->headline.notes;
    prad_job *job = study->job;
    for (size_t index = 0; index < notes->count; index++) {
        PRAD_TRY(PRAD_TELL(job, NOTE, "%s%s%s", study->name, *study->name != '\0' ? ": " : "",
                           notes->items[index]));
    }
    study->headline.notes = *study->name != '\0' ? (prad_texts){0} : *notes;
    PRAD_TRY(prad_study_describe_features(study));
    return prad_predictor_describe(job->arena, study->predictor, &study->report.model_methods);
}

/* A row takes part if it does in any task. One that does not keeps the cause that its own group
 * gives. */
static prad_status merge_classes(const prad_findings *findings, prad_classes *classes) {
    const size_t rows = findings->table->cohort->table.row_count;
    *classes = findings->studies.items[0].verdict->classes;
    const prad_class *first = classes->of_row;
    PRAD_NEW(findings->job->arena, classes->of_row, rows);
    for (size_t row = 0; row < rows; row++) {
        classes->of_row[row] = first[row];
        for (size_t index = 1; index < findings->studies.count; index++) {
            const prad_class own = findings->studies.items[index].verdict->classes.of_row[row];
            classes->of_row[row] = prad_class_takes_part(own) ? own : classes->of_row[row];
        }
    }
    return PRAD_OK;
}

/* The table with the rows marked that have none of their own group's features. */
static prad_status mark_featureless(const prad_findings *findings, prad_feature_table **marked) {
    prad_arena *arena = findings->job->arena;
    const prad_feature_table *table = findings->table;
    const size_t rows = table->cohort->table.row_count;
    PRAD_NEW(arena, *marked, 1);
    **marked = *table;
    PRAD_NEW(arena, (*marked)->failures, rows);
    memcpy((void *)(*marked)->failures, (const void *)table->failures,
           rows * sizeof *table->failures);
    for (size_t index = 0; index < findings->studies.count; index++) {
        const prad_study *study = &findings->studies.items[index];
        for (size_t row = 0; row < rows; row++) {
            if (prad_class_takes_part(study->verdict->classes.of_row[row])) {
                (*marked)->failures[row] =
                    prad_sample_cause_of_exclusion(&study->sample, &study->selection, row);
            }
        }
    }
    return PRAD_OK;
}

static prad_status merge_selections(const prad_findings *findings, prad_selection *selection) {
    const size_t features = findings->table->names.count;
    PRAD_NEW(findings->job->arena, selection->items, features);
    for (size_t index = 0; index < findings->studies.count; index++) {
        const prad_selection *own = &findings->studies.items[index].selection;
        for (size_t place = 0; place < own->count; place++) {
            selection->items[own->items[place]] = 1;
        }
    }
    for (size_t feature = 0; feature < features; feature++) {
        if (selection->items[feature] != 0) {
            selection->items[selection->count++] = feature;
        }
    }
    return PRAD_OK;
}

static prad_status average_tasks(const prad_findings *findings, prad_study *whole) {
    const prad_study *first = &findings->studies.items[0];
    prad_report *report = &whole->report;
    prad_evaluation *mean = &whole->headline;
    *mean = (prad_evaluation){.name = findings->recipe->name,
                              .protocol = first->headline.protocol,
                              .method_name = first->headline.method_name,
                              .rows = whole->dataset.rows,
                              .patients = whole->dataset.patients,
                              .features = whole->dataset.features};
    prad_evaluation *headlines = NULL;
    PRAD_NEW(findings->job->arena, headlines, findings->studies.count);
    PRAD_NEW(findings->job->arena, report->tasks.items, findings->studies.count);
    for (size_t index = 0; index < findings->studies.count; index++) {
        const prad_study *study = &findings->studies.items[index];
        report->tasks.items[report->tasks.count++] = &study->report;
        headlines[index] = study->headline;
        mean->folds += study->headline.folds;
        if (strcmp(study->headline.method_name, first->headline.method_name) != 0) {
            mean->method_name = "cross-validation of each task";
        }
    }
    PRAD_TRY(prad_findings_mean_estimate(findings, headlines, &mean->estimate));
    report->has_grade_sets = first->verdict->scope.grades.count > 0;
    for (size_t row = 0; !report->has_grade_sets && row < mean->rows; row++) {
        mean->positives += whole->dataset.positive[row];
    }
    report->is_external = first->report.is_external;
    report->leaks = first->report.leaks;
    report->feature_columns = first->report.feature_columns;
    return prad_texts_add(findings->job->arena, &mean->methods,
                          "The headline is the plain mean of the tasks' AUCs. Its interval "
                          "combines theirs, by how far the same patients sway them together.");
}

/* A study of every row that is in any task. It has no model of its own. */
static prad_status join_tasks(prad_findings *findings, prad_study **whole) {
    prad_arena *arena = findings->job->arena;
    prad_feature_table *marked = NULL;
    PRAD_NEW(arena, *whole, 1);
    **whole = (prad_study){.job = findings->job, .recipe = findings->recipe, .name = ""};
    PRAD_NEW(arena, (*whole)->verdict, 1);
    PRAD_TRY(merge_classes(findings, &(*whole)->verdict->classes));
    PRAD_TRY(merge_selections(findings, &(*whole)->selection));
    PRAD_TRY(mark_featureless(findings, &marked));
    PRAD_TRY(prad_study_start(*whole, marked));
    findings->sample = &(*whole)->sample;
    return average_tasks(findings, *whole);
}

/* The first task of each group shows its lesions. */
static prad_status draw_examples(const prad_findings *findings) {
    prad_report *report = findings->report;
    for (size_t index = 0; index < findings->studies.count;
         index = prad_findings_group_end(findings, index)) {
        prad_study *study = &findings->studies.items[index];
        PRAD_TRY(prad_study_draw_examples(study));
        for (size_t each = 0; report != &study->report && each < study->report.examples.count;
             each++) {
            PRAD_GROW(findings->job->arena, report->examples.items, report->examples.count);
            report->examples.items[report->examples.count++] = study->report.examples.items[each];
        }
    }
    return PRAD_OK;
}

/* A mistyped zone must not cost a lesion unnoticed. */
static prad_status note_other_zones(const prad_study *whole) {
    const prad_feature_table *table = whole->sample.table;
    const char *example = NULL;
    size_t count = 0;
    for (size_t row = 0; row < table->cohort->table.row_count; row++) {
        const char *zone = table->zones[row];
        if (whole->verdict->classes.of_row[row] == PRAD_CLASS_ELSEWHERE) {
            example = count++ == 0 || strcmp(zone, example) < 0 ? zone : example;
        }
    }
    return count == 0
               ? PRAD_OK
               : PRAD_TELL(whole->job, NOTE,
                           "Rows left out because their zone, such as '%s', has no model: %zu. "
                           "Check the zones, or the recipe's task.groups",
                           example, count);
}

prad_status prad_findings_describe(prad_findings *findings) {
    for (size_t index = 0; index < findings->studies.count; index++) {
        PRAD_TRY(describe_model(&findings->studies.items[index]));
    }
    prad_study *whole = &findings->studies.items[0];
    findings->sample = &whole->sample;
    if (findings->studies.count > 1) {
        PRAD_TRY(join_tasks(findings, &whole));
    }
    findings->report = &whole->report;
    whole->report.shows.sites = whole->dataset.sites > 1;
    whole->report.shows.repeats = !isnan(prad_icc_filter_threshold(&findings->recipe->pipeline)) &&
                                  (whole->dataset.scans > 1 || whole->dataset.copy_count > 0);
    PRAD_TRY(note_other_zones(whole));
    PRAD_TRY(prad_study_describe_cohort(whole));
    PRAD_TRY(prad_study_describe_images(whole));
    return draw_examples(findings);
}

prad_status prad_findings_write_report(prad_findings *findings) {
    prad_job *job = findings->job;
    prad_report *report = findings->report;
    /* The report takes the headline's own notes from the headline. */
    for (size_t index = 0; index < job->notes.count; index++) {
        const prad_texts *own = &report->headline->notes;
        if (!prad_texts_has(own, job->notes.items[index])) {
            PRAD_TRY(prad_texts_add(job->arena, &report->notes, job->notes.items[index]));
        }
    }
    prad_value *results = NULL;
    PRAD_TRY(prad_findings_results(findings, &results));
    return prad_study_files_write(job, findings->recipe, report, results);
}
