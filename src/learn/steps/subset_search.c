/* Keeps the subset of features on which a learner does best. */
#include "learn/subset_search.h"
#include "learn/subset_screen.h"
#include "learn/units.h"
#include "learn/validate.h"
#include "num/clamp.h"

#include <math.h>
#include <stdio.h>

/* Holm's correction needs every subset's p in memory. */
static const double most_tests = 5e6;
/* A shorter search would only hide the progress of the folds. */
static const double seconds_worth_showing = 10;

typedef enum criterion {
    BY_AUC,
    BY_RANK_SUM,
} criterion;

typedef struct search_settings {
    int fewest;
    int most;
    criterion criterion;
    int folds;
    double level;
    prad_instances learner;
    double hours;
} search_settings;

typedef struct search_learned {
    int offered;
    int kept;
    double subsets; /* 0 if there was nothing to search. */
    int folds;
    double merit;
    double p;
    int significant;
} search_learned;

/* By the count alone, and never by a clock, so that a job is refused on every machine or on none.
 */
static double seconds_of_one(const prad_subset_search *search, const search_settings *settings) {
    const prad_instance *learner = search->context.learner;
    const prad_step *step = prad_step_of(learner);
    const size_t rows = search->training->rows;
    const double one_fit = step->seconds != NULL
                               ? step->seconds(learner->settings, rows, search->most)
                               : 1e-6 * (double)(rows * search->most);
    const double one_subset = settings->criterion == BY_RANK_SUM ? one_fit
                              : step->screen != NULL
                                  ? step->screen->seconds(learner->settings, rows)
                                  : one_fit * settings->folds;
    return prad_subset_search_count(search) * one_subset;
}

static double hours_for(const prad_subset_search *search, const search_settings *settings) {
    return seconds_of_one(search, settings) * (double)search->context.fits / 3600;
}

static bool has_too_many_tests(const prad_subset_search *search, const search_settings *settings) {
    return settings->criterion == BY_RANK_SUM && prad_subset_search_count(search) > most_tests;
}

static bool is_hopeless(const prad_subset_search *search, const search_settings *settings) {
    return has_too_many_tests(search, settings) || hours_for(search, settings) > settings->hours;
}

/* Adds the largest subsets, and the most features, that would each bring the search in reach. */
static void advise(const prad_subset_search *search, const search_settings *settings,
                   prad_error *error) {
    prad_subset_search smaller = *search;
    while (smaller.most > smaller.fewest && is_hopeless(&smaller, settings)) {
        smaller.most--;
    }
    prad_training training = *search->training;
    prad_subset_search narrower = *search;
    narrower.training = &training;
    while (training.columns > search->most && is_hopeless(&narrower, settings)) {
        training.columns--;
    }
    char lower[64] = "";
    if (!is_hopeless(&smaller, settings)) {
        (void)snprintf(lower, sizeof lower, ", or set pipeline.subset_search.most=%zu",
                       smaller.most);
    }
    const prad_error cause = *error;
    prad_error_set(
        error,
        "%s. Offer at most %zu features, with --features or an earlier step such as "
        "'auc_filter'%s%s",
        cause.message, training.columns, lower,
        has_too_many_tests(search, settings) ? "" : ", or raise pipeline.subset_search.hours");
}

static prad_status refuse_hopeless(const prad_subset_search *search,
                                   const search_settings *settings, prad_error *error) {
    const double count = prad_subset_search_count(search);
    if (!is_hopeless(search, settings)) {
        return PRAD_OK;
    }
    if (has_too_many_tests(search, settings)) {
        prad_error_set(error,
                       "subset_search: %zu features have %.14g subsets of %zu to %zu, and rank "
                       "sums can compare at most %.0f",
                       search->training->columns, count, search->fewest, search->most, most_tests);
    } else {
        prad_error_set(error,
                       "subset_search: %zu features have %.14g subsets of %zu to %zu. Searching "
                       "them on %zu rows, %zu time%s for all folds, repeats and permutations, "
                       "would take about %.3g hours of one processor, over the limit of %g",
                       search->training->columns, count, search->fewest, search->most,
                       search->training->rows, search->context.fits,
                       prad_plural(search->context.fits), hours_for(search, settings),
                       settings->hours);
    }
    advise(search, settings, error);
    return PRAD_ERROR_INPUT;
}

static prad_status list_varying(prad_arena *arena, const prad_training *training, size_t *varying,
                                size_t *count) {
    double *values = NULL;
    PRAD_NEW(arena, values, training->rows);
    for (size_t column = 0; column < training->columns; column++) {
        prad_training_copy_column(training, column, values);
        size_t row = 1;
        while (row < training->rows && values[row] == values[0]) {
            row++;
        }
        varying[*count] = column;
        *count += row < training->rows;
    }
    return PRAD_OK;
}

/* The folds are dealt as the validation deals its first repeat. So a search before the split is
 * reported on the very folds that it was ranked on. */
static prad_status search_by_auc(const prad_subset_search *search, prad_fitted_step *fitted,
                                 prad_subset_winner *winner, prad_error *error) {
    const prad_training *training = search->training;
    PRAD_SCRATCH(scratch);
    prad_units units;
    PRAD_TRY(prad_units_of(&scratch, training, search->context.grouped, &units));
    const size_t folds =
        prad_units_most_folds(&units, (size_t)((const search_settings *)fitted->settings)->folds);
    if (folds < 2) {
        fitted->departure = "a class was too small for inner folds, so no subset was searched for "
                            "and every feature was kept";
        return PRAD_OK;
    }
    ((search_learned *)fitted->learned)->folds = (int)folds;
    size_t *fold = NULL;
    prad_fold_cells cells;
    PRAD_NEW(&scratch, fold, training->rows);
    prad_random random = prad_outer_fold_stream(search->context.seed, 0);
    PRAD_TRY(prad_units_deal(&units, training, folds, &random, fold));
    PRAD_TRY(prad_fold_cells_of(&scratch, training, fold, folds, &cells));
    return prad_best_subset_by_auc(search, &cells, winner, error);
}

static prad_status search_columns(const prad_fit_context *context, const prad_training *training,
                                  prad_fitted_step *fitted, prad_subset_winner *winner,
                                  prad_error *error) {
    const search_settings *settings = fitted->settings;
    const prad_instance *learner =
        settings->learner.count > 0 ? settings->learner.items : context->learner;
    prad_subset_search search = {.context = {.runtime = context->runtime,
                                             .seed = context->seed,
                                             .grouped = context->grouped,
                                             .is_fold = true,
                                             .scores_only = true,
                                             .learner = learner,
                                             .fits = context->fits},
                                 .training = training};
    const double needed = (double)prad_step_of(learner)->fewest_features;
    search.fewest = (size_t)fmax(settings->fewest, needed);
    search.most = (size_t)prad_clamp(settings->most, needed, (double)training->columns);
    if (search.fewest > search.most) {
        fitted->departure = "fewer features varied than the smallest subset holds, so all of "
                            "them were kept";
        return PRAD_OK;
    }
    PRAD_TRY(refuse_hopeless(&search, settings, error));
    if (seconds_of_one(&search, settings) > seconds_worth_showing) {
        search.stage = "Searching the subsets for one model";
    }
    PRAD_TRY(settings->criterion == BY_AUC
                 ? search_by_auc(&search, fitted, winner, error)
                 : prad_best_subset_by_rank_sum(&search, settings->level, winner, error));
    if (settings->criterion == BY_RANK_SUM && winner->significant == 0) {
        fitted->departure = "no subset passed Holm's correction, so that with the smallest p was "
                            "kept";
    }
    search_learned *learned = fitted->learned;
    learned->subsets = winner->subset.size > 0 ? prad_subset_search_count(&search) : 0;
    learned->merit = winner->merit;
    learned->p = winner->p;
    learned->significant = (int)winner->significant;
    return PRAD_OK;
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    PRAD_SCRATCH(scratch);
    size_t *kept = NULL;
    size_t count = 0;
    PRAD_NEW(arena, kept, training->columns);
    PRAD_TRY(list_varying(&scratch, training, kept, &count));
    prad_training varying = *training;
    PRAD_TRY(prad_training_keep(&scratch, &varying, kept, count));
    prad_subset_winner winner = {0};
    PRAD_TRY(search_columns(context, &varying, fitted, &winner, error));
    for (size_t index = 0; index < winner.subset.size; index++) {
        kept[index] = kept[winner.subset.items[index]];
    }
    fitted->kept = kept;
    fitted->kept_count = winner.subset.size > 0 ? winner.subset.size : count;
    search_learned *learned = fitted->learned;
    learned->offered = (int)count;
    learned->kept = (int)fitted->kept_count;
    return prad_training_keep(arena, training, kept, fitted->kept_count);
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    const search_settings *asked = settings;
    const search_learned *found = learned;
    if (found->subsets == 0) {
        return prad_arena_format(arena,
                                 "There were too few features or patients to search for a subset, "
                                 "so all %d features that vary are kept.",
                                 found->kept);
    }
    prad_text text = {.arena = arena};
    prad_text_add_format(&text, "Of %d features, %.0f subset%s tried", found->offered,
                         found->subsets, found->subsets == 1 ? " is" : "s are");
    if (asked->criterion == BY_AUC) {
        prad_text_add_format(&text,
                             ", and that with the highest mean AUC over %d inner folds is kept: %d "
                             "features, with an optimistic %.2f.",
                             found->folds, found->kept, found->merit);
    } else {
        prad_text_add_format(&text,
                             ", each by a rank-sum test of its own training scores. %d passed "
                             "Holm's correction at %g, and that with the %s is kept: %d features, "
                             "with an optimistic informedness of %.2f and p = %.2g.",
                             found->significant, asked->level,
                             found->significant > 0 ? "highest informedness" : "smallest p",
                             found->kept, found->merit, found->p);
    }
    return prad_arena_status(arena) == PRAD_OK ? prad_text_get(&text) : NULL;
}

static prad_status check_settings(const void *settings, prad_error *error) {
    const search_settings *asked = settings;
    if (asked->learner.count > 1 ||
        (asked->learner.count == 1 && !prad_step_of(asked->learner.items)->is_learner)) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "'learner' is not one learner. List one, such as 'svm', or none for the "
                         "pipeline's own");
    }
    return prad_check_size_range(asked->fewest, asked->most, error);
}

static const char *const criteria[] = {"auc", "rank-sum", NULL};

static const prad_setting settings_table[] = {
    {PRAD_FIELD(search_settings, fewest, INTEGER), .fallback = "1", .minimum = 1,
     .maximum = PRAD_LARGEST_SUBSET, .help = "The size of the smallest subsets."},
    {PRAD_FIELD(search_settings, most, INTEGER), .fallback = "4", .minimum = 1,
     .maximum = PRAD_LARGEST_SUBSET, .help = "The size of the largest."},
    {PRAD_FIELD(search_settings, criterion, CHOICE), .fallback = "auc", .choices = criteria,
     .help = "auc is cross-validated; rank-sum tests each model's own training scores."},
    {PRAD_FIELD(search_settings, folds, INTEGER), .fallback = "3", .minimum = 2, .maximum = 100,
     .help = "The inner folds, for auc."},
    {PRAD_FIELD(search_settings, level, NUMBER), .fallback = "0.001", .minimum = 0, .maximum = 1,
     .help = "The level of Holm's correction, for rank-sum."},
    {PRAD_FIELD(search_settings, learner, COMPONENTS), .registry = prad_steps,
     .help = "The learner that is tried on each subset. With none, the pipeline's own."},
    {PRAD_FIELD(search_settings, hours, NUMBER), .fallback = "2", .minimum = 0, .maximum = 1e5,
     .help = "A job whose searches would take one processor longer than this is refused."},
    {0},
};

static const prad_setting learned_table[] = {
    {PRAD_FIELD(search_learned, offered, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(search_learned, kept, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(search_learned, subsets, NUMBER), .maximum = 1e18},
    {PRAD_FIELD(search_learned, folds, INTEGER), .maximum = 100},
    {PRAD_FIELD(search_learned, merit, NUMBER), .minimum = -1, .maximum = 1},
    {PRAD_FIELD(search_learned, p, NUMBER), .maximum = 1},
    {PRAD_FIELD(search_learned, significant, INTEGER), .maximum = INT32_MAX},
    {0},
};

const prad_step prad_subset_search_step = {
    .component = {.name = "subset_search",
                  .help = "Tries every small subset of the features, and keeps the best.",
                  .settings = settings_table,
                  .size = sizeof(search_settings),
                  .check = check_settings},
    .learned = {.name = "subset_search", .settings = learned_table, .size = sizeof(search_learned)},
    .refuses_gaps = true,
    .fit = fit,
    .describe = describe,
};
