/* How well the features repeat over a study's training lesions. */
#include "workflow/repeatability/study.h"

#include "base/name_index.h"
#include "report/remarks.h"
#include "workflow/output/results_file.h"
#include "workflow/table/feature_columns.h"

#include <math.h>

enum {
    MOST_PLOTS = 6,
    MOST_BASELINE_FEATURES = 12
};

prad_status prad_study_split(const prad_study *study, prad_split_rows *split) {
    prad_arena *arena = study->job->arena;
    const prad_part *test = &study->headline.test;
    const size_t rows = study->dataset.rows;
    bool *is_tested = NULL;
    *split = (prad_split_rows){0};
    PRAD_NEW(arena, is_tested, rows);
    PRAD_NEW(arena, split->training.items, rows);
    PRAD_NEW(arena, split->test.items, rows);
    for (size_t index = 0; index < test->count; index++) {
        is_tested[test->row[index]] |= test->synthetic == NULL || !test->synthetic[index];
    }
    for (size_t row = 0; row < rows; row++) {
        prad_selection *side = is_tested[row] ? &split->test : &split->training;
        side->items[side->count++] = row;
    }
    return PRAD_OK;
}

prad_status prad_study_reliability(const prad_study *study, prad_split_rows *split,
                                   prad_reliability *reliability) {
    *reliability = (prad_reliability){.sample = &study->sample, .dataset = &study->dataset};
    PRAD_TRY(prad_study_split(study, split));
    return prad_repeatability_measure(study->job, study->recipe, &study->selection,
                                      split->training.items, split->training.count, reliability);
}

static void add_feature(const prad_reliability *reliability, size_t feature, const char *role,
                        prad_chapter *chapter, prad_value *figures) {
    const char *name = reliability->dataset->feature_names[feature];
    prad_chapter_row(chapter, "%s", name);
    prad_chapter_words(chapter, "%s", role);
    prad_chapter_cell(chapter, "%.3f", reliability->icc[feature]);
    if (prad_value_find(figures, name) == NULL) {
        prad_results_number(chapter->html.arena, figures, name, reliability->icc[feature]);
    }
}

static void add_baseline(const prad_reliability *reliability, const prad_variant *baseline,
                         prad_chapter *chapter, prad_value *figures) {
    const prad_dataset *dataset = reliability->dataset;
    size_t listed = 0;
    for (size_t feature = 0; feature < dataset->features && listed < MOST_BASELINE_FEATURES;
         feature++) {
        if (prad_name_matches(&baseline->features, dataset->feature_names[feature])) {
            add_feature(reliability, feature, baseline->name, chapter, figures);
            listed++;
        }
    }
}

static prad_status add_models(const prad_study *study, const prad_reliability *reliability,
                              prad_chapter *chapter, prad_value *figures) {
    const prad_dataset *dataset = &study->dataset;
    const prad_texts *inputs = prad_predictor_inputs(study->predictor);
    PRAD_SCRATCH(scratch);
    prad_name_index names;
    size_t *features = NULL;
    PRAD_NEW(&scratch, features, inputs->count);
    PRAD_TRY(prad_name_index_create(
        &scratch, &(prad_texts){dataset->features, (const char **)dataset->feature_names}, &names));
    const size_t count = inputs->count < MOST_PLOTS ? inputs->count : MOST_PLOTS;
    prad_chapter_heading(chapter, "The features of the final model and of the baselines");
    prad_chapter_table_begin(chapter, (const char *[]){"Feature", "Used by", "ICC(3,1)", NULL});
    for (size_t input = 0; input < count; input++) {
        features[input] = prad_name_index_find(&names, inputs->items[input]);
        add_feature(reliability, features[input], "The final model", chapter, figures);
    }
    for (size_t index = 0; index < study->recipe->baselines.count; index++) {
        add_baseline(reliability, &study->recipe->baselines.items[index], chapter, figures);
    }
    prad_chapter_table_end(chapter);
    if (study->headline.test.count > 0) {
        prad_chapter_aside(chapter, "The final model learned from the test patients too, so its "
                                    "features may differ from those that were tested.");
    }
    if (count < inputs->count) {
        prad_chapter_aside(chapter, "These are the first %zu of the model's %zu features.", count,
                           inputs->count);
    }
    return count > 0 ? prad_repeatability_add_differences(reliability, features, count, chapter)
                     : PRAD_OK;
}

static prad_status note_weak_filter(prad_job *job, const prad_reliability *reliability,
                                    size_t above) {
    if (reliability->repeats.lesions < PRAD_FEWEST_FOR_ICC) {
        PRAD_TRY(
            PRAD_TELL(job, NOTE,
                      "Only %zu training lesions have repeats, so what the ICC filter keeps is "
                      "mostly luck. Add rescans, or add --perturb 4 to 'run' or 'extract'",
                      reliability->repeats.lesions));
    }
    return above > 0
               ? PRAD_OK
               : PRAD_TELL(job, NOTE,
                           "No feature has an ICC above %g, so the filter leaves nothing to learn "
                           "from. Lower it with --set pipeline.icc_filter.above=VALUE",
                           reliability->threshold);
}

static prad_status add_study(const prad_study *study, const prad_reliability *reliability,
                             prad_chapter *chapter, prad_value *figures) {
    prad_arena *arena = study->job->arena;
    const size_t above = prad_repeatability_count_above(reliability);
    prad_chapter_paragraph(chapter, "%s%s", prad_repeatability_sentence(arena, reliability),
                           study->headline.test.count > 0
                               ? " These are the training lesions: test patients take no part."
                               : "");
    prad_results_text(arena, figures, "kind",
                      reliability->repeats.are_copies ? "robustness" : "test-retest");
    prad_results_number(arena, figures, "lesions", (double)reliability->repeats.lesions);
    prad_results_number(arena, figures, "threshold", reliability->threshold);
    prad_results_number(arena, figures, "features_above", (double)above);
    if (!isnan(prad_icc_filter_threshold(&study->recipe->pipeline))) {
        PRAD_TRY(note_weak_filter(study->job, reliability, above));
    }
    prad_row_remarks left_out = {0};
    PRAD_NEW(arena, left_out.items, study->dataset.rows);
    PRAD_TRY(prad_repeatability_left_out(arena, reliability, &left_out));
    PRAD_TRY(prad_repeatability_add_groups(reliability, chapter));
    PRAD_TRY(add_models(study, reliability, chapter, prad_results_map(arena, figures, "icc")));
    return prad_remarks_add(&chapter->html, "Rows that stay in the study but are part of no ICC",
                            &left_out);
}

static prad_status run(prad_findings *findings, const void *settings) {
    (void)settings;
    prad_chapter *chapter = NULL;
    prad_value *figures = NULL;
    for (size_t index = 0; index < findings->studies.count; index++) {
        const prad_study *study = &findings->studies.items[index];
        prad_split_rows split;
        prad_reliability reliability;
        PRAD_TRY(prad_study_reliability(study, &split, &reliability));
        if (reliability.icc == NULL) {
            continue;
        }
        if (chapter == NULL) {
            figures = prad_findings_figures(findings, "repeatability");
            PRAD_TRY(
                prad_findings_chapter(findings, prad_repeatability_title(&reliability), &chapter));
            chapter->warning = NULL; /* No label takes part. */
            PRAD_TRY(prad_repeatability_write(findings->job, &reliability));
        }
        PRAD_TRY(
            add_study(study, &reliability, chapter, prad_study_head_task(study, chapter, figures)));
    }
    return PRAD_OK;
}

const prad_analysis prad_repeatability_analysis = {
    .component = {.name = "repeatability",
                  .help = "The ICC of the training lesions' features by group, and icc.csv."},
    .run = run,
};
