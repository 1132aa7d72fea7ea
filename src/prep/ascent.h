/* Climbing to the nearest maximum of a smooth function of a few terms, by BFGS. */
#ifndef PRAD_PREP_ASCENT_H
#define PRAD_PREP_ASCENT_H

#include <stddef.h>

enum {
    PRAD_ASCENT_TERMS = 12
};

typedef struct prad_ascent {
    /* Gives NaN where the function is not defined. */
    double (*measure)(void *context, const double *terms, double *slope);
    void *context;
    size_t count; /* The terms that may change, from the first. They should be of one scale. */
    double longest_step;
    double shortest_step; /* One as short as this ends the climb. */
} prad_ascent;

/* `inverse` is that of the curvature. It is all zeros, or what a climb of a like function left. */
void prad_ascend(const prad_ascent *ascent, double terms[PRAD_ASCENT_TERMS],
                 double inverse[PRAD_ASCENT_TERMS][PRAD_ASCENT_TERMS]);

#endif
