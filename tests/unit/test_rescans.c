/* The steps for repeated scans, on simulated cohorts. */
#include "support/check.h"
#include "support/learning.h"

#include "learn/pipeline.h"

enum {
    LESIONS = 60,
    FEATURES = 40
};

/* Two scans of each lesion. Features alternate between stable and unstable, and the first ten of
 * each kind are higher by `shift` in positive lesions. */
static cohort rescanned_cohort(prad_arena *arena, double shift, uint64_t seed) {
    const size_t rows = 2 * (size_t)LESIONS;
    cohort made = blank_cohort(arena, rows, FEATURES);
    size_t *lesion = prad_arena_zeroed(arena, rows, sizeof *lesion);
    size_t *scan = prad_arena_zeroed(arena, rows, sizeof *scan);
    prad_random random = prad_random_stream(seed, "rescans", 0);
    double own = 0;
    for (size_t cell = 0; cell < rows * FEATURES; cell++) {
        const size_t feature = cell / rows;
        const size_t row = cell % rows;
        lesion[row] = row / 2;
        scan[row] = row % 2;
        made.patient[row] = row / 6 * 2 + (row % 6 >= 2);
        made.positive[row] = lesion[row] % 5 > 1;
        own = scan[row] == 0 ? prad_random_normal(&random) : own;
        const double noise = prad_random_normal(&random);
        made.values[cell] = (feature % 2 == 0 ? own + 0.2 * noise : 0.3 * own + noise) +
                            (feature < 20 && made.positive[row] ? shift : 0);
    }
    made.dataset.patients = made.patient[rows - 1] + 1;
    made.dataset.lesion = lesion;
    made.dataset.scan = scan;
    made.dataset.scans = 2;
    return made;
}

static prad_evaluation hold_out(prad_arena *arena, const prad_dataset *dataset, bool filters,
                                uint64_t seed) {
    prad_design design =
        design_of(arena,
                  prad_arena_format(arena,
                                    "[{'icc_filter': {'enabled': %s}}, 'scans', 'scale', "
                                    "{'least_squares': {'ranking': 'wilcoxon'}}]",
                                    filters ? "true" : "false"),
                  "{'method': 'hold-out', 'repeats': 1, 'interval': 'delong'}");
    design.seed = seed;
    return evaluate(arena, &design, dataset);
}

static double agreement_of(const prad_part *test) {
    double alike = 0;
    for (size_t index = 0; index < test->count; index += 2) {
        alike +=
            (test->scores[index] > test->threshold) == (test->scores[index + 1] > test->threshold);
    }
    return 2 * alike / (double)test->count;
}

TEST(the_icc_filter_raises_the_agreement_between_scans) {
    const size_t tables = 40;
    double agreement[2] = {0};
    for (size_t trial = 0; trial < 2 * tables; trial++) {
        PRAD_SCRATCH(arena);
        const cohort made = rescanned_cohort(&arena, 0.7, trial / 2);
        const prad_evaluation found = hold_out(&arena, &made.dataset, trial % 2, trial / 2);
        agreement[trial % 2] += agreement_of(&found.test) / (double)tables;
    }
    print_message("Labels agree for %.3f without the filter and %.3f with it\n", agreement[0],
                  agreement[1]);
    assert_true(agreement[1] > agreement[0] + 0.1);
}

TEST(noise_averages_one_half) {
    const size_t tables = 150;
    double mean = 0;
    for (size_t trial = 0; trial < tables; trial++) {
        PRAD_SCRATCH(arena);
        const cohort made = rescanned_cohort(&arena, 0, trial);
        mean += hold_out(&arena, &made.dataset, true, trial).estimate.auc / (double)tables;
    }
    print_message("Noise has a mean AUC of %.3f\n", mean);
    assert_near(mean, 0.5, 0.035); /* Three standard errors. */
}

TEST(test_rows_change_nothing_that_is_learned) {
    PRAD_SCRATCH(arena);
    const cohort made = rescanned_cohort(&arena, 0.7, 0);
    const prad_evaluation before = hold_out(&arena, &made.dataset, true, 0);
    for (size_t cell = 0; cell < before.test.count * FEATURES; cell++) {
        const size_t row = before.test.row[cell / FEATURES];
        made.values[cell % FEATURES * made.dataset.rows + row] = (double)(cell * cell % 101);
    }
    const prad_evaluation after = hold_out(&arena, &made.dataset, true, 0);
    assert_memory_equal(before.training.scores, after.training.scores,
                        before.training.count * sizeof(double));
    assert_near(before.test.threshold, after.test.threshold, 0);
}

TEST(a_lesion_trains_as_one_scan_or_as_their_average) {
    const char *const uses[] = {"average", "first", "second"};
    const double expected[][3] = {{2, 5, 7}, {3, 5, NAN}, {1, 5, 7}};
    for (size_t use = 0; use < PRAD_COUNT_OF(uses); use++) {
        PRAD_SCRATCH(arena);
        prad_dataset dataset = blank_cohort(&arena, 5, 1).dataset;
        dataset.values = (double[]){1, 3, 5, NAN, 7};
        dataset.lesion = (size_t[]){0, 0, 1, 2, 2};
        dataset.scan = (size_t[]){1, 0, 0, 0, 1};
        const prad_design design = design_of(
            &arena, prad_arena_format(&arena, "[{'scans': {'train_on': '%s'}}]", uses[use]), "{}");
        prad_training training;
        assert_ok(prad_training_of(&arena, &dataset, NULL, &training));
        prad_pipeline pipeline;
        prad_error error;
        double values[5];
        assert_ok(prad_pipeline_fit(&arena, &(prad_fit_context){0}, &design.pipeline, &training,
                                    &pipeline, &error));
        assert_int_equal(training.rows, 3);
        prad_training_copy_column(&training, 0, values);
        for (size_t row = 0; row < 3; row++) {
            assert_true(isnan(expected[use][row]) ? isnan(values[row])
                                                  : values[row] == expected[use][row]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_icc_filter_raises_the_agreement_between_scans),
        cmocka_unit_test(noise_averages_one_half),
        cmocka_unit_test(test_rows_change_nothing_that_is_learned),
        cmocka_unit_test(a_lesion_trains_as_one_scan_or_as_their_average),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
