/* What results.json says of a study of lesions. */
#include "workflow/analysis.h"
#include "workflow/results_file.h"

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

prad_status prad_findings_write_results(const prad_findings *findings) {
    const prad_report *report = findings->report;
    PRAD_SCRATCH(scratch);
    prad_arena *arena = &scratch;
    prad_value *document = prad_results_start(arena, report->positive_class, report->negative_class,
                                              report->is_synthetic);
    prad_value *results = prad_value_find(document, "results");
    prad_results_evaluation(arena, results, report->headline);
    for (size_t index = 0; index < report->comparisons.count; index++) {
        add_comparison(arena, results, &report->comparisons.items[index]);
    }
    prad_value *baselines = prad_value_find(document, "baselines");
    for (size_t index = 0; index < report->baselines.count; index++) {
        prad_results_evaluation(arena, baselines, &report->baselines.items[index]);
    }
    prad_value *singles = prad_results_list(arena, document, "single_features");
    for (size_t index = 0; index < report->surveys.count; index++) {
        const prad_image_survey *survey = &report->surveys.items[index];
        add_single_feature(arena, singles, survey->image, "texture", &survey->best_texture);
        add_single_feature(arena, singles, survey->image, "first order", &survey->best_first_order);
    }
    if (findings->figures->count > 0) {
        prad_value_add(arena, document, "analyses", findings->figures);
    }
    return prad_results_write(findings->job, arena, document, &report->leaks);
}
