#include "workflow/analyses/evidence.h"

#include "codec/html.h"
#include "learn/classes.h"
#include "num/odds.h"
#include "report/phrase.h"
#include "stats/calibration.h"
#include "stats/confusion.h"
#include "stats/proportion.h"
#include "workflow/output/results_file.h"

#include <math.h>

/* Decision curves run from 1% to so many percent. */
enum {
    THRESHOLDS = 60
};

prad_status prad_evidence_add_rates(const prad_study *study, const bool *is_member,
                                    prad_chapter *chapter, prad_value *figures) {
    static const char *const keys[][2] = {{"specificity", "specificity_ci"},
                                          {"sensitivity", "sensitivity_ci"}};
    prad_arena *arena = study->job->arena;
    const prad_dataset *dataset = &study->dataset;
    const double *called = study->headline.calls.positive_shares;
    double *right = NULL;
    PRAD_NEW(arena, right, dataset->rows);
    for (int side = 1; side >= 0; side--) {
        for (size_t row = 0; row < dataset->rows; row++) {
            const bool counts = called != NULL && dataset->positive[row] == side &&
                                (is_member == NULL || is_member[row]);
            right[row] = !counts ? NAN : side ? called[row] : 1 - called[row];
        }
        const prad_proportion rate = prad_proportion_by_patient(dataset, right);
        if (isnan(rate.value)) {
            prad_chapter_cell(chapter, "–");
            continue;
        }
        prad_chapter_cell(chapter, "%s (%.0f–%.0f)", prad_phrase_share(arena, rate.value),
                          100 * rate.low, 100 * rate.high);
        prad_results_number(arena, figures, keys[side][0], rate.value);
        prad_value_add(arena, figures, keys[side][1],
                       prad_value_numbers(arena, (double[]){rate.low, rate.high}, 2));
    }
    return PRAD_OK;
}

static prad_value *figures_of(const prad_study *study, prad_value *figures) {
    return *study->name != '\0' ? prad_results_map(study->job->arena, figures, study->name)
                                : figures;
}

static prad_status add_thresholds(prad_findings *findings, prad_chapter *chapter) {
    static const char *const headings[] = {"Model",
                                           "Sensitivity (95% interval)",
                                           "Specificity (95% interval)",
                                           "Positive predictive value",
                                           "Negative predictive value",
                                           NULL};
    prad_arena *arena = findings->job->arena;
    prad_value *figures = prad_findings_figures(findings, "thresholds");
    prad_chapter_paragraph(
        chapter, "%s Predictive values hold only where positives are as common as here.",
        findings->report->is_external ? "The saved model's own threshold made these calls."
                                      : "Each model made its calls at a threshold that was "
                                        "set without the held-out rows.");
    prad_chapter_table_begin(chapter, headings);
    for (size_t index = 0; index < findings->studies.count; index++) {
        const prad_study *study = &findings->studies.items[index];
        const prad_rates rates = prad_rates_of(&study->headline.calls.confusion);
        prad_chapter_row(chapter, "%s", study->headline.name);
        PRAD_TRY(prad_evidence_add_rates(study, NULL, chapter, figures_of(study, figures)));
        prad_chapter_cell(chapter, "%s", prad_phrase_share(arena, rates.positive_predictive_value));
        prad_chapter_cell(chapter, "%s", prad_phrase_share(arena, rates.negative_predictive_value));
    }
    prad_chapter_table_end(chapter);
    return PRAD_OK;
}

static bool has_only_log_odds(const prad_study *study) {
    const prad_calls *calls = &study->headline.calls;
    return calls->probabilities == NULL && calls->margins != NULL && study->predictor != NULL &&
           prad_predictor_has_log_odds(study->predictor);
}

/* NaN if the row was not tested, or its score is no probability. */
static double forecast_of(const prad_study *study, size_t row) {
    const prad_calls *calls = &study->headline.calls;
    return has_only_log_odds(study)       ? prad_probability_of(calls->margins[row])
           : calls->probabilities != NULL ? calls->probabilities[row]
                                          : NAN;
}

/* What the model says of the rows that it scored, and what knowing only their sites would. */
static prad_status gather_forecasts(const prad_study *study, prad_forecasts *model,
                                    prad_forecasts *plain) {
    prad_arena *arena = study->job->arena;
    const prad_dataset *dataset = &study->dataset;
    double *shares = NULL;
    double *probabilities = NULL;
    bool *positive = NULL;
    PRAD_TRY(prad_site_prevalence(arena, dataset, &shares));
    PRAD_NEW(arena, probabilities, dataset->rows);
    PRAD_NEW(arena, positive, dataset->rows);
    size_t count = 0;
    for (size_t row = 0; row < dataset->rows; row++) {
        probabilities[count] = forecast_of(study, row);
        positive[count] = dataset->positive[row];
        shares[count] = shares[row];
        count += !isnan(probabilities[count]);
    }
    *model = (prad_forecasts){count, probabilities, positive};
    *plain = (prad_forecasts){count, shares, positive};
    return PRAD_OK;
}

static prad_status draw_calibration(const prad_forecasts *model, prad_chapter *chapter) {
    static const double ends[] = {0, 1};
    prad_calibration_curve curve;
    PRAD_TRY(prad_calibration_curve_of(model, &curve));
    const prad_point_series series[] = {
        {"Model, with a 95% band", curve.count, curve.predicted, curve.observed, true, curve.low,
         curve.high},
        {.label = "Perfect", .count = 2, .x = ends, .y = ends, .is_line = true}};
    prad_chapter_points(
        chapter,
        prad_html_plain(chapter->html.arena, "Calibration curve, in %zu groups", curve.count),
        &(prad_point_plot){.x = {"Predicted probability", 0, 1},
                           .y = {"Share positive", 0, 1},
                           .series_count = 2,
                           .series = series});
    return PRAD_OK;
}

static void draw_decisions(const prad_forecasts *model, const prad_forecasts *by_site,
                           prad_chapter *chapter) {
    double positives = 0;
    for (size_t row = 0; row < model->count; row++) {
        positives += model->positive[row];
    }
    const double prevalence = positives / (double)model->count;
    double thresholds[THRESHOLDS];
    double benefits[3][THRESHOLDS];
    for (size_t step = 0; step < THRESHOLDS; step++) {
        const double threshold = thresholds[step] = (double)(step + 1) / 100;
        const double of_all = prad_benefit_of_acting(prevalence, 1 - prevalence, threshold);
        benefits[0][step] = prad_net_benefit(model, threshold);
        /* It falls without end, and would flatten the rest. */
        benefits[1][step] = of_all > -0.1 * prevalence ? of_all : NAN;
        benefits[2][step] = by_site != NULL ? prad_net_benefit(by_site, threshold) : NAN;
    }
    static const char *const labels[] = {"Model", "Act on all", "Site alone (in-sample)"};
    prad_point_series series[PRAD_COUNT_OF(labels)];
    for (size_t index = 0; index < PRAD_COUNT_OF(labels); index++) {
        series[index] = (prad_point_series){.label = labels[index],
                                            .count = THRESHOLDS,
                                            .x = thresholds,
                                            .y = benefits[index],
                                            .is_line = true};
    }
    prad_chapter_points(chapter, "Decision curve. Acting on none gives 0",
                        &(prad_point_plot){.x = {.title = "Threshold probability"},
                                           .y = {.title = "Net benefit"},
                                           .series_count = by_site != NULL ? 3 : 2,
                                           .series = series,
                                           .rule_count = 1,
                                           .rules = &(prad_plot_rule){0}});
}

static prad_status add_probabilities(const prad_study *study, prad_chapter *chapter,
                                     prad_value *all) {
    prad_arena *arena = study->job->arena;
    prad_forecasts model;
    prad_forecasts plain;
    PRAD_TRY(gather_forecasts(study, &model, &plain));
    if (model.count == 0) {
        return PRAD_OK;
    }
    const bool has_sites = study->dataset.sites > 1;
    const prad_calibration calibration = prad_calibration_of(&model);
    prad_value *figures = prad_study_head_task(study, chapter, all);
    if (has_only_log_odds(study)) {
        prad_chapter_aside(chapter, "The regression's own log odds serve as probabilities here. "
                                    "Its penalty was not chosen for that, and nothing "
                                    "recalibrated them.");
    }
    prad_chapter_paragraph(
        chapter,
        "The Brier score is %.3f, against %.3f for %s alone; lower is better. The calibration "
        "intercept is %.2f and the slope %.2f, where 0 and 1 are right and a slope below 1 means "
        "overconfidence.%s",
        prad_brier_score(&model), prad_brier_score(&plain),
        has_sites ? "each site's share of positives" : "the share of positives",
        calibration.intercept, calibration.slope,
        has_sites ? " Probabilities can gain from knowing the site, so judge the images by what "
                    "they add to it."
                  : "");
    prad_results_number(arena, figures, "brier", prad_brier_score(&model));
    prad_results_number(arena, figures, "brier_of_prevalence", prad_brier_score(&plain));
    prad_results_number(arena, figures, "intercept", calibration.intercept);
    prad_results_number(arena, figures, "slope", calibration.slope);
    PRAD_TRY(draw_calibration(&model, chapter));
    draw_decisions(&model, has_sites ? &plain : NULL, chapter);
    return PRAD_OK;
}

prad_status prad_evidence_of_decisions(prad_findings *findings) {
    prad_report_topics *shows = &findings->report->shows;
    for (size_t index = 0; index < findings->studies.count; index++) {
        const prad_study *study = &findings->studies.items[index];
        const prad_calls *calls = &study->headline.calls;
        shows->thresholds |= calls->positive_shares != NULL;
        shows->calibration |= calls->probabilities != NULL || has_only_log_odds(study);
    }
    prad_chapter *chapter = NULL;
    PRAD_TRY(prad_findings_chapter(findings, "Decisions", &chapter));
    if (shows->thresholds) {
        PRAD_TRY(add_thresholds(findings, chapter));
    }
    if (!shows->calibration) {
        prad_chapter_aside(
            chapter,
            "These scores rank the rows and are not probabilities, so there is no %scalibration or "
            "decision curve. The recipe 'default' gives them.",
            shows->thresholds ? "" : "threshold, ");
        return PRAD_OK;
    }
    prad_value *figures = prad_findings_figures(findings, "calibration");
    for (size_t index = 0; index < findings->studies.count; index++) {
        PRAD_TRY(add_probabilities(&findings->studies.items[index], chapter, figures));
    }
    return PRAD_OK;
}
