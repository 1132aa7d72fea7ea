/* Whether the leak-free interval covers for hold-outs, for scores of 0 or 1 and with a design's own
 * folds as the reference. With PROSTRAD_FULL set it runs the cohorts that docs/methods/intervals.md
 * reports. */
#include "learn/classes.h"
#include "stats/ranking.h"
#include "support/check.h"
#include "support/learning.h"

static const char own_folds[] =
    "{'method': 'k-fold', 'repeats': 3, 'reference': 'own', 'draws': 200}";

/* The final model's AUC on a large new cohort. */
static double true_auc(prad_arena *arena, const prad_predictor *predictor,
                       const prad_dataset *large) {
    const double *scores = predict(arena, predictor, large);
    const prad_scored_rows scored = {
        .count = large->rows, .scores = scores, .positive = large->positive};
    prad_ranking ranking;
    assert_ok(prad_ranking_of(arena, &scored, &ranking));
    const prad_tally tally = prad_ranking_tally(&ranking);
    return tally.wins / tally.pairs;
}

static double coverage_of(const char *pipeline, const char *validation, double shift,
                          size_t cohorts) {
    PRAD_SCRATCH(outer);
    cohort_plan plan = {.patients = 3000,
                        .features = 12,
                        .informative = 4,
                        .shift = shift,
                        .fewest_lesions = 1,
                        .most_lesions = 2,
                        .likeness = 0.5,
                        .prevalence = {0.4}};
    const prad_dataset large = simulate_cohort(&outer, &plan, cohorts).dataset;
    plan.patients = 60;
    double covered = 0;
    double estimates = 0;
    double truths = 0;
    for (size_t index = 0; index < cohorts; index++) {
        PRAD_SCRATCH(arena);
        prad_design design = design_of(&arena, pipeline, validation);
        design.seed = index;
        const prad_dataset dataset = simulate_cohort(&arena, &plan, index).dataset;
        const prad_estimate found = evaluate(&arena, &design, &dataset).estimate;
        const double truth =
            shift > 0 ? true_auc(&arena, train(&arena, &design, &dataset), &large) : 0.5;
        covered += found.low <= truth && truth <= found.high;
        estimates += found.auc / (double)cohorts;
        truths += truth / (double)cohorts;
    }
    print_message("shift %g: %.1f%%, %.3f / %.3f\n", shift, 100 * covered / (double)cohorts,
                  estimates, truths);
    return covered / (double)cohorts;
}

static void check_coverage(const char *pipeline, const char *validation) {
    const size_t cohorts = getenv("PROSTRAD_FULL") != NULL ? 400 : 20;
    const double shifts[] = {0, 0.6, 1.5};
    double mean = 0;
    for (size_t index = 0; index < PRAD_COUNT_OF(shifts); index++) {
        mean += coverage_of(pipeline, validation, shifts[index], cohorts) / 3;
    }
    assert_between(mean, 0.95 - 3.5 * sqrt(0.95 * 0.05 / (3.0 * (double)cohorts)), 1.001);
}

TEST(for_a_hold_out) {
    check_coverage("[{'auc_filter': {'share': 0.34}}, 'scale', {'svm': {'c': [1]}}]",
                   "{'method': 'hold-out', 'repeats': 1, 'draws': 200}");
}

TEST(for_a_search_of_nearest_neighbours) {
    check_coverage("['scale', 'subset_search', 'knn']", own_folds);
}

/* On noise, the estimates' own spread says how wide the interval has to be. */
TEST(and_calls_get_no_more_width_than_they_need) {
    const size_t cohorts = 60;
    const cohort_plan plan = {.patients = 60,
                              .features = 10,
                              .fewest_lesions = 1,
                              .most_lesions = 1,
                              .prevalence = {0.4}};
    double squared_errors = 0;
    double squared_reaches = 0;
    for (size_t index = 0; index < cohorts; index++) {
        PRAD_SCRATCH(arena);
        const prad_design design =
            design_of(&arena, "['scale', 'subset_search', 'knn']", own_folds);
        const prad_dataset dataset = simulate_cohort(&arena, &plan, index).dataset;
        const prad_estimate found = evaluate(&arena, &design, &dataset).estimate;
        squared_errors += pow(found.auc - 0.5, 2);
        squared_reaches += pow((found.auc - found.low) / 1.96, 2);
    }
    assert_between(sqrt(squared_reaches / squared_errors), 0.85, 1.5);
}

TEST(nor_less_when_a_class_is_tiny) {
    const cohort_plan plan = {
        .patients = 40, .features = 8, .fewest_lesions = 1, .most_lesions = 1, .prevalence = {0.1}};
    double covered = 0;
    double cohorts = 0;
    for (size_t index = 0; index < 150; index++) {
        PRAD_SCRATCH(arena);
        const prad_design design =
            design_of(&arena, "['scale', 'subset_search', 'knn']", own_folds);
        const prad_dataset dataset = simulate_cohort(&arena, &plan, index).dataset;
        if (prad_count_positives(&dataset) >= PRAD_FEWEST_PATIENTS_IN_A_CLASS) {
            const prad_estimate found = evaluate(&arena, &design, &dataset).estimate;
            covered += found.low <= 0.5 && 0.5 <= found.high;
            cohorts++;
        }
    }
    assert_between(covered / cohorts, 0.9, 1.001);
}

TEST(for_a_search_of_support_vector_machines) {
    check_coverage("[{'lasso': {'most': 6, 'folds': 3}}, 'scale', {'subset_search': {'fewest': 4, "
                   "'criterion': 'rank-sum'}}, 'augment', {'svm': {'c': [1], 'folds': 3}}]",
                   own_folds);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(for_a_hold_out),
        cmocka_unit_test(for_a_search_of_nearest_neighbours),
        cmocka_unit_test(and_calls_get_no_more_width_than_they_need),
        cmocka_unit_test(nor_less_when_a_class_is_tiny),
        cmocka_unit_test(for_a_search_of_support_vector_machines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
