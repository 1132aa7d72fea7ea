#include "num/rounding.h"

#include <math.h>

double prad_round_between(double low, double high) {
    const double middle = low / 2 + high / 2;
    const double half = high / 2 - low / 2;
    double rounded = middle;
    /* Powers of ten are exact in this range, so the result is the double nearest to a decimal. */
    if (half > 1e-20 && half < 1e20) {
        double power = 1;
        if (half < 1) {
            while (half * power < 1) {
                power *= 10;
            }
            rounded = rint(middle * power) / power;
        } else {
            while (power * 10 <= half) {
                power *= 10;
            }
            rounded = rint(middle / power) * power;
        }
    }
    return rounded >= low && rounded < high ? rounded : low;
}
