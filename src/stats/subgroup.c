#include "stats/subgroup.h"

#include <math.h>

/* Sets `position` to each member's row in `members`. */
static prad_status take_members(prad_arena *arena, const prad_dataset *dataset,
                                const bool *is_member, size_t *position, prad_dataset *members) {
    bool *positive = NULL;
    size_t *patient = NULL;
    PRAD_NEW(arena, positive, dataset->rows);
    PRAD_NEW(arena, patient, dataset->rows);
    *members = (prad_dataset){.positive = positive, .patient = patient};
    for (size_t row = 0, last = SIZE_MAX; row < dataset->rows; row++) {
        if (is_member[row]) {
            members->patients += dataset->patient[row] != last;
            last = dataset->patient[row];
            positive[members->rows] = dataset->positive[row];
            patient[members->rows] = members->patients - 1;
            position[row] = members->rows++;
        }
    }
    return PRAD_OK;
}

prad_status prad_estimate_subgroup(const prad_runtime *runtime, const prad_ranking *ranking,
                                   const prad_dataset *dataset, const bool *is_member,
                                   const prad_bootstrap *bootstrap, prad_estimate *estimate) {
    PRAD_SCRATCH(scratch);
    size_t *position = NULL;
    prad_dataset members;
    prad_ranking own;
    PRAD_NEW(&scratch, position, dataset->rows);
    PRAD_TRY(take_members(&scratch, dataset, is_member, position, &members));
    PRAD_TRY(prad_ranking_start(&scratch, ranking->count, &own));
    for (const prad_ranked_row *item = ranking->items; item < ranking->items + ranking->count;
         item++) {
        if (is_member[item->row]) {
            own.items[own.count] = *item;
            own.items[own.count++].row = (uint32_t)position[item->row];
        } else if (own.count > 0) {
            /* The last member ends whatever this row would have. */
            own.items[own.count - 1].ends_tie |= item->ends_tie;
            own.items[own.count - 1].ends_group |= item->ends_group;
        }
    }
    if (prad_ranking_tally(&own).pairs == 0) {
        *estimate = (prad_estimate){NAN, NAN, NAN};
        return PRAD_OK;
    }
    prad_bootstrap narrowed = *bootstrap;
    prad_training_variation training = {.reference = &own};
    if (bootstrap->training != NULL) {
        training.disagreement = bootstrap->training->disagreement;
        narrowed.training = &training;
    }
    return prad_estimate_bootstrap(runtime, &own, &members, &narrowed, estimate);
}
