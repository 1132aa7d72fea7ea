#include "kernels/reranking.h"

#include "kernels/vector.h"

VECTOR_INLINE double whole_total(vector sums) {
    double total = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        total += sums[lane];
    }
    return total;
}

static void count_balances(const double *values, size_t count, double *balances) {
    for (size_t at = 0; at < count; at += LANES) {
        const vector own = vector_load(values + at);
        vector_mask balance = (vector_mask)vector_of(0);
        for (size_t other = 0; other < count; other++) {
            /* A comparison that holds is -1. */
            balance += (own < values[other]) - (own > values[other]);
        }
        vector_store(balances + at, __builtin_convertvector(balance, vector));
    }
}

static prad_balance_sums without(const double *balances, const prad_held_rows *held,
                                 const double *target, double *left) {
    const prad_held_rows own = *held;
    vector squares = vector_of(0);
    vector products = vector_of(0);
    for (size_t at = 0; at < own.length; at += LANES) {
        const vector before = vector_load(balances + at);
        vector after = before;
        for (size_t index = 0; index < own.count; index++) {
            /* The sign of a whole number is that number held to [-1, 1]. */
            const vector gap = before - balances[own.rows[index]];
            after -= vector_min(vector_max(gap, vector_of(-1)), vector_of(1));
        }
        after *= vector_load(own.kept + at);
        vector_store(left + at, after);
        squares += after * after;
        products += after * vector_load(target + at);
    }
    return (prad_balance_sums){whole_total(squares), whole_total(products)};
}

static size_t next_hopeful(const prad_score_bound *bound, double score, size_t first, size_t end) {
    for (; first < end; first += LANES) {
        const vector size = bound->scale * vector_load(bound->sizes + first) + bound->slack;
        const vector squares =
            vector_max(vector_load(bound->squares + first) - bound->loss, vector_of(1));
        const unsigned hopeful = vector_lanes_set(size * size >= score * squares);
        if (hopeful != 0) {
            return first + (size_t)__builtin_ctz(hopeful);
        }
    }
    return end;
}

static double held_out_lead(const prad_pair_slope *slope, const double *positives,
                            size_t positive_count, const double *negatives, size_t negative_count) {
    vector_mask lead = (vector_mask)vector_of(0);
    for (size_t at = 0; at < positive_count; at += LANES) {
        const vector own = vector_load(positives + at);
        const vector rest = slope->base - slope->per_positive * own;
        for (size_t index = 0; index < negative_count; index++) {
            const vector weight = rest + slope->per_negative * negatives[index];
            const vector gain = weight * (own - negatives[index]);
            /* A comparison that holds is -1. */
            lead += (gain < 0) - (gain > 0);
        }
    }
    return whole_total(__builtin_convertvector(lead, vector));
}

PRAD_DEFINE_KERNELS(reranking) = {count_balances, 32 * LANES, without, next_hopeful, held_out_lead};
