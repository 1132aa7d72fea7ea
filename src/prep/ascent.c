#include "prep/ascent.h"

#include "num/products.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    TERMS = PRAD_ASCENT_TERMS,
    MOST_STEPS = 100
};

typedef struct position {
    double terms[TERMS];
    double slope[TERMS];
    double height;
} position;

/* Shortens the step until it gains a fair part of what the slope promised. */
static bool take_step(const prad_ascent *ascent, const position *from, const double *direction,
                      position *to) {
    const double length = sqrt(prad_sum_products(direction, direction, ascent->count));
    const double promise = prad_sum_products(direction, from->slope, ascent->count);
    double share = fmin(1, ascent->longest_step / length);
    *to = *from;
    while (share * length > ascent->shortest_step) {
        for (size_t term = 0; term < ascent->count; term++) {
            to->terms[term] = from->terms[term] + share * direction[term];
        }
        to->height = ascent->measure(ascent->context, to->terms, to->slope);
        if (to->height > from->height + 1e-4 * share * promise) {
            return true;
        }
        share *= 0.3;
    }
    return false;
}

/* Updates the inverse of the curvature, unless the step showed none. */
static void learn_curvature(const position *from, const position *to, size_t count,
                            double inverse[TERMS][TERMS]) {
    double step[TERMS] = {0};
    double bend[TERMS] = {0};
    double mapped[TERMS] = {0};
    for (size_t term = 0; term < count; term++) {
        step[term] = to->terms[term] - from->terms[term];
        bend[term] = from->slope[term] - to->slope[term];
    }
    const double curvature = prad_sum_products(step, bend, count);
    if (curvature <= 0) {
        return;
    }
    for (size_t term = 0; term < count; term++) {
        mapped[term] = prad_sum_products(inverse[term], bend, count);
    }
    const double gain = 1 + prad_sum_products(bend, mapped, count) / curvature;
    for (size_t row = 0; row < count; row++) {
        for (size_t column = 0; column < count; column++) {
            inverse[row][column] += (gain * step[row] * step[column] - mapped[row] * step[column] -
                                     step[row] * mapped[column]) /
                                    curvature;
        }
    }
}

void prad_ascend(const prad_ascent *ascent, double terms[PRAD_ASCENT_TERMS],
                 double inverse[PRAD_ASCENT_TERMS][PRAD_ASCENT_TERMS]) {
    position here = {0};
    memcpy(here.terms, terms, sizeof here.terms);
    here.height = ascent->measure(ascent->context, here.terms, here.slope);
    const double steepness = sqrt(prad_sum_products(here.slope, here.slope, ascent->count));
    if (isnan(here.height) || steepness == 0) {
        return;
    }
    for (size_t term = 0; term < ascent->count; term++) {
        if (inverse[term][term] == 0) {
            inverse[term][term] = ascent->longest_step / steepness;
        }
    }
    for (int step = 0; step < MOST_STEPS; step++) {
        double direction[TERMS] = {0};
        for (size_t term = 0; term < ascent->count; term++) {
            direction[term] = prad_sum_products(inverse[term], here.slope, ascent->count);
        }
        position next;
        if (!take_step(ascent, &here, direction, &next)) {
            break;
        }
        learn_curvature(&here, &next, ascent->count, inverse);
        here = next;
    }
    memcpy(terms, here.terms, sizeof here.terms);
}
