/* Keeps the features that rank highest under one of four criteria. */
#include "learn/ranker.h"
#include "learn/step.h"

#include <math.h>

typedef struct rank_settings {
    prad_criterion by;
    int count;
    bool per_image;
} rank_settings;

typedef struct rank_learned {
    int offered;
    int kept;
} rank_learned;

/* What stands in for a missing value or grade must not depend on held-out rows. */
static prad_status prepare(prad_arena *arena, const prad_runtime *runtime, const void *settings,
                           const prad_training *whole, const void **prepared) {
    const rank_settings *own = settings;
    bool depends_on_rows = whole->has_gaps != NULL;
    for (size_t row = 0; whole->grade != NULL && row < whole->rows; row++) {
        depends_on_rows |= isnan(whole->grade[row]) != 0;
    }
    const prad_ranker *ranker = NULL;
    if (!depends_on_rows) {
        PRAD_TRY(prad_ranker_make(arena, runtime, whole, own->by, own->per_image, &ranker));
    }
    *prepared = ranker;
    return PRAD_OK;
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    (void)error;
    const rank_settings *settings = fitted->settings;
    const size_t keep =
        (size_t)settings->count < training->columns ? (size_t)settings->count : training->columns;
    *(rank_learned *)fitted->learned = (rank_learned){(int)training->columns, (int)keep};
    if (keep == training->columns) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    const prad_ranker *ranker = context->prepared;
    prad_chooser *chooser = NULL;
    size_t *kept = NULL;
    PRAD_NEW(arena, kept, keep);
    if (ranker == NULL) {
        PRAD_TRY(prad_ranker_make(&scratch, context->runtime, training, settings->by,
                                  settings->per_image, &ranker));
    }
    PRAD_TRY(prad_chooser_make(&scratch, ranker, &chooser));
    prad_choose_best(chooser, context->held, context->prepared != NULL ? context->held_count : 0,
                     keep, kept);
    prad_sort_columns(kept, keep);
    fitted->kept = kept;
    fitted->kept_count = keep;
    return prad_training_keep(arena, training, kept, keep);
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    const rank_settings *own = settings;
    const rank_learned *counts = learned;
    return prad_arena_format(
        arena, "Features are ranked on the training rows by %s%s, and the top %d of %d are kept.",
        prad_criterion_phrase(own->by), own->per_image ? PRAD_PER_IMAGE_PHRASE : "", counts->kept,
        counts->offered);
}

static const char *const criteria[] = {PRAD_CRITERION_CHOICES, NULL};

static const prad_setting settings_table[] = {
    {PRAD_FIELD(rank_settings, by, CHOICE), .fallback = "wilcoxon", .choices = criteria,
     .help = "auc and wilcoxon rank against the label; spearman and mrmr against the grade."},
    {PRAD_FIELD(rank_settings, count, INTEGER), .fallback = "10", .minimum = 1, .maximum = 1000,
     .help = "How many features to keep in all."},
    {PRAD_FIELD(rank_settings, per_image, FLAG), .fallback = "false", .help = PRAD_PER_IMAGE_HELP},
    {0},
};

static const prad_setting learned_table[] = {
    {PRAD_FIELD(rank_learned, offered, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(rank_learned, kept, INTEGER), .maximum = INT32_MAX},
    {0},
};

const prad_step prad_rank_step = {
    .component = {.name = "rank",
                  .help = "Keeps the features that rank highest.",
                  .settings = settings_table,
                  .size = sizeof(rank_settings)},
    .learned = {.name = "rank", .settings = learned_table, .size = sizeof(rank_learned)},
    .prepare = prepare,
    .fit = fit,
    .describe = describe,
};
