/* How well a measurement repeats: the intraclass correlations of Shrout and Fleiss (1979), with the
 * intervals of McGraw and Wong (1996). */
#ifndef PRAD_STATS_ICC_H
#define PRAD_STATS_ICC_H

#include "base/arena.h"
#include "kernels/matrix.h"

/* A line for each repeat, with a value for each subject; NaN where it is missing. */
typedef struct prad_measurements {
    size_t subjects;
    prad_matrix repeats;
    double *room; /* As long as a line. */
} prad_measurements;

/* There must be at least two repeats. */
prad_status prad_measurements_new(prad_arena *arena, size_t repeats, size_t subjects,
                                  prad_measurements *measurements);

/* The two-way analysis of variance, over the subjects that have every repeat. */
typedef struct prad_anova {
    size_t subjects;
    size_t repeats;
    const char *problem; /* Why no correlation is defined, or NULL. */
    double unit;         /* The mean squares are of the values divided by this. */
    double between_subjects;
    double between_repeats;
    double residual;
} prad_anova;

/* Overwrites the measurements. */
prad_anova prad_anova_of(prad_isa isa, const prad_measurements *measurements);

typedef enum prad_icc_form {
    PRAD_ICC_CONSISTENCY, /* ICC(3,1) */
    PRAD_ICC_ONE_WAY,     /* ICC(1,1) */
    PRAD_ICC_AGREEMENT,   /* ICC(2,1) */
    PRAD_ICC_FORMS,
} prad_icc_form;

/* It may be negative. NaN where it is undefined. */
double prad_icc(const prad_anova *anova, prad_icc_form form);

typedef struct prad_icc_limits {
    double low;
    double high;
} prad_icc_limits;

/* Keeps the quantiles of F that features with equal counts share. Start it zeroed. */
typedef struct prad_icc_quantiles {
    size_t subjects;
    size_t repeats;
    prad_icc_limits of_form[PRAD_ICC_AGREEMENT];
} prad_icc_quantiles;

/* The 95% interval. */
prad_icc_limits prad_icc_interval(const prad_anova *anova, prad_icc_form form,
                                  prad_icc_quantiles *quantiles);

/* In the unit of the values. */
double prad_within_subject_deviation(const prad_anova *anova);

/* The root mean square of the subjects' own coefficients of variation. NaN unless the values are of
 * one sign and no subject's mean is 0. */
double prad_within_subject_variation(const prad_measurements *measurements);

#endif
