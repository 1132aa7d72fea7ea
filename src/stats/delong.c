#include "stats/delong.h"

#include "stats/distribution.h"

#include <math.h>

typedef struct measured {
    double value;
    double error;
    double compared[2]; /* The rows of each class that are part of a pair. */
} measured;

/* The AUC of `first`, less that of `second` unless it is NULL. Both compare the same pairs. */
static prad_status measure(const prad_ranking *first, const prad_ranking *second,
                           const bool *positive, size_t rows, bool is_unbiased, measured *result) {
    PRAD_SCRATCH(scratch);
    prad_tally *by_row = NULL;
    PRAD_NEW(&scratch, by_row, rows);
    prad_tally total = prad_ranking_tally(first);
    if (second != NULL) {
        total.wins -= prad_ranking_tally(second).wins;
        prad_ranking_tally_rows(second, by_row);
        for (size_t row = 0; row < rows; row++) {
            by_row[row] = (prad_tally){.wins = -by_row[row].wins};
        }
    }
    prad_ranking_tally_rows(first, by_row);
    *result = (measured){.value = total.wins / total.pairs};
    for (size_t row = 0; row < rows; row++) {
        result->compared[positive[row]] += by_row[row].pairs > 0;
    }
    double variance = 0;
    for (size_t row = 0; row < rows; row++) {
        const double count = result->compared[positive[row]];
        const double influence = prad_influence_of(by_row[row], total);
        variance += influence * influence * (is_unbiased && count > 1 ? count / (count - 1) : 1);
    }
    result->error = sqrt(variance);
    return PRAD_OK;
}

static prad_estimate interval_of(const measured *auc) {
    const double reach = PRAD_NORMAL_95 * auc->error;
    return (prad_estimate){auc->value, fmax(0, auc->value - reach), fmin(1, auc->value + reach)};
}

prad_status prad_influence_interval(const prad_ranking *ranking, const bool *positive, size_t rows,
                                    bool is_unbiased, prad_estimate *estimate) {
    measured auc;
    PRAD_TRY(measure(ranking, NULL, positive, rows, is_unbiased, &auc));
    *estimate = interval_of(&auc);
    return PRAD_OK;
}

static prad_status measure_scores(const double *first, const double *second, const bool *positive,
                                  size_t rows, measured *result) {
    PRAD_SCRATCH(scratch);
    prad_ranking rankings[2];
    prad_scored_rows scored = {.count = rows, .scores = first, .positive = positive};
    PRAD_TRY(prad_ranking_of(&scratch, &scored, &rankings[0]));
    scored.scores = second;
    PRAD_TRY(second != NULL ? prad_ranking_of(&scratch, &scored, &rankings[1]) : PRAD_OK);
    PRAD_TRY(
        measure(&rankings[0], second != NULL ? &rankings[1] : NULL, positive, rows, true, result));
    if (result->compared[false] < 2 || result->compared[true] < 2) {
        result->error = NAN;
    }
    return PRAD_OK;
}

prad_status prad_delong_estimate(const double *scores, const bool *positive, size_t rows,
                                 prad_estimate *estimate) {
    measured auc;
    PRAD_TRY(measure_scores(scores, NULL, positive, rows, &auc));
    /* Perfect separation shows no spread, which is not to say that there is none. */
    *estimate = !(auc.error > 0) ? (prad_estimate){auc.value, NAN, NAN} : interval_of(&auc);
    return PRAD_OK;
}

prad_status prad_delong_test(const double *first, const double *second, const bool *positive,
                             size_t rows, prad_test *test) {
    measured gap;
    PRAD_TRY(measure_scores(first, second, positive, rows, &gap));
    /* Two models that order every pair alike do not differ. */
    const double z = gap.value == 0 && gap.error == 0 ? 0 : gap.value / gap.error;
    *test = (prad_test){z, 2 * prad_normal_tail(fabs(z))};
    return PRAD_OK;
}
