#include "learn/parts.h"

#include "learn/calls.h"
#include "learn/splitter.h"

#include <math.h>

static prad_status list_rows(prad_arena *arena, const prad_training *rows, const size_t *chosen,
                             const prad_scored_whole *scored, prad_part *part) {
    *part = (prad_part){.count = rows->rows, .threshold = scored->threshold};
    PRAD_NEW(arena, part->row, part->count);
    PRAD_NEW(arena, part->synthetic, part->count);
    PRAD_NEW(arena, part->positive, part->count);
    PRAD_NEW(arena, part->scores, part->count);
    PRAD_NEW(arena, part->probabilities, part->count);
    for (size_t index = 0; index < part->count; index++) {
        part->row[index] = rows->origin[index];
        part->synthetic[index] = rows->synthetic != NULL && rows->synthetic[index];
        part->positive[index] = rows->positive[index];
        part->scores[index] = scored->scores[chosen[index]];
        part->probabilities[index] = scored->probabilities[chosen[index]];
        if (!isnan(part->threshold)) {
            prad_confusion_add(&part->confusion, part->positive[index],
                               part->scores[index] > part->threshold);
        }
    }
    if (isnan(scored->probabilities[0])) {
        part->probabilities = NULL;
    }
    return PRAD_OK;
}

static prad_status describe_part(prad_arena *arena, const prad_trial *trial,
                                 const prad_scored_whole *scored, bool is_held, prad_part *part) {
    PRAD_SCRATCH(scratch);
    prad_training rows = trial->whole;
    size_t *chosen = NULL;
    size_t count = 0;
    PRAD_NEW(&scratch, chosen, rows.rows);
    for (size_t row = 0; row < rows.rows; row++) {
        chosen[count] = row;
        count += scored->is_held[row] == is_held;
    }
    PRAD_TRY(prad_training_keep_rows(&scratch, &rows, chosen, count));
    PRAD_TRY(list_rows(arena, &rows, chosen, scored, part));
    const prad_dataset own = {.rows = count,
                              .positive = rows.positive,
                              .patients = trial->dataset->patients,
                              .patient = rows.patient,
                              .site = rows.site};
    prad_comparisons compared;
    PRAD_TRY(prad_comparisons_of(&scratch, &own, part->scores, &compared));
    const prad_ranking *ranking = prad_ranking_tally(&compared.within_site).pairs > 0
                                      ? &compared.within_site
                                      : &compared.pooled;
    PRAD_TRY(prad_ranking_curve(arena, ranking, &part->curve));
    return prad_estimate_by(trial, trial->design->validation.interval, ranking, &own, NULL,
                            &part->estimate);
}

prad_status prad_describe_parts(prad_arena *arena, const prad_trial *trial,
                                const prad_scored_whole *scored, prad_evaluation *evaluation) {
    PRAD_TRY(describe_part(arena, trial, scored, false, &evaluation->training));
    return describe_part(arena, trial, scored, true, &evaluation->test);
}
