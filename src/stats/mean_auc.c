#include "stats/mean_auc.h"

#include "base/random.h"
#include "num/order.h"
#include "num/present.h"
#include "num/running.h"
#include "stats/distribution.h"
#include "stats/proportion.h"

#include <math.h>

static const double tail = 0.025;

/* Without signal, each pair of patients counts twice in a mean of held-out AUCs, once either way,
 * which doubles its variance. The addition is the share of the model that noise has set, and that
 * falls with the square of the mean's lead over chance, in standard errors. Below chance there is
 * more: where the patients cancel out, leaving one out turns the model against that one. */
static double variance_factor(const double *aucs, size_t count, double mean) {
    const double lead_of_noise = 3;
    const prad_running sums = prad_running_of(aucs, count);
    const double reach = lead_of_noise * sqrt(prad_running_variance(&sums) / sums.count);
    return mean - 0.5 > reach ? 1 + pow(reach / (mean - 0.5), 2) : mean >= 0.5 ? 2 : 3;
}

prad_status prad_estimate_mean_auc(const prad_numbers *aucs, const prad_mean_bootstrap *bootstrap,
                                   prad_estimate *estimate) {
    PRAD_SCRATCH(scratch);
    double *present = NULL;
    double *means = NULL;
    PRAD_NEW(&scratch, present, aucs->count);
    PRAD_NEW(&scratch, means, bootstrap->draws);
    const size_t count = prad_keep_present(aucs->items, aucs->count, present);
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += present[index];
    }
    const double patients = (double)count;
    const double mean = sum / patients;
    *estimate = (prad_estimate){mean, 0, 1};
    if (count < 2) {
        return PRAD_OK;
    }
    prad_random random = prad_random_stream(bootstrap->seed, "mean auc", 0);
    for (size_t draw = 0; draw < bootstrap->draws; draw++) {
        for (size_t index = 0; index < count; index++) {
            means[draw] += present[prad_random_below(&random, count)];
        }
        means[draw] /= patients;
    }
    const double factor = bootstrap->is_held_out ? variance_factor(present, count, mean) : 1;
    const double stretch = sqrt(factor * patients / (patients - 1)) *
                           prad_student_critical(tail, patients - 1) / PRAD_NORMAL_95;
    const double below = fmax(0, mean - prad_quantile(means, bootstrap->draws, tail));
    const double above = fmax(0, prad_quantile(means, bootstrap->draws, 1 - tail) - mean);
    estimate->low = fmax(0, mean - stretch * below);
    estimate->high = fmin(1, mean + stretch * above);
    /* Equal AUCs show no spread. None between 0 and 1 varies more than a yes or a no. */
    if (prad_quantile(present, count, 0) == prad_quantile(present, count, 1)) {
        const prad_proportion widest = prad_wilson(mean, patients);
        *estimate = (prad_estimate){mean, widest.low, widest.high};
    }
    return PRAD_OK;
}
