#include "image/laws.h"

const prad_taps prad_laws_taps[PRAD_LAWS_KERNELS] = {
    {PRAD_LAWS_RADIUS, (const double[]){1, 4, 6, 4, 1}},
    {PRAD_LAWS_RADIUS, (const double[]){-1, -2, 0, 2, 1}},
    {PRAD_LAWS_RADIUS, (const double[]){-1, 0, 2, 0, -1}},
    {PRAD_LAWS_RADIUS, (const double[]){1, -4, 6, -4, 1}},
    {PRAD_LAWS_RADIUS, (const double[]){-1, 2, 0, -2, 1}},
};

const prad_taps prad_short_laws_taps[PRAD_SHORT_LAWS_KERNELS] = {
    {1, (const double[]){1, 2, 1}},
    {1, (const double[]){-1, 0, 1}},
    {1, (const double[]){-1, 2, -1}},
};
