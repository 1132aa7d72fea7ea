/* Combines several learners by how well each predicts held-out training patients, and calibrates
 * the result on those same predictions. */
#include "learn/by_patient.h"
#include "learn/forest.h"
#include "learn/linear.h"
#include "learn/members.h"
#include "learn/tuning.h"
#include "num/odds.h"

#include <string.h>

enum {
    RIDGE,
    LASSO,
    FOREST,
    MEMBERS,
    PARTS = 5, /* A mixture gives each member so many fifths. */
    MOST_MIXTURES = (PARTS + 1) * (PARTS + 2) / 2,
    VOTES_AT_ONCE = 256
};

static const char *const member_names[MEMBERS] = {"ridge", "lasso", "forest"};

typedef enum combination {
    COMBINE_WEIGH,
    COMBINE_AVERAGE,
    COMBINE_CHOOSE,
} combination;

typedef struct ensemble_settings {
    prad_texts members;
    combination combine;
    int folds;
    double sensitivity;
    prad_forest_settings forest;
} ensemble_settings;

typedef struct ensemble_learned {
    prad_numbers weights; /* The linear members, summed. */
    double offset;
    double forest_weight;
    prad_numbers shares; /* Of each member in the mixture. */
    prad_calibration calibration;
    double least_probability; /* Few rows cannot support a probability near 0 or 1. */
    prad_forest forest;
} ensemble_learned;

typedef struct mixing {
    prad_inner_folds folds;
    prad_member members[MEMBERS]; /* One that takes no part has no held-out scores. */
    double units[MEMBERS];        /* What gives its scores a spread of 1. */
    double *mixed;
} mixing;

static bool has_member(const ensemble_settings *settings, size_t member) {
    return prad_texts_find(&settings->members, member_names[member]) < settings->members.count;
}

/* A unanimous vote is drawn towards the prevalence, to keep its log odds finite. */
static double log_odds_of_vote(const prad_forest *forest, double vote) {
    return prad_log_odds_of(0.95 * vote + 0.05 * forest->prevalence);
}

static prad_evidence try_mixture(const mixing *job, const double *shares) {
    const size_t rows = job->folds.training->rows;
    memset(job->mixed, 0, rows * sizeof *job->mixed);
    for (size_t member = 0; member < MEMBERS; member++) {
        for (size_t row = 0; shares[member] > 0 && row < rows; row++) {
            job->mixed[row] +=
                shares[member] * job->units[member] * job->members[member].held_out[row];
        }
    }
    return prad_calibrator_fit(job->folds.calibrator, job->mixed);
}

/* Every way to share so many parts among the members. */
static size_t list_mixtures(const mixing *job, int parts, double mixtures[][MEMBERS]) {
    size_t count = 0;
    for (int ridge = parts; ridge >= 0; ridge--) {
        for (int lasso = parts - ridge; lasso >= 0; lasso--) {
            const int given[MEMBERS] = {ridge, lasso, parts - ridge - lasso};
            bool is_possible = true;
            for (size_t member = 0; member < MEMBERS; member++) {
                is_possible &= given[member] == 0 || job->members[member].held_out != NULL;
            }
            for (size_t member = 0; is_possible && member < MEMBERS; member++) {
                mixtures[count][member] = (double)given[member] / parts;
            }
            count += is_possible;
        }
    }
    return count;
}

/* The mean of the mixtures, weighted by likelihood, is near an even one where the data cannot tell
 * the members apart, and near the best where they can. */
static void find_shares(const mixing *job, combination combine, double *shares) {
    double mixtures[MOST_MIXTURES][MEMBERS] = {0};
    double weights[MOST_MIXTURES] = {0};
    const size_t count = list_mixtures(job, combine == COMBINE_WEIGH ? PARTS : 1, mixtures);
    size_t best = 0;
    for (size_t index = 0; combine != COMBINE_AVERAGE && index < count; index++) {
        weights[index] = try_mixture(job, mixtures[index]).log_likelihood;
        best = weights[index] > weights[best] ? index : best;
    }
    prad_weigh_by_likelihood(&job->folds, weights, count);
    for (size_t index = 0; index < count; index++) {
        const double weight = combine == COMBINE_CHOOSE ? index == best : weights[index];
        for (size_t member = 0; member < MEMBERS; member++) {
            shares[member] = fmin(1, shares[member] + weight * mixtures[index][member]);
        }
    }
}

static prad_status split(prad_arena *arena, const prad_fit_context *context,
                         prad_inner_folds *folds, prad_fitted_step *fitted) {
    const prad_training *training = folds->training;
    prad_choice choice = {.folds_asked =
                              (size_t)((const ensemble_settings *)fitted->settings)->folds};
    PRAD_TRY(prad_tuning_split(arena, context, training, &choice, &folds->fold));
    folds->count = choice.folds_used;
    if (folds->count == 0) {
        fitted->departure = "a class was too small for inner folds, so the probabilities are rough";
    }
    double patients = 1;
    for (size_t row = 1; row < training->rows; row++) {
        patients += training->patient[row] != training->patient[row - 1];
    }
    folds->rows_per_patient = (double)training->rows / patients;
    return prad_calibrator_new(arena, training, &folds->calibrator);
}

static prad_status fit_forest(prad_arena *arena, const prad_fit_context *context,
                              const prad_forest_settings *settings, mixing *job,
                              prad_forest *forest) {
    const prad_training *training = job->folds.training;
    double *votes = NULL;
    PRAD_NEW_UNSET(arena, votes, training->rows);
    PRAD_TRY(prad_forest_grow(arena, context, settings, training, forest, votes));
    for (size_t row = 0; row < training->rows; row++) {
        votes[row] = log_odds_of_vote(forest, votes[row]);
    }
    job->members[FOREST] = (prad_member){.held_out = votes, .least_spread = 0.1};
    return PRAD_OK;
}

static prad_status fit_members(prad_arena *arena, const prad_fit_context *context,
                               const ensemble_settings *settings, mixing *job,
                               prad_forest *forest) {
    *forest = (prad_forest){.columns = (int)job->folds.training->columns, .prevalence = 0.5};
    for (size_t member = 0; member < MEMBERS; member++) {
        prad_member *own = &job->members[member];
        if (has_member(settings, member)) {
            PRAD_TRY(member == FOREST
                         ? fit_forest(arena, context, &settings->forest, job, forest)
                         : prad_linear_member(arena, &job->folds,
                                              member == RIDGE ? PRAD_PENALTY_L2 : PRAD_PENALTY_L1,
                                              own));
            const double spread = prad_calibrator_fit(job->folds.calibrator, own->held_out).spread;
            job->units[member] = spread > 0 ? 1 / fmax(spread, own->least_spread) : 1;
        }
    }
    return PRAD_OK;
}

static void sum_members(const mixing *job, ensemble_learned *learned) {
    for (size_t member = 0; member < MEMBERS; member++) {
        const prad_member *own = &job->members[member];
        const double scale = learned->shares.items[member] * job->units[member];
        for (size_t column = 0; own->weights != NULL && column < learned->weights.count; column++) {
            learned->weights.items[column] += scale * own->weights[column];
        }
        learned->offset -= scale * own->offset;
    }
    learned->forest_weight = learned->shares.items[FOREST] * job->units[FOREST];
    if (learned->forest_weight == 0) {
        learned->forest = (prad_forest){.columns = learned->forest.columns, .prevalence = 0.5};
    }
}

/* The highest of several scores lies above a single one, so it needs a calibration of its own. */
static prad_status calibrate_patients(prad_arena *arena, mixing *job) {
    prad_training *patients = NULL;
    PRAD_NEW(arena, patients, 1);
    *patients = *job->folds.training;
    PRAD_TRY(prad_training_keep_highest(arena, patients, job->mixed));
    PRAD_TRY(prad_calibrator_new(arena, patients, &job->folds.calibrator));
    prad_calibrator_fit(job->folds.calibrator, job->mixed);
    return PRAD_OK;
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    const ensemble_settings *settings = fitted->settings;
    ensemble_learned *learned = fitted->learned;
    PRAD_TRY(prad_linear_check_size(training, "ensemble", error));
    PRAD_TRY(prad_training_rewrite(training, NULL, NULL));
    mixing job = {.folds = {.isa = context->runtime->isa, .training = training}};
    learned->weights.count = training->columns;
    learned->shares.count = MEMBERS;
    PRAD_NEW(arena, learned->weights.items, training->columns);
    PRAD_NEW(arena, learned->shares.items, MEMBERS);
    PRAD_NEW_UNSET(arena, job.mixed, training->rows);
    PRAD_TRY(split(arena, context, &job.folds, fitted));
    PRAD_TRY(fit_members(arena, context, settings, &job, &learned->forest));
    find_shares(&job, settings->combine, learned->shares.items);
    sum_members(&job, learned);
    try_mixture(&job, learned->shares.items);
    PRAD_TRY(context->by_patient ? calibrate_patients(arena, &job) : PRAD_OK);
    learned->calibration = prad_calibrator_finish(job.folds.calibrator, settings->sensitivity);
    learned->least_probability = 0.1 / (double)training->rows;
    return PRAD_OK;
}

static prad_status restore(prad_arena *arena, void *learned, prad_error *error) {
    return prad_forest_read(arena, &((ensemble_learned *)learned)->forest, error);
}

static void apply(const void *learned, const prad_batch *batch) {
    const ensemble_learned *model = learned;
    prad_linear_scores(&model->weights, model->offset, batch);
    for (size_t first = 0; first < batch->rows; first += VOTES_AT_ONCE) {
        const size_t count =
            batch->rows - first < VOTES_AT_ONCE ? batch->rows - first : VOTES_AT_ONCE;
        double votes[VOTES_AT_ONCE];
        prad_forest_vote(&model->forest, batch, first, count, votes);
        for (size_t row = first; row < first + count; row++) {
            const double mixed =
                batch->scores[row] +
                model->forest_weight * log_odds_of_vote(&model->forest, votes[row - first]);
            batch->scores[row] =
                prad_calibrated_score(&model->calibration, mixed, prad_batch_site(batch, row));
        }
    }
}

/* The forest's contributions to its vote are stretched to add up to the change in its log odds. */
static void explain(const void *learned, const prad_batch *batch, double *contributions) {
    const ensemble_learned *model = learned;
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
            (log_odds_of_vote(forest, vote) - log_odds_of_vote(forest, prior)) / (vote - prior);
        prad_forest_explain(forest, batch, row, slope * model->forest_weight * stretch,
                            contributions);
    }
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    static const char *const phrases[MEMBERS] = {"ridge logistic regression", "the logistic lasso",
                                                 "a random forest"};
    static const char *const ways[] = {"mixed by how well they predict held-out training patients",
                                       "averaged", "compared on held-out training patients"};
    const ensemble_settings *own = settings;
    const ensemble_learned *model = learned;
    prad_text text = {.arena = arena};
    prad_text_add_format(&text, "The learners are %s; the final model is", ways[own->combine]);
    const char *comma = "";
    for (size_t member = 0; member < MEMBERS; member++) {
        if (has_member(own, member)) {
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
        has_member(own, FOREST) ? " and the forest's out-of-bag votes" : "");
    return prad_arena_status(arena) == PRAD_OK ? prad_text_get(&text) : NULL;
}

static double threshold(const void *learned) {
    return ((const ensemble_learned *)learned)->calibration.threshold;
}

static double probability(const void *learned, double score) {
    const double least = ((const ensemble_learned *)learned)->least_probability;
    const double chance = prad_probability_of(score);
    return chance < least ? least : chance > 1 - least ? 1 - least : chance;
}

static double site_intercept(const void *learned, const char *site) {
    return prad_calibration_site_intercept(&((const ensemble_learned *)learned)->calibration, site);
}

static size_t width(const void *learned) {
    return (size_t)((const ensemble_learned *)learned)->forest.columns;
}

static prad_status check_settings(const void *settings, prad_error *error) {
    const ensemble_settings *own = settings;
    size_t known = 0;
    for (size_t member = 0; member < MEMBERS; member++) {
        known += has_member(own, member);
    }
    if (known != own->members.count) {
        return PRAD_FAIL(
            error, PRAD_ERROR_USAGE,
            "members: one is unknown or listed twice. Choose from ridge, lasso and forest");
    }
    if (has_member(own, FOREST) && (own->forest.sample > 0.8 || own->forest.trees < 20)) {
        return PRAD_FAIL(
            error, PRAD_ERROR_USAGE,
            "forest: too few trees would leave each patient out to judge it by. Use at "
            "least 20 trees, and a sample of at most 0.8");
    }
    return PRAD_OK;
}

static const prad_setting settings_table[] = {
    {PRAD_FIELD(ensemble_settings, members, TEXTS), .fallback = "ridge, lasso, forest", .fewest = 1,
     .help = "The learners to combine: any of ridge, lasso and forest."},
    {PRAD_FIELD(ensemble_settings, combine, CHOICE), .fallback = "weigh",
     .choices = (const char *const[]){"weigh", "average", "choose", NULL},
     .help = "weigh mixes them by how well they predict held-out patients; average mixes them "
             "evenly; choose takes the best."},
    {PRAD_FIELD(ensemble_settings, folds, INTEGER), .fallback = "5", .minimum = 2, .maximum = 100,
     .help = "The inner folds of ridge and the lasso."},
    {PRAD_FIELD(ensemble_settings, sensitivity, NUMBER), .fallback = "0", .maximum = 1,
     .help =
         "The share of positives that the threshold aims to find. With 0 it aims at the highest "
         "sum of sensitivity and specificity."},
    {PRAD_FIELD(ensemble_settings, forest, SECTION),
     .section = &(const prad_component){.name = "forest",
                                        .settings = prad_forest_settings_table,
                                        .size = sizeof(prad_forest_settings)},
     .help = "The settings of the forest."},
    {0},
};

static const prad_setting learned_table[] = {
    {PRAD_FIELD(ensemble_learned, weights, NUMBERS), PRAD_LINEAR_LIMITS},
    {PRAD_FIELD(ensemble_learned, offset, NUMBER), PRAD_LINEAR_LIMITS},
    {PRAD_FIELD(ensemble_learned, forest_weight, NUMBER), .maximum = 1e6},
    {PRAD_FIELD(ensemble_learned, shares, NUMBERS), .maximum = 1, .fewest = MEMBERS},
    {PRAD_FIELD(ensemble_learned, calibration, SECTION), .section = &prad_calibration_layout},
    {PRAD_FIELD(ensemble_learned, least_probability, NUMBER), .maximum = 0.5},
    {PRAD_FIELD(ensemble_learned, forest, SECTION),
     .section = &(const prad_component){.name = "forest",
                                        .settings = prad_forest_table,
                                        .size = sizeof(prad_forest)}},
    {0},
};

const prad_step prad_ensemble_step = {
    .component = {.name = "ensemble",
                  .help = "Combines linear models and a forest. The score is calibrated log odds.",
                  .settings = settings_table,
                  .size = sizeof(ensemble_settings),
                  .check = check_settings},
    .learned = {.name = "ensemble", .settings = learned_table, .size = sizeof(ensemble_learned)},
    .column_lists = 1,
    .is_learner = true,
    .refuses_gaps = true,
    .fit = fit,
    .restore = restore,
    .apply = apply,
    .describe = describe,
    .threshold = threshold,
    .probability = probability,
    .site_intercept = site_intercept,
    .explain = explain,
    .width = width,
};
