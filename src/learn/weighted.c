#include "learn/weighted.h"

#include "num/order.h"

#include <math.h>
#include <stdint.h>

enum {
    SEARCHES_AT_ONCE = 8
};

double prad_total_weight(const double *weight, size_t count) {
    if (weight == NULL) {
        return (double)count;
    }
    /* Whole numbers add up the same in any order, and the compiler may then use vectors. */
    int64_t total = 0;
    for (size_t row = 0; row < count; row++) {
        total += (int64_t)weight[row];
    }
    return (double)total;
}

/* The distinct values of some rows, rising, with the weight at each. */
typedef struct levels {
    size_t count;
    double *values; /* Ends with a NaN, which equals nothing. */
    double *weight;
    double total;
} levels;

/* Sets slots[i] to twice the number of levels below values[i], plus one if it equals the next. The
 * searches go side by side, as each step of one waits for a load. */
static void find_slots(const levels *known, const double *values, size_t count, size_t *slots) {
    for (size_t first = 0; first < count; first += SEARCHES_AT_ONCE) {
        double sought[SEARCHES_AT_ONCE];
        size_t below[SEARCHES_AT_ONCE] = {0};
        for (size_t lane = 0; lane < SEARCHES_AT_ONCE; lane++) {
            sought[lane] = values[first + lane < count ? first + lane : first];
        }
        for (size_t left = known->count + 1; left > 1; left -= left / 2) {
            const double *middle = known->values + left / 2 - 1;
#pragma GCC unroll 8
            for (size_t lane = 0; lane < SEARCHES_AT_ONCE; lane++) {
                below[lane] += left / 2 & -(size_t)(middle[below[lane]] < sought[lane]);
            }
        }
        for (size_t lane = 0; lane < SEARCHES_AT_ONCE && first + lane < count; lane++) {
            slots[first + lane] = 2 * below[lane] + (known->values[below[lane]] == sought[lane]);
        }
    }
}

/* The levels of all rows or of the positive ones, with no weights yet, and the slot of every row.
 */
static prad_status place_rows(prad_arena *arena, const prad_weighted_rows *rows,
                              bool among_positives, levels *found, size_t **slots) {
    *found = (levels){0};
    PRAD_NEW_UNSET(arena, found->values, rows->count + 1);
    size_t count = 0;
    for (size_t row = 0; row < rows->count; row++) {
        found->values[count] = rows->values[row];
        count += !isnan(rows->values[row]) & (!among_positives || rows->positive[row]);
    }
    prad_sort(found->values, count);
    found->count = count > 0;
    for (size_t index = 1; index < count; index++) {
        found->values[found->count] = found->values[index];
        found->count += found->values[index] != found->values[found->count - 1];
    }
    found->values[found->count] = NAN;
    PRAD_NEW_UNSET(arena, *slots, rows->count);
    find_slots(found, rows->values, rows->count, *slots);
    return PRAD_OK;
}

prad_status prad_weighted_quantiles(const prad_weighted_rows *rows, const double *shares,
                                    size_t count, double *quantiles) {
    PRAD_SCRATCH(scratch);
    levels all;
    size_t *slots = NULL;
    PRAD_TRY(place_rows(&scratch, rows, false, &all, &slots));
    PRAD_NEW(&scratch, all.weight, all.count + 1);
    for (size_t row = 0; row < rows->count; row++) {
        const double weight = isnan(rows->values[row]) ? 0 : prad_weight_at(rows->weight, row);
        all.weight[slots[row] / 2] += weight;
        all.total += weight;
    }
    size_t level = 0;
    double last = all.weight[0] - 1; /* The position of the level's last copy. */
    for (size_t index = 0; index < count; index++) {
        const double position = shares[index] * (all.total - 1);
        while (level + 1 < all.count && last < floor(position)) {
            last += all.weight[++level];
        }
        const double *value = all.values + level;
        quantiles[index] = position > last && level + 1 < all.count
                               ? value[0] + (position - last) * (value[1] - value[0])
                               : value[0];
    }
    return PRAD_OK;
}

/* The weight of each class at, and between, the positive rows' values. */
typedef struct histogram {
    levels positives;
    size_t *slots; /* Of each row. */
    size_t count;
    double (*weight)[2]; /* By slot and class. */
    double total[2];
} histogram;

static prad_status gather_classes(prad_arena *arena, const prad_weighted_rows *rows,
                                  histogram *made) {
    *made = (histogram){0};
    PRAD_TRY(place_rows(arena, rows, true, &made->positives, &made->slots));
    made->count = 2 * made->positives.count + 1;
    PRAD_NEW(arena, made->weight, made->count);
    for (size_t row = 0; row < rows->count; row++) {
        if (!isnan(rows->values[row])) {
            made->weight[made->slots[row]][rows->positive[row]] +=
                prad_weight_at(rows->weight, row);
        }
    }
    for (size_t slot = 0; slot < made->count; slot++) {
        made->total[false] += made->weight[slot][false];
        made->total[true] += made->weight[slot][true];
    }
    return PRAD_OK;
}

prad_status prad_weighted_leads(const prad_weighted_rows *rows, double *by_row, double *lead) {
    PRAD_SCRATCH(scratch);
    histogram classes;
    PRAD_TRY(gather_classes(&scratch, rows, &classes));
    double below[2] = {0};
    *lead = 0;
    /* Each weight gives way to the lead of one case of that class in that slot. */
    for (size_t slot = 0; slot < classes.count; slot++) {
        double *at = classes.weight[slot];
        const double own[2] = {at[false], at[true]};
        at[true] = 2 * below[false] + own[false] - classes.total[false];
        at[false] = classes.total[true] - 2 * below[true] - own[true];
        *lead += own[true] * at[true];
        below[false] += own[false];
        below[true] += own[true];
    }
    for (size_t row = 0; by_row != NULL && row < rows->count; row++) {
        by_row[row] = isnan(rows->values[row])
                          ? 0
                          : prad_weight_at(rows->weight, row) *
                                classes.weight[classes.slots[row]][rows->positive[row]];
    }
    return PRAD_OK;
}

prad_status prad_weighted_auc(const prad_weighted_rows *rows, double *auc) {
    double total[2] = {0};
    for (size_t row = 0; row < rows->count; row++) {
        total[rows->positive[row]] += prad_weight_at(rows->weight, row);
    }
    double lead = 0;
    PRAD_TRY(prad_weighted_leads(rows, NULL, &lead));
    *auc = (1 + lead / (total[false] * total[true])) / 2;
    return PRAD_OK;
}

prad_status prad_weighted_best_threshold(const prad_weighted_rows *rows, double *threshold) {
    PRAD_SCRATCH(scratch);
    histogram classes;
    PRAD_TRY(gather_classes(&scratch, rows, &classes));
    double below[2] = {0};
    double best = -INFINITY;
    *threshold = NAN;
    for (size_t slot = 0; slot < classes.count; slot++) {
        const double gain = below[false] / classes.total[false] - below[true] / classes.total[true];
        if (slot % 2 == 1 && gain > best) {
            best = gain;
            *threshold = classes.positives.values[slot / 2];
        }
        below[false] += classes.weight[slot][false];
        below[true] += classes.weight[slot][true];
    }
    return PRAD_OK;
}
