/* Simulations of the recipe `default`. With PROSTRAD_FULL=1 they run on many more cohorts and with
 * the whole forest, and print the figures of docs/studies/default.md. */
#include "support/check.h"
#include "support/learning.h"

#include "stats/interval.h"

#include <stdio.h>

static prad_design design_for(prad_arena *arena) {
    return default_design(arena, is_full() ? "{}" : "{'forest': {'trees': 30}}");
}

typedef struct tallies {
    double auc;
    double truth;
    double covered;
    double difference_covered;
    double difference_width;
} tallies;

static double true_auc(prad_arena *arena, const prad_design *design, const prad_dataset *dataset,
                       const prad_dataset *others) {
    return auc_of_scores(others, predict(arena, train(arena, design, dataset), others));
}

/* The baseline sees the first two features. The truth is the final model's AUC on new patients. */
static void tally_cohort(const cohort_plan *plan, uint64_t seed, const prad_dataset *others,
                         double weight, tallies *found) {
    PRAD_SCRATCH(arena);
    const prad_design design = design_for(&arena);
    const prad_dataset dataset = simulate_cohort(&arena, plan, seed).dataset;
    prad_dataset few = dataset;
    few.features = 2;
    const prad_evaluation model = evaluate(&arena, &design, &dataset);
    const prad_evaluation baseline = evaluate(&arena, &design, &few);
    const prad_estimate difference = prad_estimate_difference(&model, &baseline);
    const bool is_noise = plan->informative == 0;
    const double truth = is_noise ? 0.5 : true_auc(&arena, &design, &dataset, others);
    const double gain = is_noise ? 0 : truth - true_auc(&arena, &design, &few, others);
    found->auc += weight * model.estimate.auc;
    found->truth += weight * truth;
    found->covered += weight * (model.estimate.low <= truth && truth <= model.estimate.high);
    found->difference_covered += weight * (difference.low <= gain && gain <= difference.high);
    found->difference_width += weight * (difference.high - difference.low);
}

static void check_coverage(size_t patients, size_t informative) {
    PRAD_SCRATCH(arena);
    const size_t cohorts = is_full() ? 200 : 20;
    cohort_plan plan = {.patients = 2000,
                        .features = 20,
                        .informative = informative,
                        .shift = 0.6,
                        .fewest_lesions = 1,
                        .most_lesions = 2,
                        .likeness = 0.5,
                        .prevalence = {0.35}};
    const prad_dataset others = simulate_cohort(&arena, &plan, 0).dataset;
    plan.patients = patients;
    tallies found = {0};
    for (size_t index = 1; index <= cohorts; index++) {
        tally_cohort(&plan, index, &others, 1 / (double)cohorts, &found);
    }
    if (is_full()) {
        printf("%zu patients, %zu informative: AUC %.3f for %.3f, covered %.3f; difference covered "
               "%.3f, width %.3f\n",
               patients, informative, found.auc, found.truth, found.covered,
               found.difference_covered, found.difference_width);
    }
    /* Three standard errors. With signal, folds learn from fewer rows and fall a little short. */
    const double luck = 3 * 0.08 / sqrt((double)cohorts);
    assert_between(found.auc - found.truth, -luck - (informative > 0 ? 0.02 : 0), luck);
    const double least = 0.95 - 3 * sqrt(0.95 * 0.05 / (double)cohorts);
    assert_true(found.covered >= least);
    assert_true(found.difference_covered >= least);
}

TEST(noise_averages_a_half_and_intervals_cover) {
    check_coverage(60, 0);
    if (is_full()) {
        check_coverage(150, 0);
    }
}

TEST(intervals_cover_with_signal) {
    check_coverage(60, 5);
    if (is_full()) {
        check_coverage(150, 2);
        check_coverage(150, 5);
    }
}

TEST(sites_that_differ_in_prevalence_and_features_show_no_skill_on_noise) {
    const size_t cohorts = is_full() ? 100 : 15;
    const cohort_plan plan = {.patients = 100,
                              .features = 20,
                              .fewest_lesions = 1,
                              .most_lesions = 1,
                              .prevalence = {0.2, 0.6},
                              .site_shift = 1.5};
    double auc = 0;
    double pooled = 0;
    double site_alone = 0;
    double informedness = 0;
    for (size_t index = 0; index < cohorts; index++) {
        PRAD_SCRATCH(arena);
        const prad_design design = design_for(&arena);
        prad_dataset dataset = simulate_cohort(&arena, &plan, index).dataset;
        name_sites(&dataset);
        const prad_evaluation found = evaluate(&arena, &design, &dataset);
        const prad_confusion *calls = &found.calls.confusion;
        assert_string_equal(found.secondary[1].name, "Site alone (in-sample)");
        auc += found.estimate.auc / (double)cohorts;
        pooled += found.secondary[0].estimate.auc / (double)cohorts;
        site_alone += found.secondary[1].estimate.auc / (double)cohorts;
        informedness +=
            (calls->true_positives / (calls->true_positives + calls->false_negatives) -
             calls->false_positives / (calls->false_positives + calls->true_negatives)) /
            (double)cohorts;
    }
    if (is_full()) {
        printf("Two sites: AUC %.3f, pooled %.3f, site alone %.3f, sensitivity + specificity - 1 "
               "%.3f\n",
               auc, pooled, site_alone, informedness);
    }
    const double luck = 3 * 0.08 / sqrt((double)cohorts);
    assert_near(auc, 0.5, luck);
    assert_near(pooled, 0.5, luck);
    assert_near(informedness, 0, 1.5 * luck);
    assert_true(site_alone > 0.65);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_averages_a_half_and_intervals_cover),
        cmocka_unit_test(intervals_cover_with_signal),
        cmocka_unit_test(sites_that_differ_in_prevalence_and_features_show_no_skill_on_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
