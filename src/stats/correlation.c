#include "stats/correlation.h"

#include "num/order.h"
#include "num/products.h"

#include <math.h>

/* Ranks `values` where both it and `other` are present, about their mean rank. */
static prad_status centred_ranks(prad_arena *arena, const double *values, const double *other,
                                 size_t count, double **ranks, size_t *present) {
    double *kept = NULL;
    PRAD_NEW(arena, kept, count);
    PRAD_NEW(arena, *ranks, count);
    *present = 0;
    for (size_t index = 0; index < count; index++) {
        kept[*present] = values[index];
        *present += !isnan(values[index]) && !isnan(other[index]);
    }
    PRAD_TRY(prad_ranks(kept, *present, *ranks));
    for (size_t index = 0; index < *present; index++) {
        (*ranks)[index] -= (double)(*present + 1) / 2;
    }
    return PRAD_OK;
}

prad_status prad_spearman(const double *first, const double *second, size_t count,
                          double *correlation) {
    PRAD_SCRATCH(scratch);
    double *one = NULL;
    double *other = NULL;
    size_t present = 0;
    PRAD_TRY(centred_ranks(&scratch, first, second, count, &one, &present));
    PRAD_TRY(centred_ranks(&scratch, second, first, count, &other, &present));
    const double spread =
        sqrt(prad_sum_products(one, one, present) * prad_sum_products(other, other, present));
    *correlation = spread > 0 ? prad_sum_products(one, other, present) / spread : NAN;
    return PRAD_OK;
}
