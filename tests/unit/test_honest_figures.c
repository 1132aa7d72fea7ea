/* Simulations of whole validations. With PROSTRAD_FULL=1 they run on many more cohorts, and print
 * the figures of docs/methods/intervals.md. */
#include "support/check.h"
#include "support/learning.h"

#include "learn/step.h"

#include <stdio.h>

/* Leave-pair-out on 150 patients is 11,175 fits a cohort, so most of those runs use a learner that
 * costs next to nothing: it weighs each z-scored feature by the difference of the class means. */
static prad_status fit_centroids(prad_arena *arena, const prad_fit_context *context,
                                 prad_training *training, prad_fitted_step *fitted,
                                 prad_error *error) {
    (void)context;
    (void)error;
    prad_numbers *weights = fitted->learned;
    weights->count = training->columns;
    PRAD_NEW(arena, weights->items, weights->count);
    PRAD_TRY(prad_training_rewrite(training, NULL, NULL));
    for (size_t column = 0; column < training->columns; column++) {
        double sum = 0;
        for (size_t row = 0; row < training->rows; row++) {
            sum += training->stored[column * training->rows + row] * training->positive[row];
        }
        weights->items[column] = sum;
    }
    return PRAD_OK;
}

static void apply_centroids(const void *learned, const prad_batch *batch) {
    const prad_numbers *weights = learned;
    for (size_t row = 0; row < batch->rows; row++) {
        batch->scores[row] = 0;
        for (size_t column = 0; column < weights->count; column++) {
            batch->scores[row] +=
                weights->items[column] * batch->values[column * batch->rows + row];
        }
    }
}

static const prad_step centroid_step = {.component = {.name = "centroids"},
                                        .learned = {.size = sizeof(prad_numbers)},
                                        .is_learner = true,
                                        .fit = fit_centroids,
                                        .apply = apply_centroids};

typedef enum learner {
    LOGISTIC,
    CENTROIDS,
} learner;

typedef struct experiment {
    const char *method;
    learner learner;
    size_t patients;
    size_t cohorts[2]; /* In the reduced form, and in the full one. */
} experiment;

/* The model's score is linear in independent normal features, so its AUC has a closed form. */
static double true_auc(prad_arena *arena, const prad_predictor *predictor,
                       const cohort_plan *plan) {
    const size_t features = plan->features;
    const cohort probes = blank_cohort(arena, features + 1, features);
    for (size_t feature = 0; feature < features; feature++) {
        probes.values[feature * (features + 1) + feature] = 1;
    }
    const double *scores = predict(arena, predictor, &probes.dataset);
    double shift = 0;
    double variance = 0;
    for (size_t feature = 0; feature < features; feature++) {
        const double weight = scores[feature] - scores[features];
        shift += feature < plan->informative ? weight * plan->shift : 0;
        variance += weight * weight;
    }
    return variance > 0 ? erfc(-shift / sqrt(variance) / 2) / 2 : 0.5;
}

typedef struct average {
    double count;
    double sum;
    double squares;
} average;

static void add_to(average *total, double value) {
    total->count++;
    total->sum += value;
    total->squares += value * value;
}

static double mean_of(average total) {
    return total.sum / total.count;
}

static double standard_error_of(average total) {
    return sqrt((total.squares - total.sum * mean_of(total)) / (total.count - 1) / total.count);
}

/* A sound method strays this far once in 2,000 checks. */
static const double most_standard_errors = 3.5;

typedef struct findings {
    average auc, curve, pooled, truth, covered, width;
} findings;

static findings simulate(const char *name, const experiment *setup, cohort_plan plan,
                         bool grouped) {
    findings found = {0};
    plan.patients = setup->patients;
    for (size_t index = 0; index < setup->cohorts[is_full()]; index++) {
        PRAD_SCRATCH(arena);
        prad_design design =
            design_of(&arena, "[{'auc_filter': {'share': 0.1}}, 'impute', 'scale', 'logistic']",
                      prad_arena_format(&arena, "{'method': '%s', 'pair_limit': 300, 'draws': 400}",
                                        setup->method));
        design.validation.grouped = grouped;
        if (setup->learner == CENTROIDS) {
            design.pipeline.items[3].component = &centroid_step.component;
        }
        prad_random random = prad_random_stream(setup->patients + setup->learner, name, index);
        design.seed = prad_random_bits(&random);
        const prad_dataset dataset = simulate_cohort(&arena, &plan, design.seed).dataset;
        const prad_evaluation evaluation = evaluate(&arena, &design, &dataset);
        const prad_estimate estimate = evaluation.estimate;
        const double truth = true_auc(&arena, train(&arena, &design, &dataset), &plan);
        add_to(&found.auc, estimate.auc);
        add_to(&found.curve, area_under(&evaluation.curve));
        add_to(&found.pooled,
               dataset.sites > 1 ? evaluation.secondary[0].estimate.auc : estimate.auc);
        add_to(&found.truth, truth);
        add_to(&found.covered, estimate.low <= truth && truth <= estimate.high);
        add_to(&found.width, estimate.high - estimate.low);
    }
    if (is_full()) {
        printf("%-14s %-14s %-9s %-7s %3zu patients %4.0f cohorts: true %.3f, AUC %.3f +- %.3f, "
               "pooled %.3f, width %.2f, covered %.1f%%\n",
               name, setup->method, setup->learner == LOGISTIC ? "logistic" : "centroids",
               grouped ? "grouped" : "by row", setup->patients, found.auc.count,
               mean_of(found.truth), mean_of(found.auc), standard_error_of(found.auc),
               mean_of(found.pooled), mean_of(found.width), 100 * mean_of(found.covered));
    }
    return found;
}

static void assert_chance(average auc) {
    assert_near(mean_of(auc), 0.5, most_standard_errors * standard_error_of(auc));
}

static void assert_above(average auc, double level) {
    require(mean_of(auc) - most_standard_errors * standard_error_of(auc) > level,
            "%.3f +- %.3f is not clearly above %.2f", mean_of(auc), standard_error_of(auc), level);
}

static const experiment noise_experiments[] = {
    {"k-fold", LOGISTIC, 40, {40, 300}},
    {"leave-pair-out", LOGISTIC, 30, {0, 150}},
    {"leave-pair-out", CENTROIDS, 40, {100, 1000}},
};

static bool is_run(const experiment *setup) {
    return setup->cohorts[is_full()] > 0;
}

TEST(twin_lesions_fool_only_splits_that_ignore_patients) {
    const cohort_plan plan = {.features = 100,
                              .fewest_lesions = 2,
                              .most_lesions = 2,
                              .likeness = 0.999,
                              .prevalence = {0.5}};
    for (size_t index = 0; index < PRAD_COUNT_OF(noise_experiments); index++) {
        experiment setup = noise_experiments[index];
        if (is_run(&setup)) {
            const findings honest = simulate("twin lesions", &setup, plan, true);
            assert_chance(honest.auc);
            assert_chance(honest.curve);
            setup.cohorts[0] = setup.cohorts[1] = 12;
            assert_above(simulate("twin lesions", &setup, plan, false).auc, 0.6);
        }
    }
}

TEST(sites_with_unequal_prevalence_fool_only_the_pooled_auc) {
    const cohort_plan plan = {.features = 30,
                              .fewest_lesions = 1,
                              .most_lesions = 3,
                              .prevalence = {0.2, 0.6},
                              .site_shift = 2};
    for (size_t index = 0; index < PRAD_COUNT_OF(noise_experiments); index++) {
        if (is_run(&noise_experiments[index])) {
            const findings found = simulate("two sites", &noise_experiments[index], plan, true);
            assert_chance(found.auc);
            assert_chance(found.curve);
            assert_above(found.pooled, 0.55);
        }
    }
}

static const experiment coverage_experiments[] = {
    {"k-fold", LOGISTIC, 60, {100, 600}},          {"k-fold", LOGISTIC, 150, {50, 600}},
    {"leave-pair-out", LOGISTIC, 60, {6, 200}},    {"leave-pair-out", CENTROIDS, 60, {100, 600}},
    {"leave-pair-out", CENTROIDS, 150, {15, 300}},
};

static void assert_covers(average covered) {
    const double below = 0.92 - most_standard_errors * sqrt(0.92 * 0.08 / covered.count);
    const double above = 0.98 + most_standard_errors * sqrt(0.98 * 0.02 / covered.count);
    require(mean_of(covered) >= below && mean_of(covered) <= above, "%.0f of %.0f intervals cover",
            covered.sum, covered.count);
}

static void check_coverage(const char *name, size_t informative, double shift) {
    const cohort_plan plan = {.features = 40,
                              .informative = informative,
                              .shift = shift,
                              .fewest_lesions = 1,
                              .most_lesions = 2,
                              .likeness = 0.5,
                              .prevalence = {0.4}};
    average all = {0};
    for (size_t index = 0; index < PRAD_COUNT_OF(coverage_experiments); index++) {
        const findings found = simulate(name, &coverage_experiments[index], plan, true);
        assert_covers(found.covered);
        if (informative == 0 && found.auc.count >= 15) {
            assert_chance(found.auc);
        }
        all.count += found.covered.count;
        all.sum += found.covered.sum;
    }
    assert_covers(all);
    if (is_full()) {
        assert_near(mean_of(all), 0.95, 0.03);
    }
}

TEST(on_noise_the_auc_is_a_half_and_intervals_cover) {
    check_coverage("noise", 0, 0);
}

TEST(intervals_cover_with_a_weak_signal) {
    check_coverage("weak signal", 6, 0.45);
}

TEST(intervals_cover_with_a_strong_signal) {
    check_coverage("strong signal", 4, 0.9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twin_lesions_fool_only_splits_that_ignore_patients),
        cmocka_unit_test(sites_with_unequal_prevalence_fool_only_the_pooled_auc),
        cmocka_unit_test(on_noise_the_auc_is_a_half_and_intervals_cover),
        cmocka_unit_test(intervals_cover_with_a_weak_signal),
        cmocka_unit_test(intervals_cover_with_a_strong_signal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
