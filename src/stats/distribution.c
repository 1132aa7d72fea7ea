#include "stats/distribution.h"

#include <float.h>
#include <math.h>

enum {
    MOST_TERMS = 100000
};

/* lgamma would write the sign to a global. */
static double log_gamma(double value) {
    int sign = 0;
    return lgamma_r(value, &sign);
}

/* A continued fraction, evaluated from the front by Lentz's method. */
typedef struct fraction {
    double value;
    double numerator_ratio;
    double denominator_ratio;
} fraction;

static double away_from_zero(double value) {
    return fabs(value) < 1e-300 ? 1e-300 : value;
}

static fraction fraction_start(double first_term) {
    return (fraction){away_from_zero(first_term), away_from_zero(first_term), 0};
}

/* Appends numerator / (denominator + ...), and returns whether that changed the value. */
static int fraction_extend(fraction *so_far, double numerator, double denominator) {
    so_far->denominator_ratio =
        1 / away_from_zero(denominator + numerator * so_far->denominator_ratio);
    so_far->numerator_ratio = away_from_zero(denominator + numerator / so_far->numerator_ratio);
    const double factor = so_far->numerator_ratio * so_far->denominator_ratio;
    so_far->value *= factor;
    return fabs(factor - 1) > DBL_EPSILON;
}

/* The regularised incomplete beta function (DLMF 8.17.22), for x up to (a + 1) / (a + b + 2). */
static double incomplete_beta(double x, double a, double b) {
    fraction sum = fraction_start(1);
    for (int m = 0, changes = 1; changes && m < MOST_TERMS; m++) {
        const double even = a + 2 * m;
        changes = fraction_extend(&sum, -(a + m) * (a + b + m) * x / (even * (even + 1)), 1);
        changes |= fraction_extend(&sum, (m + 1) * (b - m - 1) * x / ((even + 1) * (even + 2)), 1);
    }
    const double log_front =
        a * log(x) + b * log1p(-x) + log_gamma(a + b) - log_gamma(a) - log_gamma(b);
    return exp(log_front) / (a * sum.value);
}

double prad_normal_tail(double z) {
    return erfc(z * M_SQRT1_2) / 2;
}

double prad_fisher_tail(double ratio, double numerator_freedom, double denominator_freedom) {
    if (ratio <= 0 || isinf(ratio)) {
        return ratio <= 0;
    }
    const double weighted = numerator_freedom * ratio;
    const double total = denominator_freedom + weighted;
    const double a = denominator_freedom / 2;
    const double b = numerator_freedom / 2;
    const double x = denominator_freedom / total;
    return x > (a + 1) / (a + b + 2) ? 1 - incomplete_beta(weighted / total, b, a)
                                     : incomplete_beta(x, a, b);
}

double prad_student_tail(double t, double freedom) {
    const double beyond = prad_fisher_tail(t * t, 1, freedom) / 2;
    return t < 0 ? 1 - beyond : beyond;
}

/* The incomplete gamma function: its series below the mean (DLMF 8.7.1), and Legendre's continued
 * fraction above. */
double prad_chi_squared_tail(double value, double freedom) {
    if (value <= 0 || isinf(value)) {
        return value <= 0;
    }
    const double a = freedom / 2;
    const double x = value / 2;
    const double front = exp(a * log(x) - x - log_gamma(a));
    if (x < a + 1) {
        double term = 1 / a;
        double series = term;
        for (int k = 1; term > series * DBL_EPSILON; k++) {
            term *= x / (a + k);
            series += term;
        }
        return 1 - front * series;
    }
    fraction sum = fraction_start(x + 1 - a);
    for (int k = 1, changes = 1; changes && k < MOST_TERMS; k++) {
        changes = fraction_extend(&sum, k * (a - k), x + 1 - a + 2 * k);
    }
    return front / sum.value;
}

/* Newton's method on the logarithm of the ratio, which bisects when a step leaves the bracket. */
double prad_fisher_critical(double tail, double numerator_freedom, double denominator_freedom) {
    const double a = numerator_freedom / 2;
    const double b = denominator_freedom / 2;
    const double log_beta = log_gamma(a) + log_gamma(b) - log_gamma(a + b);
    double low = -700;
    double high = 700;
    double place = 0;
    for (int step = 0; step < 200 && !isnan(place); step++) {
        const double ratio = exp(place);
        const double excess =
            prad_fisher_tail(ratio, numerator_freedom, denominator_freedom) - tail;
        const double odds = ratio * a / b;
        const double change = excess / exp(a * log(odds) - (a + b) * log1p(odds) - log_beta);
        if (isnan(excess) || fabs(change) < 1e-9) {
            return exp(place + change);
        }
        *(excess > 0 ? &low : &high) = place;
        place = place + change > low && place + change < high ? place + change : (low + high) / 2;
    }
    return exp(place);
}

double prad_student_critical(double tail, double freedom) {
    const double size = sqrt(prad_fisher_critical(2 * fmin(tail, 1 - tail), 1, freedom));
    return tail < 0.5 ? size : tail > 0.5 ? -size : tail - 0.5;
}
