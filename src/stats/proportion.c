#include "stats/proportion.h"

#include "stats/distribution.h"

#include <math.h>

prad_proportion prad_wilson(double share, double count) {
    const double prior = PRAD_NORMAL_95 * PRAD_NORMAL_95 / count;
    const double middle = (share + prior / 2) / (1 + prior);
    const double reach = sqrt(prior * (share * (1 - share) + prior / 4)) / (1 + prior);
    return (prad_proportion){share, fmin(fabs(middle - reach), share),
                             fmax(1 - fabs(1 - middle - reach), share)};
}

prad_proportion prad_proportion_by_patient(const prad_dataset *dataset, const double *outcomes) {
    double count = 0;
    double sum = 0;
    for (size_t row = 0; row < dataset->rows; row++) {
        count += !isnan(outcomes[row]);
        sum += isnan(outcomes[row]) ? 0 : outcomes[row];
    }
    if (count == 0) {
        return (prad_proportion){NAN, NAN, NAN};
    }
    const double share = sum / count;
    double squares[2] = {0}; /* Of rows, and of patients. */
    double pull = 0;
    for (size_t row = 0; row < dataset->rows; row++) {
        const double own = isnan(outcomes[row]) ? 0 : outcomes[row] - share;
        squares[0] += own * own;
        pull += own;
        if (row + 1 == dataset->rows || dataset->patient[row + 1] != dataset->patient[row]) {
            squares[1] += pull * pull;
            pull = 0;
        }
    }
    return prad_wilson(share, squares[1] > squares[0] ? count * squares[0] / squares[1] : count);
}
