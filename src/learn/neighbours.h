/* What the nearest-neighbour learner shares with its screen of subsets. */
#ifndef PRAD_LEARN_NEIGHBOURS_H
#define PRAD_LEARN_NEIGHBOURS_H

#include "kernels/neighbours.h"
#include "learn/subset_screen.h"

typedef struct prad_knn_settings {
    int k;
} prad_knn_settings;

extern const prad_subset_screen prad_neighbour_screen;

#endif
