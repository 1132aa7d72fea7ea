#include "codec/html.h"
#include "report/phrase.h"

#include <math.h>

static const char *figure(prad_arena *arena, const prad_report *report) {
    const prad_estimate *estimate = &report->headline->estimate;
    const char *name = report->leaks.count > 0 ? "Optimistic AUC" : "AUC";
    if (!isfinite(estimate->auc)) {
        return "No AUC could be computed";
    }
    if (!isfinite(estimate->low) || !isfinite(estimate->high)) {
        return prad_html_plain(arena, "%s %.2f (no interval)", name, estimate->auc);
    }
    return prad_html_plain(arena, "%s %.2f (95%% interval %.2f to %.2f)", name, estimate->auc,
                           estimate->low, estimate->high);
}

static const char *setting(prad_arena *arena, const prad_report *report) {
    const prad_evaluation *headline = report->headline;
    const char *row = prad_phrase_row(report);
    return prad_html_plain(
        arena, "for %s (%s) against %s (%s) in %s%s%s", prad_phrase_class(report, true),
        prad_phrase_count(arena, headline->positives, row), prad_phrase_class(report, false),
        prad_phrase_count(arena, headline->rows - headline->positives, row),
        prad_phrase_count(arena, headline->patients,
                          report->is_synthetic ? "synthetic patient" : "patient"),
        headline->method_name != NULL ? ", from " : "", headline->method_name);
}

static const char *caution(const prad_estimate *estimate) {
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
    const char *sentence = prad_html_plain(
        arena, "%s %s%s%s.", figure(arena, report), setting(arena, report),
        caution(&report->headline->estimate), unlabelled(arena, report->unlabelled_rows));
    return prad_arena_status(arena) == PRAD_OK ? sentence : NULL;
}
