/* Ratios that are defined as 0 where the denominator is. */
#ifndef PRAD_NUM_QUOTIENT_H
#define PRAD_NUM_QUOTIENT_H

static inline double prad_quotient_or_zero(double above, double below) {
    return below != 0 ? above / below : 0;
}

#endif
