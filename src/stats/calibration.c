#include "stats/calibration.h"

#include "num/clamp.h"
#include "num/odds.h"
#include "num/order.h"
#include "stats/proportion.h"
#include "stats/ranking.h"

#include <math.h>

enum {
    MOST_STEPS = 200,
    ROWS_PER_GROUP = 25,
    FEWEST_GROUPS = 3,
};

static double log_odds(double probability) {
    const double held = prad_clamp(probability, 1e-12, 1 - 1e-12);
    return prad_log_odds_of(held);
}

/* Newton's method for the outcome on intercept + slope × log odds, with steps of bounded size. */
static prad_calibration regress(const prad_forecasts *forecasts, bool fits_slope) {
    prad_calibration line = {0, fits_slope ? 0 : 1};
    for (int step = 0; step < MOST_STEPS; step++) {
        double gradient[2] = {0};
        double curvature[3] = {0};
        for (size_t row = 0; row < forecasts->count; row++) {
            const double x = log_odds(forecasts->probabilities[row]);
            const double chance = prad_probability_of(line.intercept + line.slope * x);
            const double weight = chance * (1 - chance);
            gradient[0] += forecasts->positive[row] - chance;
            gradient[1] += (forecasts->positive[row] - chance) * x;
            curvature[0] += weight;
            curvature[1] += weight * x;
            curvature[2] += weight * x * x;
        }
        const double determinant = curvature[0] * curvature[2] - curvature[1] * curvature[1];
        if (fits_slope && !(determinant > 1e-12 * curvature[0] * curvature[2])) {
            break;
        }
        const double slope =
            fits_slope ? (curvature[0] * gradient[1] - curvature[1] * gradient[0]) / determinant
                       : 0;
        const double intercept = (gradient[0] - curvature[1] * slope) / curvature[0];
        const double size = hypot(intercept, slope);
        line.intercept += intercept / fmax(size, 1);
        line.slope += slope / fmax(size, 1);
        if (size < 1e-10) {
            return line;
        }
    }
    return (prad_calibration){NAN, NAN};
}

prad_calibration prad_calibration_of(const prad_forecasts *forecasts) {
    const bool has_slope =
        prad_classes_overlap(forecasts->probabilities, forecasts->positive, forecasts->count);
    return (prad_calibration){regress(forecasts, false).intercept,
                              has_slope ? regress(forecasts, true).slope : NAN};
}

double prad_brier_score(const prad_forecasts *forecasts) {
    double sum = 0;
    for (size_t row = 0; row < forecasts->count; row++) {
        const double miss = forecasts->probabilities[row] - forecasts->positive[row];
        sum += miss * miss;
    }
    return sum / (double)forecasts->count;
}

double prad_net_benefit(const prad_forecasts *forecasts, double threshold) {
    double acted[2] = {0};
    for (size_t row = 0; row < forecasts->count; row++) {
        acted[forecasts->positive[row]] += forecasts->probabilities[row] >= threshold;
    }
    return prad_benefit_of_acting(acted[true], acted[false], threshold) / (double)forecasts->count;
}

prad_status prad_calibration_curve_of(const prad_forecasts *forecasts,
                                      prad_calibration_curve *curve) {
    PRAD_SCRATCH(scratch);
    const size_t count = forecasts->count;
    const double *probabilities = forecasts->probabilities;
    const size_t groups = (size_t)prad_clamp((double)count / ROWS_PER_GROUP, FEWEST_GROUPS,
                                             PRAD_MOST_CALIBRATION_GROUPS);
    size_t *order = NULL;
    PRAD_NEW_UNSET(&scratch, order, count);
    PRAD_TRY(prad_sort_order(probabilities, count, order));
    curve->count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double predicted = 0;
        double positives = 0;
        do {
            predicted += probabilities[order[end]];
            positives += forecasts->positive[order[end++]];
        } while (end < count && (end * groups < (curve->count + 1) * count ||
                                 probabilities[order[end]] == probabilities[order[end - 1]]));
        const prad_proportion share =
            prad_wilson(positives / (double)(end - first), (double)(end - first));
        curve->predicted[curve->count] = predicted / (double)(end - first);
        curve->observed[curve->count] = share.value;
        curve->low[curve->count] = share.low;
        curve->high[curve->count++] = share.high;
    }
    return PRAD_OK;
}
