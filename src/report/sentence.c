#include "codec/html.h"
#include "report/phrase.h"

#include <math.h>

static const char *figure(prad_arena *arena, const prad_report *report) {
    const prad_estimate *estimate = &report->headline->estimate;
    const bool is_mean = report->tasks.count > 0;
    const char *name = report->leaks.count > 0
                           ? (is_mean ? "Optimistic mean AUC" : "Optimistic AUC")
                           : (is_mean ? "Mean AUC" : "AUC");
    if (!isfinite(estimate->auc)) {
        return "No AUC could be computed";
    }
    if (!isfinite(estimate->low) || !isfinite(estimate->high)) {
        return prad_html_plain(arena, "%s %.2f (no interval)", name, estimate->auc);
    }
    return prad_html_plain(arena, "%s %.2f (95%% interval %.2f to %.2f)", name, estimate->auc,
                           estimate->low, estimate->high);
}

static const char *classes(prad_arena *arena, const prad_report *report) {
    const prad_evaluation *headline = report->headline;
    const char *row = prad_phrase_row(report);
    if (report->has_grade_sets) {
        return prad_html_plain(arena, "over %zu grading tasks on %s", report->tasks.count,
                               prad_phrase_count(arena, headline->rows, row));
    }
    return prad_html_plain(
        arena, "%sfor %s (%s) against %s (%s)",
        report->tasks.count > 0 ? prad_html_plain(arena, "over %zu groups ", report->tasks.count)
                                : "",
        prad_phrase_class(report, true), prad_phrase_count(arena, headline->positives, row),
        prad_phrase_class(report, false),
        prad_phrase_count(arena, headline->rows - headline->positives, row));
}

/* One split's AUC is that of its test rows alone. */
static const char *tested(prad_arena *arena, const prad_evaluation *headline) {
    if (!prad_evaluation_is_one_split(headline)) {
        return "";
    }
    const size_t synthetic = prad_part_count_synthetic(&headline->test);
    return prad_html_plain(
        arena, " with %s%s", prad_phrase_count(arena, headline->test.count, "test row"),
        synthetic > 0 ? prad_html_plain(arena, ", %zu of them synthetic", synthetic) : "");
}

static const char *setting(prad_arena *arena, const prad_report *report) {
    const prad_evaluation *headline = report->headline;
    return prad_html_plain(
        arena, "%s in %s%s%s%s", classes(arena, report),
        prad_phrase_count(arena, headline->patients,
                          report->is_synthetic ? "synthetic patient" : "patient"),
        headline->method_name != NULL ? ", from " : "", headline->method_name,
        tested(arena, headline));
}

/* A test on shuffled labels says more about chance than the interval does. */
static const char *caution(prad_arena *arena, const prad_report *report) {
    const prad_estimate *estimate = &report->headline->estimate;
    const prad_null *null = &report->null;
    if (null->aucs.count > 0) {
        const bool is_unbeaten = null->p * (double)(null->aucs.count + 1) < 1.5;
        return prad_html_plain(arena, "; p = %.2g against %s of the labels%s", null->p,
                               prad_phrase_count(arena, null->aucs.count, "shuffle"),
                               null->p <= 0.05 ? ""
                               : is_unbeaten   ? ", which are too few to rule out chance"
                                               : ", so this may be no more than chance");
    }
    if (estimate->high < 0.5) {
        return "; that is worse than chance";
    }
    return estimate->low <= 0.5 ? "; the interval includes 0.5, so this may be no more than chance"
                                : "";
}

static const char *unlabelled(prad_arena *arena, size_t count) {
    if (count == 0) {
        return "";
    }
    return prad_html_plain(arena, "; %s without a label %s left out",
                           prad_phrase_count(arena, count, "row"), count == 1 ? "was" : "were");
}

const char *prad_report_sentence(prad_arena *arena, const prad_report *report) {
    if (report->sentence != NULL) {
        return report->sentence;
    }
    if (report->headline == NULL) {
        return "No model was validated.";
    }
    const char *sentence =
        prad_html_plain(arena, "%s %s%s%s.", figure(arena, report), setting(arena, report),
                        caution(arena, report), unlabelled(arena, report->unlabelled_rows));
    for (size_t index = 0; index < report->conclusions.count; index++) {
        sentence = prad_html_plain(arena, "%s %s", sentence, report->conclusions.items[index]);
    }
    return prad_arena_status(arena) == PRAD_OK ? sentence : NULL;
}
