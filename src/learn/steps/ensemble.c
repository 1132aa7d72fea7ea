/* The ensemble as a step: its settings, and what it makes of new rows. */
#include "learn/ensemble.h"
#include "learn/linear.h"

enum {
    VOTES_AT_ONCE = 256
};

static prad_status restore(prad_arena *arena, void *learned, prad_error *error) {
    return prad_forest_read(arena, &((prad_ensemble *)learned)->forest, error);
}

static void apply(const void *learned, const prad_batch *batch) {
    const prad_ensemble *model = learned;
    prad_linear_scores(&model->weights, model->offset, batch);
    for (size_t first = 0; first < batch->rows; first += VOTES_AT_ONCE) {
        const size_t count =
            batch->rows - first < VOTES_AT_ONCE ? batch->rows - first : VOTES_AT_ONCE;
        double votes[VOTES_AT_ONCE];
        prad_forest_vote(&model->forest, batch, first, count, votes);
        for (size_t row = first; row < first + count; row++) {
            const double mixed =
                batch->scores[row] +
                model->forest_weight * prad_log_odds_of_vote(&model->forest, votes[row - first]);
            batch->scores[row] =
                prad_calibrated_score(&model->calibration, mixed, prad_batch_site(batch, row));
        }
    }
}

/* The forest's contributions to its vote are stretched to add up to the change in its log odds. */
static void explain(const void *learned, const prad_batch *batch, double *contributions) {
    const prad_ensemble *model = learned;
    const prad_forest *forest = &model->forest;
    const double slope = model->calibration.slope;
    for (size_t index = 0; index < model->weights.count * batch->rows; index++) {
        contributions[index] =
            slope * model->weights.items[index / batch->rows] * batch->values[index];
    }
    const double prior = prad_forest_prior_vote(forest);
    for (size_t row = 0; row < batch->rows; row++) {
        double vote = 0;
        prad_forest_vote(forest, batch, row, 1, &vote);
        vote = fabs(vote - prior) > 1e-10 ? vote : prior + 1e-10;
        const double stretch =
            (prad_log_odds_of_vote(forest, vote) - prad_log_odds_of_vote(forest, prior)) /
            (vote - prior);
        prad_forest_explain(forest, batch, row, slope * model->forest_weight * stretch,
                            contributions);
    }
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    static const char *const phrases[PRAD_MEMBERS] = {"ridge logistic regression",
                                                      "the logistic lasso", "a random forest"};
    static const char *const ways[] = {"mixed by how well they predict held-out training patients",
                                       "averaged", "compared on held-out training patients"};
    const prad_ensemble_settings *own = settings;
    const prad_ensemble *model = learned;
    prad_text text = {.arena = arena};
    prad_text_add_format(&text, "The learners are %s; the final model is", ways[own->combine]);
    const char *comma = "";
    for (size_t member = 0; member < PRAD_MEMBERS; member++) {
        if (prad_has_member(own, member)) {
            prad_text_add_format(&text, "%s %.0f%% %s", comma, 100 * model->shares.items[member],
                                 phrases[member]);
            comma = ",";
        }
    }
    prad_text_add_format(
        &text,
        ". Penalties, the calibration%s and the threshold come from up to %d inner "
        "folds%s.",
        model->calibration.sites.count > 1 ? " with an intercept for each site" : "", own->folds,
        prad_has_member(own, PRAD_MEMBER_FOREST) ? " and the forest's out-of-bag votes" : "");
    return prad_arena_status(arena) == PRAD_OK ? prad_text_get(&text) : NULL;
}

static double threshold(const void *learned) {
    return ((const prad_ensemble *)learned)->calibration.threshold;
}

static double probability(const void *learned, double score) {
    const double least = ((const prad_ensemble *)learned)->least_probability;
    const double chance = prad_probability_of(score);
    return chance < least ? least : chance > 1 - least ? 1 - least : chance;
}

static double site_intercept(const void *learned, const char *site) {
    return prad_calibration_site_intercept(&((const prad_ensemble *)learned)->calibration, site);
}

static size_t width(const void *learned) {
    return (size_t)((const prad_ensemble *)learned)->forest.columns;
}

static prad_status check_settings(const void *settings, prad_error *error) {
    const prad_ensemble_settings *own = settings;
    size_t known = 0;
    for (size_t member = 0; member < PRAD_MEMBERS; member++) {
        known += prad_has_member(own, member);
    }
    if (known != own->members.count) {
        return PRAD_FAIL(
            error, PRAD_ERROR_USAGE,
            "members: one is unknown or listed twice. Choose from ridge, lasso and forest");
    }
    if (prad_has_member(own, PRAD_MEMBER_FOREST) &&
        (own->forest.sample > 0.8 || own->forest.trees < 20)) {
        return PRAD_FAIL(
            error, PRAD_ERROR_USAGE,
            "forest: too few trees would leave each patient out to judge it by. Use at "
            "least 20 trees, and a sample of at most 0.8");
    }
    return PRAD_OK;
}

static const prad_setting settings_table[] = {
    {PRAD_FIELD(prad_ensemble_settings, members, TEXTS), .fallback = "ridge, lasso, forest",
     .fewest = 1, .help = "The learners to combine: any of ridge, lasso and forest."},
    {PRAD_FIELD(prad_ensemble_settings, combine, CHOICE), .fallback = "weigh",
     .choices = (const char *const[]){"weigh", "average", "choose", NULL},
     .help = "weigh mixes them by how well they predict held-out patients; average mixes them "
             "evenly; choose takes the best."},
    {PRAD_FIELD(prad_ensemble_settings, folds, INTEGER), .fallback = "5", .minimum = 2,
     .maximum = 100, .help = "The inner folds of ridge and the lasso."},
    {PRAD_FIELD(prad_ensemble_settings, sensitivity, NUMBER), .fallback = "0", .maximum = 1,
     .help =
         "The share of positives that the threshold aims to find. With 0 it aims at the highest "
         "sum of sensitivity and specificity."},
    {PRAD_FIELD(prad_ensemble_settings, forest, SECTION),
     .section = &(const prad_component){.name = "forest",
                                        .settings = prad_forest_settings_table,
                                        .size = sizeof(prad_forest_settings)},
     .help = "The settings of the forest."},
    {0},
};

static const prad_setting learned_table[] = {
    {PRAD_FIELD(prad_ensemble, weights, NUMBERS), PRAD_LINEAR_LIMITS},
    {PRAD_FIELD(prad_ensemble, offset, NUMBER), PRAD_LINEAR_LIMITS},
    {PRAD_FIELD(prad_ensemble, forest_weight, NUMBER), .maximum = 1e6},
    {PRAD_FIELD(prad_ensemble, shares, NUMBERS), .maximum = 1, .fewest = PRAD_MEMBERS},
    {PRAD_FIELD(prad_ensemble, calibration, SECTION), .section = &prad_calibration_layout},
    {PRAD_FIELD(prad_ensemble, least_probability, NUMBER), .maximum = 0.5},
    {PRAD_FIELD(prad_ensemble, forest, SECTION),
     .section = &(const prad_component){.name = "forest",
                                        .settings = prad_forest_table,
                                        .size = sizeof(prad_forest)}},
    {0},
};

const prad_step prad_ensemble_step = {
    .component = {.name = "ensemble",
                  .help = "Combines linear models and a forest. The score is calibrated log odds.",
                  .settings = settings_table,
                  .size = sizeof(prad_ensemble_settings),
                  .check = check_settings},
    .learned = {.name = "ensemble", .settings = learned_table, .size = sizeof(prad_ensemble)},
    .column_lists = 1,
    .is_learner = true,
    .refuses_gaps = true,
    .fit = prad_ensemble_fit,
    .restore = restore,
    .apply = apply,
    .describe = describe,
    .threshold = threshold,
    .probability = probability,
    .site_intercept = site_intercept,
    .explain = explain,
    .width = width,
};
