#include "report/phrase.h"

#include "codec/html.h"

#include <math.h>
#include <string.h>

const char *prad_phrase_count(prad_arena *arena, size_t count, const char *noun) {
    return prad_html_plain(arena, "%zu %s%s", count, noun, prad_plural(count));
}

const char *prad_phrase_share(prad_arena *arena, double share) {
    if (!isfinite(share)) {
        return "–";
    }
    /* Shares are sums of fractions, which can miss 1 by a rounding error. */
    if (share > 0.99 && share < 1 - 1e-9) {
        return ">99%";
    }
    return share > 0 && share < 0.01 ? "<1%" : prad_html_plain(arena, "%.0f%%", 100 * share);
}

const char *prad_phrase_estimate(prad_arena *arena, const prad_estimate *estimate) {
    if (!isfinite(estimate->low) || !isfinite(estimate->high)) {
        return prad_html_plain(arena, "%.2f", estimate->auc);
    }
    return prad_html_plain(arena, "%.2f (%.2f–%.2f)", estimate->auc, estimate->low, estimate->high);
}

const char *prad_phrase_class(const prad_report *report, bool positive) {
    const char *name = positive ? report->positive_class : report->negative_class;
    if (name != NULL) {
        return name;
    }
    return positive ? "positive" : "negative";
}

const char *prad_phrase_row(const prad_report *report) {
    return report->is_by_patient ? "patient" : report->row_noun != NULL ? report->row_noun : "row";
}

const char *prad_phrase_size(prad_arena *arena, const prad_report *report) {
    const prad_evaluation *headline = report->headline;
    const char *patients = prad_phrase_count(arena, headline->patients, "patient");
    return report->is_by_patient
               ? patients
               : prad_html_plain(arena, "%s of %s",
                                 prad_phrase_count(arena, headline->rows, prad_phrase_row(report)),
                                 patients);
}

const char *prad_phrase_warning(const prad_report *report) {
    return report->leaks.count > 0 ? "optimistic" : NULL;
}

bool prad_phrase_is_same(const char *first, const char *second) {
    return first != NULL && second != NULL && strcmp(first, second) == 0;
}
