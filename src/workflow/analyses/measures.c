/* For each group of tasks: AUC, accuracy, sensitivity and specificity. */
#include "workflow/analyses/analysis.h"

#include "report/phrase.h"
#include "stats/confusion.h"
#include "workflow/output/results_file.h"

#include <math.h>

static const char *const measure_names[] = {"AUC", "Accuracy", "Sensitivity", "Specificity"};

enum {
    MEASURES = PRAD_COUNT_OF(measure_names)
};

static void add_spread(prad_chapter *chapter, const prad_numbers *aucs) {
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t index = 0; index < aucs->count; index++) {
        low = fmin(low, aucs->items[index]);
        high = fmax(high, aucs->items[index]);
    }
    if (aucs->count > 1) {
        prad_chapter_cell(chapter, "%.2f–%.2f", low, high);
    } else {
        prad_chapter_cell(chapter, "–");
    }
}

/* Writes the task's row and its figures, and sets its bars. */
static void add_task(prad_chapter *chapter, prad_value *figures, const prad_study *study,
                     double *lengths) {
    prad_arena *arena = chapter->html.arena;
    const prad_evaluation *headline = &study->headline;
    const prad_rates rates = prad_rates_of(&headline->calls.confusion);
    const double measures[MEASURES] = {headline->estimate.auc, rates.accuracy, rates.sensitivity,
                                       rates.specificity};
    prad_chapter_row(chapter, "%s", prad_study_short_name(study));
    for (size_t measure = 0; measure < MEASURES; measure++) {
        lengths[measure] = measures[measure];
        prad_chapter_cell(chapter, "%s",
                          measure == 0 ? prad_phrase_estimate(arena, &headline->estimate)
                                       : prad_phrase_share(arena, measures[measure]));
    }
    add_spread(chapter, &headline->repeat_aucs);
    add_spread(chapter, &headline->fold_aucs);
    prad_value *entry = prad_results_map(arena, figures, headline->name);
    prad_results_rates(arena, entry, &headline->calls.confusion);
    prad_value_add(
        arena, entry, "repeat_aucs",
        prad_value_numbers(arena, headline->repeat_aucs.items, headline->repeat_aucs.count));
}

static prad_status add_group(prad_chapter *chapter, prad_value *figures, const prad_study *studies,
                             size_t count) {
    static const char *const headings[] = {
        "Task",        "AUC (95% interval)", "Accuracy",         "Sensitivity",
        "Specificity", "AUC of the repeats", "AUC of the folds", NULL};
    prad_arena *arena = chapter->html.arena;
    prad_bar_plot plot = {.values = {.title = "", .high = 1},
                          .series = {MEASURES, (const char **)measure_names}};
    double *lengths = NULL;
    double sum = 0;
    PRAD_NEW(arena, lengths, count * MEASURES);
    prad_chapter_table_begin(chapter, headings);
    for (size_t index = 0; index < count; index++) {
        add_task(chapter, figures, &studies[index], lengths + index * MEASURES);
        PRAD_TRY(prad_texts_add(arena, &plot.names, prad_study_short_name(&studies[index])));
        sum += studies[index].headline.estimate.auc;
    }
    prad_chapter_table_end(chapter);
    if (count > 1) {
        prad_chapter_paragraph(chapter, "The mean AUC of these tasks is %.2f.",
                               sum / (double)count);
    }
    plot.lengths = lengths;
    prad_chapter_bars(chapter, "The four measures", &plot);
    return PRAD_OK;
}

static prad_status run(prad_findings *findings, const void *settings) {
    (void)settings;
    prad_chapter *chapter = NULL;
    prad_value *figures = prad_findings_figures(findings, "measures");
    PRAD_TRY(prad_findings_chapter(findings, "Measures", &chapter));
    prad_chapter_paragraph(
        chapter,
        "Accuracy, sensitivity and specificity pool the calls on every %s row. "
        "Where positives are few, calling every row negative gives a high accuracy.",
        findings->report->is_external ? "new" : "held-out");
    for (size_t first = 0, end = 0; first < findings->studies.count; first = end) {
        const prad_study *studies = &findings->studies.items[first];
        end = prad_findings_group_end(findings, first);
        prad_study_head_group(studies, chapter);
        PRAD_TRY(add_group(chapter, figures, studies, end - first));
    }
    return PRAD_OK;
}

const prad_analysis prad_measures_analysis = {
    .component = {.name = "measures",
                  .help = "AUC, accuracy, sensitivity and specificity, as a table and a plot for "
                          "each group."},
    .run = run,
    .suits_saved_models = true,
};
