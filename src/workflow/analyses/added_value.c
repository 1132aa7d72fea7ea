/* Whether the model beats its baselines, on the same rows and folds. */
#include "workflow/analyses/analysis.h"

#include "codec/html.h"
#include "report/phrase.h"
#include "stats/interval.h"

enum {
    INPUTS_NAMED = 8
};

static const char *verdict_of(const prad_estimate *gain) {
    return gain->low > 0 ? "better" : gain->high < 0 ? "worse" : "not shown to differ";
}

static void add_table(const prad_study *study, prad_chapter *chapter) {
    static const char *const headings[] = {"Baseline",         "Inputs",       "AUC",
                                           "The model's gain", "The model is", NULL};
    prad_arena *arena = chapter->html.arena;
    prad_chapter_table_begin(chapter, headings);
    for (size_t index = 0; index < study->report.baselines.count; index++) {
        const prad_evaluation *baseline = &study->report.baselines.items[index];
        const prad_estimate gain = prad_estimate_difference(&study->headline, baseline);
        prad_chapter_row(chapter, "%s", baseline->name);
        prad_chapter_words(chapter, "%s",
                           prad_texts_join(arena, &study->baseline_inputs[index], INPUTS_NAMED));
        prad_chapter_cell(chapter, "%s", prad_phrase_estimate(arena, &baseline->estimate));
        prad_chapter_cell(chapter, "%.3f (%.3f to %.3f)", gain.auc, gain.low, gain.high);
        prad_chapter_words(chapter, "%s", verdict_of(&gain));
    }
    prad_chapter_table_end(chapter);
}

/* Radiomics adds something only if it beats them all, so the closest call speaks. */
static const char *conclusion(prad_arena *arena, const prad_study *study) {
    const prad_evaluation *rival = NULL;
    prad_estimate gain = {0};
    for (size_t index = 0; index < study->report.baselines.count; index++) {
        const prad_evaluation *baseline = &study->report.baselines.items[index];
        const prad_estimate own = prad_estimate_difference(&study->headline, baseline);
        if (rival == NULL || own.low < gain.low) {
            rival = baseline;
            gain = own;
        }
    }
    /* By luck a baseline can fall so far below 0.5 that a model of noise beats it. */
    const bool is_hollow = gain.low > 0 && study->headline.estimate.low <= 0.5;
    return rival == NULL || is_hollow
               ? ""
               : prad_html_plain(arena,
                                 "%s “%s” (AUC %.2f): the difference is %.3f (%.3f to %.3f).",
                                 gain.low > 0    ? "It beats every baseline, the closest being"
                                 : gain.high < 0 ? "It is worse than the baseline"
                                                 : "It is not shown to beat the baseline",
                                 rival->name, rival->estimate.auc, gain.auc, gain.low, gain.high);
}

static prad_status run(prad_findings *findings, const void *settings) {
    (void)settings;
    prad_arena *arena = findings->job->arena;
    prad_chapter *chapter = NULL;
    for (size_t index = 0; index < findings->studies.count; index++) {
        const prad_study *study = &findings->studies.items[index];
        if (study->report.baselines.count == 0) {
            continue;
        }
        if (chapter == NULL) {
            PRAD_TRY(prad_findings_chapter(findings, "Does radiomics add anything?", &chapter));
            prad_chapter_paragraph(chapter,
                                   "Each baseline learns from a few plain inputs, on the model's "
                                   "rows and folds. The gain is the model's AUC less the "
                                   "baseline's. Its 95%% interval pairs the patients and allows "
                                   "for the training of both.");
        }
        if (*study->name != '\0') {
            prad_chapter_heading(chapter, "%s", study->name);
        }
        add_table(study, chapter);
    }
    return chapter != NULL && findings->studies.count == 1
               ? prad_texts_add(arena, &findings->report->conclusions,
                                conclusion(arena, findings->studies.items))
               : PRAD_OK;
}

const prad_analysis prad_added_value_analysis = {
    .component = {.name = "added_value",
                  .help = "Whether the model beats each baseline, also in the opening sentence."},
    .run = run,
};
