/* What results.json says of a study of lesions. */
#include "stats/interval.h"
#include "workflow/analyses/analysis.h"
#include "workflow/output/results_file.h"

static void add_comparison(prad_arena *arena, prad_value *results, const prad_comparison *table) {
    for (size_t cell = 0; cell < table->rows.count * table->columns.count; cell++) {
        if (table->cells[cell] != NULL) {
            prad_value *entry = prad_results_evaluation(arena, results, table->cells[cell]);
            prad_results_text(arena, entry, "images",
                              table->rows.items[cell / table->columns.count]);
            prad_results_text(arena, entry, "variant",
                              table->columns.items[cell % table->columns.count]);
        }
    }
}

static void add_single_feature(prad_arena *arena, prad_value *list, const char *image,
                               const char *kind, const prad_single_feature *feature) {
    if (feature->name != NULL) {
        prad_value *entry = prad_results_estimate(arena, list, feature->name, &feature->estimate);
        prad_results_text(arena, entry, "protocol", "in-sample");
        prad_results_text(arena, entry, "image", image);
        prad_results_text(arena, entry, "kind", kind);
    }
}

static void add_null(prad_arena *arena, prad_value *parent, const prad_null *null) {
    prad_value *map = prad_results_map(arena, parent, "null");
    prad_value_add(arena, map, "aucs",
                   prad_value_numbers(arena, null->aucs.items, null->aucs.count));
    prad_results_number(arena, map, "p", null->p);
}

static void add_task(prad_arena *arena, prad_value *results, const prad_study *study) {
    prad_value *entry = prad_results_evaluation(arena, results, &study->headline);
    prad_results_text(arena, entry, "group", study->verdict->scope.group);
    prad_results_text(arena, entry, "positive_class", study->report.positive_class);
    prad_results_text(arena, entry, "negative_class", study->report.negative_class);
    if (study->report.null.aucs.count > 0) {
        add_null(arena, entry, &study->report.null);
    }
}

/* With several tasks, each entry that a study added says which it belongs to. */
static void name_task(prad_arena *arena, prad_value *list, size_t from, const prad_study *study) {
    for (size_t index = from; *study->name != '\0' && index < list->count; index++) {
        prad_results_text(arena, list->items[index], "task", study->name);
    }
}

static void add_baseline(prad_arena *arena, prad_value *list, const prad_study *study,
                         const prad_evaluation *baseline) {
    const prad_estimate gain = prad_estimate_difference(&study->headline, baseline);
    prad_value *entry = prad_results_evaluation(arena, list, baseline);
    prad_results_number(arena, entry, "difference", gain.auc);
    prad_value_add(arena, entry, "difference_ci",
                   prad_value_numbers(arena, (double[]){gain.low, gain.high}, 2));
}

static void add_variants(prad_arena *arena, prad_value *document, const prad_study *study) {
    const prad_report *report = &study->report;
    prad_value *results = prad_value_find(document, "results");
    prad_value *baselines = prad_value_find(document, "baselines");
    prad_value *singles = prad_value_find(document, "single_features");
    const size_t before[] = {results->count, baselines->count, singles->count};
    for (size_t index = 0; index < report->comparisons.count; index++) {
        add_comparison(arena, results, &report->comparisons.items[index]);
    }
    for (size_t index = 0; index < report->baselines.count; index++) {
        add_baseline(arena, baselines, study, &report->baselines.items[index]);
    }
    for (size_t index = 0; index < report->surveys.count; index++) {
        const prad_image_survey *survey = &report->surveys.items[index];
        add_single_feature(arena, singles, survey->image, "texture", &survey->best_texture);
        add_single_feature(arena, singles, survey->image, "first order", &survey->best_first_order);
    }
    name_task(arena, results, before[0], study);
    name_task(arena, baselines, before[1], study);
    name_task(arena, singles, before[2], study);
}

prad_status prad_findings_results(const prad_findings *findings, prad_value **made) {
    const prad_report *report = findings->report;
    prad_arena *arena = findings->job->arena;
    prad_value *document = prad_results_start(
        arena, report->has_grade_sets ? "each task's grades" : report->positive_class,
        report->has_grade_sets ? "the other grades" : report->negative_class, report->is_synthetic);
    prad_results_text(arena, document, "unit",
                      findings->recipe->task.unit == PRAD_UNIT_PATIENT ? "patient" : "lesion");
    prad_results_list(arena, document, "single_features");
    PRAD_TRY(prad_arena_status(arena));
    prad_value *results = prad_value_find(document, "results");
    prad_value *headline = prad_results_evaluation(arena, results, report->headline);
    if (report->tasks.count > 0) {
        prad_results_number(arena, headline, "tasks", (double)report->tasks.count);
    }
    PRAD_TRY(prad_arena_status(arena));
    if (report->has_grade_sets) {
        prad_value_find(headline, "positives")->kind = PRAD_VALUE_NOTHING;
    }
    for (size_t index = 0; index < report->tasks.count; index++) {
        add_task(arena, results, &findings->studies.items[index]);
    }
    for (size_t index = 0; index < findings->studies.count; index++) {
        add_variants(arena, document, &findings->studies.items[index]);
    }
    for (size_t index = 0; index < findings->results->count; index++) {
        prad_value_add(arena, results, NULL, findings->results->items[index]);
    }
    if (report->null.aucs.count > 0) {
        add_null(arena, document, &report->null);
    }
    if (findings->figures->count > 0) {
        prad_value_add(arena, document, "analyses", findings->figures);
    }
    *made = document;
    return prad_arena_status(arena);
}
