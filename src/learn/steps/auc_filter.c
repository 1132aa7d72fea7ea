/* Keeps the features with the highest AUC of their own. */
#include "learn/patient_table.h"
#include "learn/strength.h"

#include <math.h>

typedef struct filter_settings {
    double share;
    int count;
} filter_settings;

typedef struct filter_learned {
    int offered;
    int kept;
} filter_learned;

typedef struct filter_prepared {
    prad_rank_table table;
    const bool *positive;
    const size_t *favourites; /* What it would keep on all rows. */
} filter_prepared;

static size_t count_to_keep(const filter_settings *settings, size_t columns) {
    const size_t count = (size_t)settings->count;
    return count == 0        ? prad_top_count(settings->share, columns)
           : count < columns ? count
                             : columns;
}

static prad_status prepare(prad_arena *arena, const prad_runtime *runtime, const void *settings,
                           const prad_training *whole, const void **prepared) {
    if (whole->weight != NULL) {
        const prad_patient_table *table = NULL;
        PRAD_TRY(prad_patient_table_make(arena, runtime, whole, prad_strengths_by_patient, &table));
        *prepared = table;
        return PRAD_OK;
    }
    const size_t keep = count_to_keep(settings, whole->columns);
    if (keep == whole->columns || whole->rows > PRAD_RANK_TABLE_ROW_LIMIT) {
        return PRAD_OK;
    }
    filter_prepared *made = NULL;
    double *strengths = NULL;
    PRAD_NEW(arena, made, 1);
    made->positive = whole->positive;
    *prepared = made;
    PRAD_TRY(prad_rank_table_make(arena, runtime, whole, &made->table));
    PRAD_TRY(prad_strengths_without(arena, runtime->isa, &made->table, made->positive, NULL, 0,
                                    &strengths));
    return prad_strongest(arena, strengths, whole->columns, keep, 0, &made->favourites);
}

static prad_status choose_columns(prad_arena *arena, const prad_fit_context *context,
                                  const prad_training *training, size_t keep, const size_t **kept) {
    double *strengths = NULL;
    if (training->weight != NULL) {
        PRAD_TRY(prad_patient_figures(arena, context, context->prepared, training,
                                      prad_strengths_by_patient, &strengths));
        return prad_strongest(arena, strengths, training->columns, keep, 0, kept);
    }
    const filter_prepared *prepared = context->prepared;
    if (prepared == NULL) {
        PRAD_NEW(arena, strengths, training->columns);
        PRAD_TRY(prad_measure_strengths(context->runtime, training, strengths));
        return prad_strongest(arena, strengths, training->columns, keep, 0, kept);
    }
    PRAD_TRY(prad_strengths_without(arena, context->runtime->isa, &prepared->table,
                                    prepared->positive, context->held, context->held_count,
                                    &strengths));
    /* The weakest of any `keep` features bounds the threshold, so the favourites cannot change what
     * is chosen. They only make the bound a close one. */
    double least = INFINITY;
    for (size_t index = 0; index < keep; index++) {
        least = fmin(least, strengths[prepared->favourites[index]]);
    }
    return prad_strongest(arena, strengths, training->columns, keep, least, kept);
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    (void)error;
    const size_t keep = count_to_keep(fitted->settings, training->columns);
    *(filter_learned *)fitted->learned = (filter_learned){(int)training->columns, (int)keep};
    if (keep == training->columns) {
        return PRAD_OK;
    }
    fitted->kept_count = keep;
    PRAD_TRY(choose_columns(arena, context, training, keep, &fitted->kept));
    return prad_training_keep(arena, training, fitted->kept, keep);
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    const filter_learned *counts = learned;
    if (counts->kept == counts->offered) {
        return prad_arena_format(arena, "No feature is filtered out, which leaves %d.",
                                 counts->kept);
    }
    static const char ranked[] =
        "Features are ranked by their own AUC on the training rows, in either direction";
    const filter_settings *chosen = settings;
    return chosen->count > 0
               ? prad_arena_format(arena, "%s, and the top %d of %d are kept.", ranked,
                                   counts->kept, counts->offered)
               : prad_arena_format(arena, "%s, and the top %g%% are kept: %d of %d.", ranked,
                                   100 * chosen->share, counts->kept, counts->offered);
}

static const prad_setting settings_table[] = {
    {PRAD_FIELD(filter_settings, share, NUMBER), .fallback = "0.01", .minimum = 0, .maximum = 1,
     .help = "The share of the features to keep, rounded down to at least one feature."},
    {PRAD_FIELD(filter_settings, count, INTEGER), .fallback = "0", .maximum = 1000000,
     .help = "If not 0, this many are kept in place of that share."},
    {0},
};

static const prad_setting learned_table[] = {
    {PRAD_FIELD(filter_learned, offered, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(filter_learned, kept, INTEGER), .maximum = INT32_MAX},
    {0},
};

const prad_step prad_auc_filter_step = {
    .component = {.name = "auc_filter",
                  .help = "Keeps the features with the highest AUC of their own.",
                  .settings = settings_table,
                  .size = sizeof(filter_settings)},
    .learned = {.name = "auc_filter", .settings = learned_table, .size = sizeof(filter_learned)},
    .takes_weights = true,
    .prepare = prepare,
    .fit = fit,
    .describe = describe,
};
