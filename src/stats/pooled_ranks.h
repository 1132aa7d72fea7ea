/* The ranks of several groups' values among one another, on which the rank tests rest. */
#ifndef PRAD_STATS_POOLED_RANKS_H
#define PRAD_STATS_POOLED_RANKS_H

#include "base/arena.h"
#include "data/lists.h"

typedef struct prad_pooled_ranks {
    size_t total;
    prad_numbers *groups; /* The ranks of each group's values, without its NaNs. */
    double squares;       /* The sum of the ranks' squared distances from their mean. */
    double ties;          /* The sum of t³ − t over the sets of t equal values. */
} prad_pooled_ranks;

prad_status prad_pool_ranks(prad_arena *arena, const prad_numbers *groups, size_t count,
                            prad_pooled_ranks *pooled);

/* How far the ranks of one group lie above the mean rank, in all. */
double prad_rank_excess(const prad_pooled_ranks *pooled, size_t group);

#endif
