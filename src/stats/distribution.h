/* Tails and quantiles of the distributions that tests and intervals need. Degrees of freedom are
 * positive and need not be whole. NaN gives NaN. */
#ifndef PRAD_STATS_DISTRIBUTION_H
#define PRAD_STATS_DISTRIBUTION_H

/* A standard normal value lies within this of 0 with probability 0.95. */
#define PRAD_NORMAL_95 1.959963984540054

/* Each is the probability of a value above the first argument. */
double prad_normal_tail(double z);
double prad_student_tail(double t, double freedom);
double prad_chi_squared_tail(double value, double freedom);
double prad_fisher_tail(double ratio, double numerator_freedom, double denominator_freedom);

/* Each is the value with the probability `tail` above it. */
double prad_student_critical(double tail, double freedom);
double prad_fisher_critical(double tail, double numerator_freedom, double denominator_freedom);

#endif
