#include "stats/agreement.h"

#include "stats/distribution.h"
#include "stats/pooled_ranks.h"

#include <math.h>

prad_status prad_kendall_concordance(const double *scores, size_t judges, size_t items,
                                     prad_test *test) {
    PRAD_SCRATCH(scratch);
    double *excess = NULL;
    PRAD_NEW(&scratch, excess, items);
    double within = 0;
    for (size_t judge = 0; judge < judges; judge++) {
        prad_pooled_ranks ranks;
        const prad_numbers own = {items, (double *)scores + judge * items};
        PRAD_TRY(prad_pool_ranks(&scratch, &own, 1, &ranks));
        within += ranks.squares;
        for (size_t item = 0; item < items; item++) {
            excess[item] += ranks.groups[0].items[item] - (double)(items + 1) / 2;
        }
    }
    double between = 0;
    for (size_t item = 0; item < items; item++) {
        between += excess[item] * excess[item];
    }
    const double w = within > 0 ? between / ((double)judges * within) : NAN;
    const double freedom = (double)items - 1;
    *test = (prad_test){w, prad_chi_squared_tail((double)judges * freedom * w, freedom)};
    return PRAD_OK;
}

double prad_quadratic_kappa(const double *counts, size_t grades) {
    double total = 0;
    double observed = 0;
    double sums[2] = {0};
    double squares = 0;
    for (size_t truth = 0; truth < grades; truth++) {
        for (size_t predicted = 0; predicted < grades; predicted++) {
            const double count = counts[truth * grades + predicted];
            const double gap = (double)truth - (double)predicted;
            total += count;
            observed += count * gap * gap;
            sums[0] += count * (double)truth;
            sums[1] += count * (double)predicted;
            squares += count * (double)(truth * truth + predicted * predicted);
        }
    }
    /* The same squared gaps, were the two grades independent. */
    const double expected = squares - 2 * sums[0] * sums[1] / total;
    return expected > 0 ? 1 - observed / expected : NAN;
}
