/* The measures of a co-occurrence matrix, each from sums over its pairs of levels i and j. Whoever
 * gathers pairs, in windows or in a region, gives the sums that its measures need. */
#ifndef PRAD_KERNELS_PAIR_MEASURES_H
#define PRAD_KERNELS_PAIR_MEASURES_H

#include "kernels/dispatch.h"

/* The comments give IBSI's identifiers. */
typedef enum prad_pair_measure {
    PRAD_PAIR_CONTRAST,             /* ACUI */
    PRAD_PAIR_DISSIMILARITY,        /* 8S9J, and the difference average, TF7R */
    PRAD_PAIR_HOMOGENEITY,          /* WF0Z, the inverse difference moment */
    PRAD_PAIR_ENERGY,               /* The root of the second moment. */
    PRAD_PAIR_CORRELATION,          /* NI2N */
    PRAD_PAIR_SECOND_MOMENT,        /* 8ZQL */
    PRAD_PAIR_MAXIMUM,              /* GYBY */
    PRAD_PAIR_AVERAGE,              /* 60VM */
    PRAD_PAIR_VARIANCE,             /* UR99 */
    PRAD_PAIR_ENTROPY,              /* TU9B */
    PRAD_PAIR_DIFFERENCE_VARIANCE,  /* D3YU */
    PRAD_PAIR_DIFFERENCE_ENTROPY,   /* NTRS */
    PRAD_PAIR_SUM_AVERAGE,          /* ZGXS */
    PRAD_PAIR_SUM_VARIANCE,         /* OEEB, and the cluster tendency, DG8W */
    PRAD_PAIR_SUM_ENTROPY,          /* P6QZ */
    PRAD_PAIR_NEARNESS,             /* IB1Z, the inverse difference */
    PRAD_PAIR_RELATIVE_NEARNESS,    /* NDRX */
    PRAD_PAIR_RELATIVE_HOMOGENEITY, /* 1QCO */
    PRAD_PAIR_INVERSE_VARIANCE,     /* E8JP */
    PRAD_PAIR_AUTOCORRELATION,      /* QWB0 */
    PRAD_PAIR_CLUSTER_SHADE,        /* 7NFM */
    PRAD_PAIR_CLUSTER_PROMINENCE,   /* AE86 */
    PRAD_PAIR_INFORMATION_1,        /* R8DG */
    PRAD_PAIR_INFORMATION_2,        /* JN9H */
    PRAD_PAIR_MEASURES,
} prad_pair_measure;

/* A symmetric matrix holds each pair twice, once in each order, and the sums count it once. */
typedef enum prad_pair_sum {
    PRAD_SUM_DIFFERENCE,         /* |i - j| */
    PRAD_SUM_SQUARED_DIFFERENCE, /* (i - j)² */
    PRAD_SUM_LEVEL,              /* i + j */
    PRAD_SUM_SQUARED_LEVEL,      /* i² + j² */
    PRAD_SUM_CLOSENESS,          /* PRAD_CLOSENESS_UNIT / (1 + (i - j)²) */
    PRAD_SUM_SQUARED_COUNT,      /* 2 pairs² times the sum of the matrix's squared shares. */
    PRAD_SUM_PAIRS,
    /* Entropies, in bits, times the pairs. */
    PRAD_SUM_JOINT_ENTROPY,
    PRAD_SUM_FIRST_ENTROPY, /* Of i. */
    PRAD_SUM_SUM_ENTROPY,
    PRAD_SUM_DIFFERENCE_ENTROPY,
    /* These three are 0 for a symmetric matrix. */
    PRAD_SUM_SIGNED_DIFFERENCE,  /* i - j */
    PRAD_SUM_SIGNED_SQUARES,     /* i² - j² */
    PRAD_SUM_ENTROPY_EXCESS,     /* The entropy of j less that of i, times the pairs. */
    PRAD_SUM_ORIGIN,             /* No sum: what has been taken from every level in the others. */
    PRAD_SUM_CUBED_SUM,          /* (i + j)³ */
    PRAD_SUM_FOURTH_SUM,         /* (i + j)⁴ */
    PRAD_SUM_NEARNESS,           /* 1 / (1 + |i - j|) */
    PRAD_SUM_RELATIVE_NEARNESS,  /* 1 / (1 + |i - j| / levels) */
    PRAD_SUM_RELATIVE_CLOSENESS, /* 1 / (1 + (i - j)² / levels²) */
    PRAD_SUM_INVERSE_SQUARE,     /* 1 / (i - j)², where they differ */
    PRAD_SUM_LARGEST,            /* The matrix's largest share, times the pairs. */
    PRAD_PAIR_SUMS,
} prad_pair_sum;

/* Lets a sliding sum be of whole numbers, which come out of it exactly as they went in. */
#define PRAD_CLOSENESS_UNIT 0x1p49

enum {
    PRAD_GAP_FRACTIONS = 5
};

/* What a pair adds to the closeness, in a unit of 1, and then to the sums from PRAD_SUM_NEARNESS.
 */
static inline void prad_gap_fractions(double gap, double levels,
                                      double fractions[PRAD_GAP_FRACTIONS]) {
    fractions[0] = 1 / (1 + gap * gap);
    fractions[1] = 1 / (1 + gap);
    fractions[2] = levels / (levels + gap);
    fractions[3] = levels * levels / (levels * levels + gap * gap);
    fractions[4] = gap > 0 ? 1 / (gap * gap) : 0;
}

/* The sums of many matrices: an array of each, padded to whole vectors. NULL stands for zeros. */
typedef struct prad_pair_sums {
    double *of[PRAD_PAIR_SUMS];
} prad_pair_sums;

typedef struct prad_pair_measures_kernels {
    /* The mean and the range of a measure over directions, for `count` matrices in each. Either may
     * be NULL. With no pairs, or one level, correlation is 1; with no pairs the others are 0. */
    void (*measure)(prad_pair_measure measure, const prad_pair_sums *directions,
                    size_t direction_count, size_t count, double *means, double *ranges);
} prad_pair_measures_kernels;

PRAD_DECLARE_KERNELS(pair_measures)

#endif
