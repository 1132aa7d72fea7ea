#include "prep/ascent.h"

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

static double dot(const double *first, const double *second, int count) {
    double sum = 0;
    for (int term = 0; term < count; term++) {
        sum += first[term] * second[term];
    }
    return sum;
}

/* Shortens the step until it gains a fair part of what the slope promised. */
static bool take_step(const prad_ascent *ascent, const position *from, const double *direction,
                      position *to) {
    const double length = sqrt(dot(direction, direction, ascent->count));
    const double promise = dot(direction, from->slope, ascent->count);
    double share = fmin(1, ascent->longest_step / length);
    *to = *from;
    while (share * length > ascent->shortest_step) {
        for (int term = 0; term < ascent->count; term++) {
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
static void learn_curvature(const position *from, const position *to, int count,
                            double inverse[TERMS][TERMS]) {
    double step[TERMS] = {0};
    double bend[TERMS] = {0};
    double mapped[TERMS] = {0};
    for (int term = 0; term < count; term++) {
        step[term] = to->terms[term] - from->terms[term];
        bend[term] = from->slope[term] - to->slope[term];
    }
    const double curvature = dot(step, bend, count);
    if (curvature <= 0) {
        return;
    }
    for (int term = 0; term < count; term++) {
        mapped[term] = dot(inverse[term], bend, count);
    }
    const double gain = 1 + dot(bend, mapped, count) / curvature;
    for (int row = 0; row < count; row++) {
        for (int column = 0; column < count; column++) {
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
    const double steepness = sqrt(dot(here.slope, here.slope, ascent->count));
    if (isnan(here.height) || steepness == 0) {
        return;
    }
    for (int term = 0; term < ascent->count; term++) {
        if (inverse[term][term] == 0) {
            inverse[term][term] = ascent->longest_step / steepness;
        }
    }
    for (int step = 0; step < MOST_STEPS; step++) {
        double direction[TERMS] = {0};
        for (int term = 0; term < ascent->count; term++) {
            direction[term] = dot(inverse[term], here.slope, ascent->count);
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
