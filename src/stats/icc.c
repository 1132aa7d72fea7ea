#include "stats/icc.h"

#include "kernels/columns.h"
#include "num/symmetric.h"
#include "stats/distribution.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Values that differ by less than this share of their size differ by rounding alone. */
static const double rounding_share = 1e-14;
static const double interval_tail = 0.025;

prad_status prad_measurements_new(prad_arena *arena, size_t repeats, size_t subjects,
                                  prad_measurements *measurements) {
    *measurements = (prad_measurements){subjects, prad_matrix_new(arena, repeats, subjects),
                                        prad_matrix_new(arena, 1, subjects).values};
    return prad_arena_status(arena);
}

static bool is_complete(const prad_matrix *repeats, size_t subject) {
    bool complete = true;
    for (size_t repeat = 0; repeat < repeats->count; repeat++) {
        complete &= !isnan(prad_matrix_line(repeats, repeat)[subject]);
    }
    return complete;
}

/* Moves the subjects that have every repeat to the front, and zeros the rest. */
static size_t keep_complete(const prad_measurements *measurements) {
    const prad_matrix *repeats = &measurements->repeats;
    size_t kept = 0;
    for (size_t subject = 0; subject < measurements->subjects; subject++) {
        const bool complete = is_complete(repeats, subject);
        for (size_t repeat = 0; kept < subject && repeat < repeats->count; repeat++) {
            double *line = prad_matrix_line(repeats, repeat);
            line[kept] = line[subject];
        }
        kept += complete;
    }
    for (size_t repeat = 0; repeat < repeats->count; repeat++) {
        memset(prad_matrix_line(repeats, repeat) + kept, 0,
               (repeats->length - kept) * sizeof(double));
    }
    return kept;
}

static double squares_about_mean(prad_isa isa, const double *values, size_t count, double *mean) {
    const prad_shifted_sums sums = prad_columns_kernels_for(isa)->shifted_sums(values, NULL, count);
    *mean = values[0] + sums.sum / (double)count;
    return fmax(0, sums.squares - sums.sum * sums.sum / (double)count);
}

/* Works on the differences from the first value, in a unit in which no square overflows. */
static void divide_variance(prad_isa isa, const prad_measurements *measurements,
                            prad_anova *anova) {
    const prad_matrix_kernels *kernels = prad_matrix_kernels_for(isa);
    const prad_matrix *repeats = &measurements->repeats;
    const double n = (double)anova->subjects;
    const double k = (double)anova->repeats;
    const double origin = repeats->values[0];
    double *means = measurements->room;
    memset(means, 0, repeats->length * sizeof *means);
    for (size_t repeat = 0; repeat < repeats->count; repeat++) {
        double *line = prad_matrix_line(repeats, repeat);
        prad_columns_kernels_for(isa)->standardise(line, anova->subjects, origin, anova->unit);
        kernels->blend(means, 1, line, 1 / k, repeats->length);
    }
    double mean = 0;
    anova->between_subjects = k * squares_about_mean(isa, means, anova->subjects, &mean) / (n - 1);
    for (size_t repeat = 0; repeat < repeats->count; repeat++) {
        double *line = prad_matrix_line(repeats, repeat);
        kernels->blend(line, 1, means, -1, repeats->length);
        anova->residual +=
            squares_about_mean(isa, line, anova->subjects, &mean) / ((n - 1) * (k - 1));
        anova->between_repeats += n * mean * mean / (k - 1);
    }
}

prad_anova prad_anova_of(prad_isa isa, const prad_measurements *measurements) {
    const prad_matrix *repeats = &measurements->repeats;
    prad_anova anova = {.subjects = keep_complete(measurements), .repeats = repeats->count};
    if (anova.subjects < 2) {
        anova.problem = "fewer than two lesions have all their values";
        return anova;
    }
    const double largest =
        prad_matrix_kernels_for(isa)->largest(repeats->values, repeats->count * repeats->stride);
    anova.unit = ldexp(1, ilogb(fmax(largest, DBL_MIN)));
    divide_variance(isa, measurements, &anova);
    const double noise = rounding_share * rounding_share;
    if (anova.between_subjects + anova.residual <= noise) {
        anova.problem = anova.between_repeats <= noise * (double)anova.subjects
                            ? "the feature is constant"
                            : "the feature is constant within each scan";
    }
    return anova;
}

static double within_subjects(const prad_anova *anova) {
    const double n = (double)anova->subjects;
    return (anova->between_repeats + (n - 1) * anova->residual) / n;
}

static double error_of(const prad_anova *anova, prad_icc_form form) {
    return form == PRAD_ICC_ONE_WAY ? within_subjects(anova) : anova->residual;
}

/* The ends of an interval are the same formula, with the subjects' mean square scaled by F. */
static double correlation(const prad_anova *anova, prad_icc_form form, double scale) {
    const double k = (double)anova->repeats;
    const double between = scale * anova->between_subjects;
    const double error = error_of(anova, form);
    const double bias = form == PRAD_ICC_AGREEMENT
                            ? k * (anova->between_repeats - error) / (double)anova->subjects
                            : 0;
    const double total = between + (k - 1) * error + bias;
    return anova->problem == NULL && total > 0 ? (between - error) / total : NAN;
}

double prad_icc(const prad_anova *anova, prad_icc_form form) {
    return correlation(anova, form, 1);
}

/* Satterthwaite's degrees of freedom for the error of ICC(2,1). */
static double agreement_freedom(const prad_anova *anova) {
    const double n = (double)anova->subjects;
    const double k = (double)anova->repeats;
    const double icc = prad_icc(anova, PRAD_ICC_AGREEMENT);
    const double bias = k * icc * anova->between_repeats;
    const double error = (n * (1 + (k - 1) * icc) - k * icc) * anova->residual;
    return (k - 1) * (n - 1) * (bias + error) * (bias + error) /
           ((n - 1) * bias * bias + error * error);
}

static prad_icc_limits scales_for(const prad_anova *anova, double error_freedom) {
    const double freedom = (double)anova->subjects - 1;
    return (prad_icc_limits){1 / prad_fisher_critical(interval_tail, freedom, error_freedom),
                             prad_fisher_critical(interval_tail, error_freedom, freedom)};
}

static prad_icc_limits shared_scales(const prad_anova *anova, prad_icc_form form,
                                     prad_icc_quantiles *quantiles) {
    if (quantiles->subjects != anova->subjects || quantiles->repeats != anova->repeats) {
        const double n = (double)anova->subjects;
        const double k = (double)anova->repeats;
        *quantiles = (prad_icc_quantiles){.subjects = anova->subjects, .repeats = anova->repeats};
        quantiles->of_form[PRAD_ICC_CONSISTENCY] = scales_for(anova, (n - 1) * (k - 1));
        quantiles->of_form[PRAD_ICC_ONE_WAY] = scales_for(anova, n * (k - 1));
    }
    return quantiles->of_form[form];
}

prad_icc_limits prad_icc_interval(const prad_anova *anova, prad_icc_form form,
                                  prad_icc_quantiles *quantiles) {
    const double icc = prad_icc(anova, form);
    /* With no variance on one side, scaling changes nothing. */
    if (isnan(icc) || within_subjects(anova) == 0 || anova->between_subjects == 0) {
        return (prad_icc_limits){icc, icc};
    }
    const prad_icc_limits scales = form == PRAD_ICC_AGREEMENT
                                       ? scales_for(anova, agreement_freedom(anova))
                                       : shared_scales(anova, form, quantiles);
    return (prad_icc_limits){correlation(anova, form, scales.low),
                             correlation(anova, form, scales.high)};
}

double prad_within_subject_deviation(const prad_anova *anova) {
    return anova->subjects >= 2 ? sqrt(within_subjects(anova)) * anova->unit : NAN;
}

/* The squared coefficient of variation of one subject. */
static double own_variation(const prad_matrix *repeats, size_t subject, bool signs[2]) {
    const double k = (double)repeats->count;
    double mean = 0;
    for (size_t repeat = 0; repeat < repeats->count; repeat++) {
        const double value = prad_matrix_line(repeats, repeat)[subject];
        signs[value > 0] |= value != 0;
        mean += value / k;
    }
    double squares = 0;
    for (size_t repeat = 0; repeat < repeats->count; repeat++) {
        const double departure = (prad_matrix_line(repeats, repeat)[subject] - mean) / mean;
        squares += departure * departure;
    }
    return squares / (k - 1);
}

double prad_within_subject_variation(const prad_measurements *measurements) {
    bool signs[2] = {false, false};
    double sum = 0;
    size_t count = 0;
    for (size_t subject = 0; subject < measurements->subjects; subject++) {
        if (is_complete(&measurements->repeats, subject)) {
            sum += own_variation(&measurements->repeats, subject, signs);
            count++;
        }
    }
    return count >= 2 && signs[0] != signs[1] ? sqrt(sum / (double)count) : NAN;
}
