#include "stats/froc.h"

#include "base/random.h"
#include "base/sort.h"
#include "num/order.h"
#include "stats/proportion.h"

#include <math.h>
#include <string.h>

static int compare_marks(const void *shared, size_t first, size_t second) {
    const prad_mark *marks = shared;
    return PRAD_COMPARE(marks[second].confidence, marks[first].confidence);
}

/* With each patient taken `copies` times, gives the sensitivity at each limit and then the average
 * precision. Returns the number of lesions; without any, the figures mean nothing. */
static double measure(const prad_search *search, const size_t *order, const double *copies,
                      double *figures) {
    double exams = 0;
    double lesions = 0;
    for (size_t patient = 0; patient < search->patients.count; patient++) {
        exams += copies[patient] * (double)search->patients.items[patient].exams;
        lesions += copies[patient] * (double)search->patients.items[patient].lesions;
    }
    const prad_mark *marks = search->marks.items;
    double counts[2] = {0}; /* False positives, then hits. */
    double precisions = 0;
    size_t limit = 0;
    for (size_t rank = 0; rank < search->marks.count;) {
        const double confidence = marks[order[rank]].confidence;
        const double hits = counts[true];
        for (; rank < search->marks.count && marks[order[rank]].confidence == confidence; rank++) {
            counts[marks[order[rank]].is_hit] += copies[marks[order[rank]].patient];
        }
        while (limit < search->limits.count &&
               counts[false] > search->limits.items[limit] * exams) {
            figures[limit++] = hits / lesions;
        }
        if (counts[true] > hits) {
            precisions += (counts[true] - hits) * counts[true] / (counts[true] + counts[false]);
        }
    }
    while (limit < search->limits.count) {
        figures[limit++] = counts[true] / lesions;
    }
    figures[limit] = precisions / lesions;
    return lesions;
}

static prad_estimate with_interval(double share, double lesions, double *drawn, size_t draws) {
    const double tail = 0.025;
    const prad_proportion wilson = prad_wilson(share, lesions);
    return (prad_estimate){share, fmin(wilson.low, prad_quantile(drawn, draws, tail)),
                           fmax(wilson.high, prad_quantile(drawn, draws, 1 - tail))};
}

prad_status prad_estimate_froc(prad_arena *arena, const prad_search *search, prad_froc *froc) {
    const size_t patients = search->patients.count;
    const size_t count = search->limits.count + 1;
    PRAD_SCRATCH(scratch);
    size_t *order = NULL;
    double *copies = NULL;
    double *figures = NULL;
    double *drawn = NULL;
    PRAD_TRY(prad_sort_positions(&scratch, search->marks.count, compare_marks, search->marks.items,
                                 &order));
    PRAD_NEW(&scratch, copies, patients);
    PRAD_NEW(&scratch, figures, count);
    PRAD_NEW(&scratch, drawn, count * search->draws);
    PRAD_NEW(arena, froc->sensitivities, count);
    prad_random random = prad_random_stream(search->seed, "froc", 0);
    for (size_t draw = 0; draw < search->draws;) {
        memset(copies, 0, patients * sizeof *copies);
        for (size_t index = 0; index < patients; index++) {
            copies[prad_random_below(&random, patients)]++;
        }
        const bool has_lesions = measure(search, order, copies, figures) > 0;
        for (size_t figure = 0; figure < count; figure++) {
            drawn[figure * search->draws + draw] = figures[figure];
        }
        draw += has_lesions;
    }
    for (size_t patient = 0; patient < patients; patient++) {
        copies[patient] = 1;
    }
    const double lesions = measure(search, order, copies, figures);
    for (size_t figure = 0; figure < count; figure++) {
        froc->sensitivities[figure] =
            with_interval(figures[figure], lesions, drawn + figure * search->draws, search->draws);
    }
    froc->average_precision = froc->sensitivities[search->limits.count];
    return PRAD_OK;
}
