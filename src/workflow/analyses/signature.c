/* A model's equation, and how it does on the rows that it was and was not trained on. */
#include "workflow/analyses/analysis.h"

#include "codec/html.h"
#include "report/phrase.h"
#include "stats/confusion.h"
#include "workflow/model/scoring.h"
#include "workflow/output/results_file.h"

#include <math.h>

static prad_status add_equation(prad_chapter *chapter, prad_value *figures,
                                const prad_study *study) {
    static const char *const headings[] = {"", "Feature", "Weight", "Per standard deviation", NULL};
    prad_arena *arena = study->job->arena;
    const prad_texts *inputs = prad_predictor_inputs(study->predictor);
    const double *scaled = prad_predictor_weights(study->predictor);
    const double *weights = NULL;
    double intercept = 0;
    PRAD_TRY(prad_predictor_equation(arena, study->predictor, &intercept, &weights));
    if (weights == NULL || scaled == NULL) {
        return PRAD_OK;
    }
    prad_text equation = {.arena = arena};
    prad_value *saved = prad_results_map(arena, figures, "weights");
    prad_results_number(arena, figures, "intercept", intercept);
    prad_text_add_format(&equation, "score = %s%.6g", intercept < 0 ? "−" : "", fabs(intercept));
    for (size_t input = 0; input < inputs->count; input++) {
        prad_text_add_format(&equation, " %s %.6g · x%zu", weights[input] < 0 ? "−" : "+",
                             fabs(weights[input]), input + 1);
        prad_results_number(arena, saved, inputs->items[input], weights[input]);
    }
    const char *warning = chapter->warning;
    chapter->warning = NULL;
    prad_chapter_paragraph(chapter, "The saved model, with each feature in its own units:");
    prad_chapter_paragraph(chapter, "%s", prad_text_get(&equation));
    prad_chapter_table_begin(chapter, headings);
    for (size_t input = 0; input < inputs->count; input++) {
        prad_chapter_row(chapter, "x%zu", input + 1);
        prad_chapter_words(chapter, "%s", inputs->items[input]);
        prad_chapter_cell(chapter, "%.6g", weights[input]);
        prad_chapter_cell(chapter, "%.2f", scaled[input]);
    }
    prad_chapter_table_end(chapter);
    chapter->warning = warning;
    const prad_texts *steps = &study->report.model_methods;
    prad_chapter_aside(chapter, "%s", steps->items[steps->count - 1]);
    return PRAD_OK;
}

typedef struct named_set {
    const char *name;
    prad_part part;
} named_set;

/* The rows of an evaluation, as the models that held them out scored them. */
static prad_part held_out_part(const prad_evaluation *evaluation, const prad_dataset *dataset) {
    if (prad_evaluation_is_one_split(evaluation)) {
        return evaluation->test;
    }
    const prad_calls *calls = &evaluation->calls;
    return (prad_part){.count = dataset->rows,
                       .positive = (bool *)dataset->positive,
                       .scores = calls->margins != NULL ? calls->margins : evaluation->scores,
                       .confusion = calls->confusion,
                       .estimate = evaluation->estimate,
                       .curve = evaluation->curve};
}

/* A single split has its own training rows. Otherwise the saved model scores all of them. */
static prad_status find_training_set(const prad_study *study, named_set *set) {
    if (prad_evaluation_is_one_split(&study->headline)) {
        *set = (named_set){"Training set", study->headline.training};
        return PRAD_OK;
    }
    prad_verdict verdict = *study->verdict;
    prad_study inside = *study;
    inside.verdict = &verdict;
    inside.headline = (prad_evaluation){0};
    PRAD_TRY(prad_scoring_predict(study->job, study->predictor, study->sample.table, &verdict));
    PRAD_TRY(prad_study_measure(&inside));
    *set =
        (named_set){"Training set (in-sample)", held_out_part(&inside.headline, &study->dataset)};
    return PRAD_OK;
}

static void add_set(prad_chapter *chapter, prad_value *list, const named_set *set) {
    prad_arena *arena = chapter->html.arena;
    const prad_part *part = &set->part;
    const prad_rates rates = prad_rates_of(&part->confusion);
    const size_t synthetic = prad_part_count_synthetic(part);
    prad_chapter_row(chapter, "%s", set->name);
    prad_chapter_cell(chapter, "%zu%s", part->count,
                      synthetic > 0 ? prad_html_plain(arena, " (%zu synthetic)", synthetic) : "");
    prad_chapter_cell(chapter, "%s", prad_phrase_estimate(arena, &part->estimate));
    prad_chapter_cell(chapter, "%s", prad_phrase_share(arena, rates.sensitivity));
    prad_chapter_cell(chapter, "%s", prad_phrase_share(arena, rates.specificity));
    prad_chapter_cell(chapter, "%.2f", rates.informedness);
    prad_chapter_cell(chapter, "%s", prad_phrase_share(arena, rates.positive_predictive_value));
    prad_chapter_cell(chapter, "%s", prad_phrase_share(arena, rates.negative_predictive_value));
    const double none = isnan(rates.accuracy) ? NAN : 0;
    prad_chapter_cell(chapter, "%.*f", part->synthetic == NULL,
                      none + part->confusion.false_positives);
    prad_chapter_cell(chapter, "%.*f", part->synthetic == NULL,
                      none + part->confusion.false_negatives);
    prad_value *entry = prad_results_estimate(arena, list, set->name, &part->estimate);
    prad_results_number(arena, entry, "rows", (double)part->count);
    prad_results_number(arena, entry, "synthetic_rows", (double)synthetic);
    prad_results_rates(arena, entry, &part->confusion);
}

static void add_performance(prad_chapter *chapter, prad_value *figures, const prad_study *study,
                            const named_set *sets, size_t count) {
    static const char *const headings[] = {
        "", "Rows", "AUC (95% interval)", "Sens.", "Spec.", "Inf.", "PPV", "NPV", "FP", "FN", NULL};
    prad_arena *arena = chapter->html.arena;
    prad_value *list = prad_results_list(arena, figures, "sets");
    prad_chapter_table_begin(chapter, headings);
    for (size_t index = 0; index < count; index++) {
        add_set(chapter, list, &sets[index]);
    }
    for (size_t index = 0; index < study->report.baselines.count; index++) {
        const prad_evaluation *baseline = &study->report.baselines.items[index];
        add_set(chapter, list,
                &(named_set){prad_html_plain(arena, "%s: %s", baseline->name, sets[count - 1].name),
                             held_out_part(baseline, &study->dataset)});
    }
    prad_chapter_table_end(chapter);
    prad_chapter_aside(
        chapter, "Sensitivity, specificity, informedness (their sum less 1), the predictive "
                 "values, and false positives and negatives, which are means over any repeats. "
                 "Predictive values hold only where positives are as common as in that set. A "
                 "training set flatters the model, and is no evidence.");
}

static void add_plots(prad_chapter *chapter, const prad_study *study, const named_set *sets,
                      size_t count) {
    prad_arena *arena = chapter->html.arena;
    const char *warning = chapter->warning;
    for (size_t plot = 0; plot < 2 * count; plot++) {
        const named_set *set = &sets[plot % count];
        const bool is_training = set < &sets[count - 1];
        chapter->warning = is_training && warning == NULL ? "in-sample" : warning;
        if (plot < count) {
            const prad_named_curve curve = {
                prad_html_plain(arena, "AUC %.2f", set->part.estimate.auc), &set->part.curve};
            prad_chapter_roc(chapter, prad_html_plain(arena, "%s: ROC curve", set->name), &curve,
                             1);
        } else {
            prad_chapter_waterfall(chapter, prad_html_plain(arena, "%s: sorted scores", set->name),
                                   &(prad_two_classes){.title = "Score",
                                                       .count = set->part.count,
                                                       .values = set->part.scores,
                                                       .positive = set->part.positive,
                                                       .names = {study->report.negative_class,
                                                                 study->report.positive_class}});
        }
    }
    chapter->warning = warning;
}

static prad_status add_study(prad_chapter *chapter, prad_value *figures, const prad_study *study) {
    const prad_evaluation *headline = &study->headline;
    const bool is_one_split = prad_evaluation_is_one_split(headline);
    named_set sets[2];
    size_t count = 0;
    PRAD_TRY(add_equation(chapter, figures, study));
    if (!study->report.is_external) {
        PRAD_TRY(find_training_set(study, &sets[count++]));
    }
    sets[count++] = (named_set){study->report.is_external ? "New rows"
                                : is_one_split            ? "Test set"
                                                          : "Held out",
                                held_out_part(headline, &study->dataset)};
    if (is_one_split) {
        prad_chapter_paragraph(chapter,
                               "The figures below are those of the model that was fitted "
                               "on the training set. The saved one is fitted on all rows.");
    }
    add_performance(chapter, figures, study, sets, count);
    add_plots(chapter, study, sets, count);
    return PRAD_OK;
}

static prad_status run(prad_findings *findings, const void *settings) {
    (void)settings;
    prad_chapter *chapter = NULL;
    prad_value *figures = prad_findings_figures(findings, "signature");
    PRAD_TRY(prad_findings_chapter(findings, "Signature", &chapter));
    for (size_t index = 0; index < findings->studies.count; index++) {
        const prad_study *study = &findings->studies.items[index];
        PRAD_TRY(add_study(chapter, prad_study_head_task(study, chapter, figures), study));
    }
    return PRAD_OK;
}

const prad_analysis prad_signature_analysis = {
    .component = {.name = "signature",
                  .help = "A linear model's equation, and a performance table, ROC curves and "
                          "waterfall plots of the training and the held-out rows."},
    .run = run,
    .suits_saved_models = true,
};
