/* Numbers that are short in decimal, for values that a file need not hold exactly. */
#ifndef PRAD_NUM_ROUNDING_H
#define PRAD_NUM_ROUNDING_H

/* A number of few digits in the middle half of [low, high). `low` if no other lies between. */
double prad_round_between(double low, double high);

#endif
