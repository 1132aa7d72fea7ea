/* Learning from a weighted sample of voxels, against scikit-learn. */
#include "support/check.h"
#include "support/learning.h"

#include "image/peaks.h"
#include "learn/patient_folds.h"
#include "learn/weighted.h"
#include "stats/mean_auc.h"

static const char pipeline[] = "['percentile_icc', {'auc_filter': {'count': 4}}, 'scale', "
                               "{'logistic': {'penalty': 'ridge'}}]";
static const char leak_free[] = "{'method': 'leave-one-patient-out'}";

static cohort recorded_sample(prad_arena *arena, const prad_value *record) {
    cohort sample = recorded_cohort(arena, record);
    sample.dataset.weight = numbers_of(arena, prad_value_find(record, "weight"));
    return sample;
}

static prad_patient_models fit_all(prad_arena *arena, const prad_runtime *runtime,
                                   const prad_design *design, const prad_dataset *dataset) {
    bool *wanted = prad_arena_zeroed(arena, dataset->patients, sizeof *wanted);
    prad_patient_folds folds = {.design = design,
                                .feature_names = dataset->feature_names,
                                .patients = dataset->patients,
                                .wanted = wanted,
                                .scores = prad_arena_zeroed(arena, dataset->rows, sizeof(double))};
    folds.cases = design->validation.method == PRAD_SPLIT_K_FOLD ? dataset->weight : NULL;
    assert_ok(prad_arena_status(arena));
    memset(wanted, true, dataset->patients);
    prad_patient_models models;
    prad_error error = {0};
    assert_succeeds(prad_patient_folds_check(design, &error), error);
    assert_ok(prad_training_of(arena, dataset, NULL, &folds.rows));
    assert_succeeds(prad_patient_folds_fit(arena, runtime, &folds, &models, &error), error);
    return models;
}

static void assert_fit(prad_arena *arena, const prad_predictor *predictor,
                       const prad_dataset *dataset, const prad_value *expected) {
    const prad_value *chosen = prad_value_find(expected, "chosen");
    const double *wanted = numbers_of(arena, prad_value_find(expected, "scores"));
    assert_int_equal(prad_predictor_inputs(predictor)->count, chosen->count);
    for (size_t input = 0; input < chosen->count; input++) {
        assert_int_equal(feature_of_input(predictor, input), (size_t)chosen->items[input]->number);
    }
    const double *scores = predict(arena, predictor, dataset);
    for (size_t row = 0; row < dataset->rows; row++) {
        assert_near(scores[row], wanted[row], 1e-7);
    }
}

static void assert_protocol(const char *validation, const char *key) {
    PRAD_SCRATCH(arena);
    const prad_value *record = read_oracle(&arena, "detection");
    const cohort sample = recorded_sample(&arena, record);
    const prad_design design = design_of(&arena, pipeline, validation);
    const prad_runtime runtime = plain_runtime();
    const prad_patient_models models = fit_all(&arena, &runtime, &design, &sample.dataset);
    assert_int_equal(models.columns_after[0], (size_t)prad_value_find(record, "passed")->number);
    assert_fit(&arena, models.whole, &sample.dataset, prad_value_find(record, "whole"));
    for (size_t patient = 0; patient < sample.dataset.patients; patient++) {
        assert_fit(&arena, models.without[patient], &sample.dataset,
                   prad_value_find(record, key)->items[patient]);
    }
}

TEST(each_fold_is_a_fit_from_scratch) {
    assert_protocol(leak_free, "leak_free");
}

TEST(filters_before_the_split_choose_once) {
    assert_protocol(
        "{'method': 'leave-one-patient-out', 'before_split': ['percentile_icc', 'auc_filter']}",
        "published");
}

TEST(a_patient_leaves_no_trace_in_their_own_fold) {
    PRAD_SCRATCH(arena);
    const prad_value *record = read_oracle(&arena, "detection");
    const cohort sample = recorded_sample(&arena, record);
    const cohort changed = recorded_sample(&arena, record);
    const size_t rows = sample.dataset.rows;
    const size_t held = 4;
    for (size_t row = 0; row < rows; row++) {
        changed.positive[row] ^= changed.patient[row] == held;
        for (size_t feature = 0; changed.patient[row] == held && feature < 4; feature++) {
            changed.values[feature * rows + row] *= -3;
        }
    }
    const prad_design design = design_of(&arena, pipeline, leak_free);
    const prad_runtime runtime = plain_runtime();
    const prad_patient_models models = fit_all(&arena, &runtime, &design, &changed.dataset);
    assert_fit(&arena, models.without[held], &sample.dataset,
               prad_value_find(record, "leak_free")->items[held]);
}

TEST(a_patient_leaves_no_trace_in_their_k_fold_or_its_calibration) {
    PRAD_SCRATCH(arena);
    const cohort sample = recorded_sample(&arena, read_oracle(&arena, "detection"));
    const prad_dataset *dataset = &sample.dataset;
    const size_t held = 4;
    const prad_design design =
        design_of(&arena, pipeline, "{'method': 'k-fold', 'folds': 3, 'repeats': 1}");
    const prad_runtime runtime = plain_runtime();
    const prad_patient_models before = fit_all(&arena, &runtime, &design, dataset);
    for (size_t index = 0; index < dataset->rows * dataset->features; index++) {
        sample.values[index] *= sample.patient[index % dataset->rows] == held ? -3 : 1;
    }
    const prad_patient_models after = fit_all(&arena, &runtime, &design, dataset);
    assert_int_equal(after.folds, 3);
    assert_true(fabs(after.scale.slope - before.scale.slope) > 1e-4);
    const double *first = predict(&arena, before.without[held], dataset);
    const double *second = predict(&arena, after.without[held], dataset);
    for (size_t row = 0; row < dataset->rows; row++) {
        assert_near(prad_odds_probability(&before.scales_without[held], first[row]),
                    prad_odds_probability(&after.scales_without[held], second[row]), 1e-7);
    }
}

TEST(threads_and_instruction_sets_give_the_same_bits) {
    PRAD_SCRATCH(arena);
    const cohort sample = recorded_sample(&arena, read_oracle(&arena, "detection"));
    const prad_dataset *dataset = &sample.dataset;
    const prad_design design = design_of(&arena, pipeline, leak_free);
    const prad_patient_models first =
        fit_all(&arena, &(prad_runtime){.threads = 1}, &design, dataset);
    for (prad_isa isa = 0; isa <= prad_cpu_best_isa(); isa++) {
        const prad_patient_models other =
            fit_all(&arena, &(prad_runtime){.threads = 3, .isa = isa}, &design, dataset);
        for (size_t patient = 0; patient < dataset->patients; patient++) {
            assert_memory_equal(predict(&arena, first.without[patient], dataset),
                                predict(&arena, other.without[patient], dataset),
                                dataset->rows * sizeof(double));
        }
    }
}

/* At the optimum the derivative by the intercept is 0. */
TEST(separable_classes_and_missing_values_are_fitted) {
    PRAD_SCRATCH(arena);
    const cohort sample = recorded_sample(&arena, read_oracle(&arena, "detection"));
    const prad_dataset *dataset = &sample.dataset;
    for (size_t row = 0; row < dataset->rows; row++) {
        sample.values[row] += 30 * sample.positive[row];
        sample.values[dataset->rows + row] =
            row % 7 == 0 ? NAN : sample.values[dataset->rows + row];
    }
    const prad_design design =
        design_of(&arena, "['scale', 'impute', {'logistic': {'penalty': 'ridge'}}]", leak_free);
    const prad_runtime runtime = plain_runtime();
    const double *scores =
        predict(&arena, fit_all(&arena, &runtime, &design, dataset).whole, dataset);
    double slope = 0;
    for (size_t row = 0; row < dataset->rows; row++) {
        assert_true((scores[row] > 0) == sample.positive[row]);
        slope += dataset->weight[row] * (1 / (1 + exp(-scores[row])) - sample.positive[row]);
    }
    assert_near(slope / prad_total_weight(dataset->weight, dataset->rows), 0, 1e-10);
}

TEST(weighted_statistics_are_those_of_repeated_rows) {
    PRAD_SCRATCH(arena);
    const prad_value *record = read_oracle(&arena, "detection");
    const cohort sample = recorded_sample(&arena, record);
    const double *percentiles = numbers_of(&arena, prad_value_find(record, "percentiles"));
    const double *aucs = numbers_of(&arena, prad_value_find(record, "aucs"));
    prad_weighted_rows rows = {sample.dataset.rows, sample.values, sample.dataset.weight,
                               sample.positive};
    double found = 0;
    assert_ok(prad_weighted_best_threshold(&rows, &found));
    assert_near(found, prad_value_find(record, "threshold")->number, 0);
    size_t first_rows = 0;
    while (sample.patient[first_rows] == 0) {
        first_rows++;
    }
    for (size_t feature = 0; feature < sample.dataset.features;
         feature++, rows.values += rows.count) {
        assert_ok(prad_weighted_auc(&rows, &found));
        assert_near(found, aucs[feature], 1e-12);
        const prad_weighted_rows first = prad_weighted_part(&rows, 0, first_rows);
        for (size_t index = 0; index < 19; index++) {
            assert_ok(
                prad_weighted_quantiles(&first, &(double){(double)(index + 1) / 20}, 1, &found));
            assert_near(found, percentiles[feature * 19 + index], 1e-9);
        }
    }
}

TEST(designs_that_would_leak_or_ignore_weights_are_refused) {
    PRAD_SCRATCH(arena);
    prad_error error = {0};
    const char *const cases[][2] = {
        {"{'method': 'k-fold'}", "leave-one-patient-out"},
        {"{'method': 'leave-one-patient-out', 'grouped': false}", "stay together"},
        {"{'method': 'leave-one-patient-out', 'before_split': ['scale']}", "only the filters"}};
    for (size_t index = 0; index < PRAD_COUNT_OF(cases); index++) {
        const prad_design design = design_of(&arena, pipeline, cases[index][0]);
        assert_refused(prad_patient_folds_check(&design, &error), error, cases[index][1]);
    }
}

/* Each patient's cancer differs from benign tissue by `shift` plus an effect of their own, in one
 * feature. A held-out patient's AUC is then known exactly from the direction that the others give.
 */
static double coverage(size_t patients, double shift) {
    enum {
        TRIALS = 1000
    };
    size_t covered = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        prad_random random = prad_random_stream(1, "coverage", trial);
        double effects[150][3];
        double sums[3] = {0};
        double aucs[150];
        for (size_t patient = 0; patient < patients; patient++) {
            for (size_t feature = 0; feature < 3; feature++) {
                effects[patient][feature] =
                    (feature == 0 ? shift : 0) + prad_random_normal(&random);
                sums[feature] += effects[patient][feature];
            }
        }
        for (size_t patient = 0; patient < patients; patient++) {
            double along = 0;
            double squares = 0;
            for (size_t feature = 0; feature < 3; feature++) {
                const double weight = sums[feature] - effects[patient][feature];
                along += weight * effects[patient][feature];
                squares += weight * weight;
            }
            aucs[patient] = erfc(-along / sqrt(squares) / 2) / 2;
        }
        const double mean_along = shift * sums[0] / hypot(hypot(sums[0], sums[1]), sums[2]);
        const double truth = erfc(-mean_along / sqrt(6)) / 2;
        prad_estimate estimate;
        assert_ok(prad_estimate_mean_auc(&(prad_numbers){patients, aucs},
                                         &(prad_mean_bootstrap){200, trial, true}, &estimate));
        covered += estimate.low <= truth && truth <= estimate.high;
    }
    return (double)covered / TRIALS;
}

TEST(intervals_cover_the_truth_with_and_without_signal) {
    assert_between(coverage(10, 0), 0.9, 0.98);
    assert_between(coverage(10, 1), 0.92, 0.98);
    assert_between(coverage(60, 0), 0.92, 0.98);
    assert_between(coverage(60, 1), 0.92, 0.98);
}

TEST(five_perfect_patients_leave_room_for_doubt) {
    prad_estimate estimate;
    assert_ok(prad_estimate_mean_auc(&(prad_numbers){5, (double[]){1, 1, 1, 1, 1}},
                                     &(prad_mean_bootstrap){200, 0, false}, &estimate));
    /* Wilson's bound for five out of five. */
    assert_near(estimate.low, 5 / (5 + 1.959964 * 1.959964), 1e-6);
}

TEST(hills_stop_at_a_share_of_their_peak_and_shoulders_are_left_out) {
    PRAD_SCRATCH(arena);
    double values[] = {0, 1, 5, 8, 3, 3.5, 0, NAN, 2, 2, 0.9, 0};
    const prad_patch map = {.box = {{10, 20, 30}, {12, 1, 1}}, .values = values};
    prad_hills hills;
    assert_ok(prad_find_hills(&arena, &map, 0.5, &hills));
    assert_int_equal(hills.count, 2);
    assert_memory_equal(hills.items[0].peak, ((int[]){13, 20, 30}), 3 * sizeof(int));
    assert_int_equal(hills.items[0].count, 2);
    assert_memory_equal(hills.items[1].offsets, ((size_t[]){8, 9}), 2 * sizeof(size_t));
    assert_near(hills.items[1].height, 2, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fold_is_a_fit_from_scratch),
        cmocka_unit_test(filters_before_the_split_choose_once),
        cmocka_unit_test(a_patient_leaves_no_trace_in_their_own_fold),
        cmocka_unit_test(a_patient_leaves_no_trace_in_their_k_fold_or_its_calibration),
        cmocka_unit_test(threads_and_instruction_sets_give_the_same_bits),
        cmocka_unit_test(separable_classes_and_missing_values_are_fitted),
        cmocka_unit_test(weighted_statistics_are_those_of_repeated_rows),
        cmocka_unit_test(designs_that_would_leak_or_ignore_weights_are_refused),
        cmocka_unit_test(intervals_cover_the_truth_with_and_without_signal),
        cmocka_unit_test(five_perfect_patients_leave_room_for_doubt),
        cmocka_unit_test(hills_stop_at_a_share_of_their_peak_and_shoulders_are_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
