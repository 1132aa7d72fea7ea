#include "stats/pooled_ranks.h"

#include "num/order.h"
#include "num/present.h"

prad_status prad_pool_ranks(prad_arena *arena, const prad_numbers *groups, size_t count,
                            prad_pooled_ranks *pooled) {
    size_t room = 0;
    for (size_t group = 0; group < count; group++) {
        room += groups[group].count;
    }
    double *values = NULL;
    double *ranks = NULL;
    *pooled = (prad_pooled_ranks){0};
    PRAD_NEW_UNSET(arena, values, room);
    PRAD_NEW_UNSET(arena, ranks, room);
    PRAD_NEW(arena, pooled->groups, count);
    for (size_t group = 0; group < count; group++) {
        const size_t present =
            prad_keep_present(groups[group].items, groups[group].count, values + pooled->total);
        pooled->groups[group] = (prad_numbers){present, ranks + pooled->total};
        pooled->total += present;
    }
    PRAD_TRY(prad_ranks(values, pooled->total, ranks));
    const double total = (double)pooled->total;
    for (size_t index = 0; index < pooled->total; index++) {
        const double distance = ranks[index] - (total + 1) / 2;
        pooled->squares += distance * distance;
    }
    /* Ties take exactly this much from the spread that distinct ranks would have. */
    pooled->ties = total * (total * total - 1) - 12 * pooled->squares;
    return PRAD_OK;
}

double prad_rank_excess(const prad_pooled_ranks *pooled, size_t group) {
    double excess = 0;
    for (size_t index = 0; index < pooled->groups[group].count; index++) {
        excess += pooled->groups[group].items[index] - (double)(pooled->total + 1) / 2;
    }
    return excess;
}
