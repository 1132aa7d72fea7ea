#include "stats/delong.h"

#include "stats/distribution.h"
#include "stats/ranking.h"

#include <math.h>

/* Adds `sign` times the share of its pairs that each row's positive wins. */
static prad_status add_placements(const double *scores, const bool *positive, size_t rows,
                                  double sign, double *placements) {
    PRAD_SCRATCH(scratch);
    prad_ranking ranking;
    prad_tally *by_row = NULL;
    PRAD_NEW(&scratch, by_row, rows);
    PRAD_TRY(prad_ranking_of(
        &scratch, &(prad_scored_rows){.count = rows, .scores = scores, .positive = positive},
        &ranking));
    prad_ranking_tally_rows(&ranking, by_row);
    for (size_t row = 0; row < rows; row++) {
        placements[row] += sign * by_row[row].wins / by_row[row].pairs;
    }
    return PRAD_OK;
}

typedef struct measured {
    double value;
    double error;
} measured;

/* The AUC of `first`, less that of `second` unless it is NULL. */
static prad_status measure(const double *first, const double *second, const bool *positive,
                           size_t rows, measured *result) {
    PRAD_SCRATCH(scratch);
    double *placements = NULL;
    PRAD_NEW(&scratch, placements, rows);
    PRAD_TRY(add_placements(first, positive, rows, 1, placements));
    PRAD_TRY(second != NULL ? add_placements(second, positive, rows, -1, placements) : PRAD_OK);
    double counts[2] = {0};
    double sum = 0;
    for (size_t row = 0; row < rows; row++) {
        counts[positive[row]]++;
        sum += positive[row] ? placements[row] : 0;
    }
    const double mean = sum / counts[1];
    double variance = 0;
    for (size_t row = 0; row < rows; row++) {
        const double count = counts[positive[row]];
        variance += (placements[row] - mean) * (placements[row] - mean) / (count * (count - 1));
    }
    *result = (measured){mean, counts[0] > 1 && counts[1] > 1 ? sqrt(variance) : NAN};
    return PRAD_OK;
}

prad_status prad_delong_estimate(const double *scores, const bool *positive, size_t rows,
                                 prad_estimate *estimate) {
    measured auc;
    PRAD_TRY(measure(scores, NULL, positive, rows, &auc));
    const double reach = PRAD_NORMAL_95 * auc.error;
    *estimate = isnan(reach) ? (prad_estimate){auc.value, NAN, NAN}
                             : (prad_estimate){auc.value, fmax(auc.value - reach, 0),
                                               fmin(auc.value + reach, 1)};
    return PRAD_OK;
}

prad_status prad_delong_test(const double *first, const double *second, const bool *positive,
                             size_t rows, prad_test *test) {
    measured gap;
    PRAD_TRY(measure(first, second, positive, rows, &gap));
    /* Two models that order every pair alike do not differ. */
    const double z = gap.value == 0 && gap.error == 0 ? 0 : gap.value / gap.error;
    *test = (prad_test){z, 2 * prad_normal_tail(fabs(z))};
    return PRAD_OK;
}
