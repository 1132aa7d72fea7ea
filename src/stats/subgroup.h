/* A validation's AUC among some of its rows. */
#ifndef PRAD_STATS_SUBGROUP_H
#define PRAD_STATS_SUBGROUP_H

#include "stats/interval.h"

/* It compares the members as the whole validation did: within one model and one site. `bootstrap`
 * is that of the whole. All of the estimate is NaN if no two members of different classes were
 * compared. */
prad_status prad_estimate_subgroup(const prad_runtime *runtime, const prad_ranking *ranking,
                                   const prad_dataset *dataset, const bool *is_member,
                                   const prad_bootstrap *bootstrap, prad_estimate *estimate);

#endif
