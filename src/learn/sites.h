/* The sites that a training set has, which a step saves by name. */
#ifndef PRAD_LEARN_SITES_H
#define PRAD_LEARN_SITES_H

#include "base/text.h"
#include "learn/training.h"

typedef struct prad_training_sites {
    prad_texts names; /* Empty if the sites have none; all rows then count as one site. */
    size_t count;
    size_t *of_row; /* From 0, with no number skipped. */
} prad_training_sites;

prad_status prad_training_sites_of(prad_arena *arena, const prad_training *training,
                                   prad_training_sites *sites);

/* The position of a new row's site, whose name may be NULL; or the number of names if it is not
 * among them. A row that names no site is taken to be from the only one, if there is only one. */
size_t prad_site_find(const prad_texts *names, const char *site);

#endif
