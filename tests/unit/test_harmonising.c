/* The steps `combat` and `unskew`. */
#include "support/check.h"
#include "support/learning.h"

#include <float.h>

static const prad_value *combat_record(prad_arena *arena) {
    return prad_value_find(read_oracle(arena, "models"), "combat");
}

static cohort three_sites(prad_arena *arena) {
    const prad_value *record = combat_record(arena);
    cohort made = recorded_cohort(arena, record);
    const double *site = numbers_of(arena, prad_value_find(record, "site"));
    for (size_t row = 0; row < made.dataset.rows; row++) {
        made.site[row] = (size_t)site[row];
    }
    made.dataset.sites = 4;
    name_sites(&made.dataset);
    return made;
}

/* What one step makes of its training rows, which it must make of them again as new rows. */
static const double *transformed(prad_arena *arena, const char *step, const prad_dataset *dataset) {
    const prad_design design = design_of(arena, prad_arena_format(arena, "['%s']", step), "{}");
    const prad_runtime runtime = plain_runtime();
    __attribute__((cleanup(prad_workspace_free))) prad_workspace workspace = {0};
    prad_training training;
    prad_pipeline pipeline;
    prad_error error;
    assert_ok(prad_training_of(arena, dataset, &workspace, &training));
    assert_succeeds(prad_pipeline_fit(arena, &(prad_fit_context){.runtime = &runtime},
                                      &design.pipeline, &training, &pipeline, &error),
                    error);
    const size_t count = dataset->rows * dataset->features;
    double *values = prad_arena_zeroed(arena, count, sizeof *values);
    const char **sites = prad_arena_zeroed(arena, dataset->rows, sizeof *sites);
    assert_ok(prad_arena_status(arena));
    memcpy(values, dataset->values, count * sizeof *values);
    for (size_t row = 0; row < dataset->rows; row++) {
        sites[row] = prad_training_site_name(&training, row);
    }
    prad_pipeline_apply(&pipeline,
                        &(prad_batch){.rows = dataset->rows, .values = values, .sites = sites});
    for (size_t index = 0; index < count; index++) {
        assert_true(isnan(dataset->values[index])
                        ? isnan(values[index]) && isnan(training.stored[index])
                        : isfinite(values[index]) && values[index] == training.stored[index]);
    }
    return values;
}

/* neuroCombat stops at a relative change of 1e-4; the features' spreads are from 1 to 50. */
static void assert_like_neurocombat(prad_arena *arena, const double *values, size_t rows) {
    const prad_value *list = prad_value_find(combat_record(arena), "adjusted");
    const double *expected = numbers_of(arena, list);
    for (size_t index = 0; index < list->count; index++) {
        assert_near(values[index / 50 * rows + index % 50], expected[index], 1e-3);
    }
}

TEST(combat_is_neurocombats_and_ignores_the_label) {
    PRAD_SCRATCH(arena);
    const cohort made = three_sites(&arena);
    const double *values = transformed(&arena, "combat", &made.dataset);
    assert_like_neurocombat(&arena, values, 50);
    for (size_t row = 0; row < 50; row++) {
        made.positive[row] = made.site[row] == 1;
    }
    assert_memory_equal(values, transformed(&arena, "combat", &made.dataset),
                        sizeof *values * 50 * 12);
}

TEST(what_combat_cannot_use_is_left_alone_and_changes_nothing_else) {
    PRAD_SCRATCH(arena);
    const size_t rows = 51;
    const cohort recorded = three_sites(&arena);
    cohort made = blank_cohort(&arena, rows, 16);
    const bool is_covariate[16] = {[12] = true};
    for (size_t row = 0; row < rows; row++) {
        made.site[row] = row < 50 ? recorded.site[row] : 3;
        for (size_t column = 0; column < 12; column++) {
            made.values[column * rows + row] = row < 50 ? recorded.values[column * 50 + row] : 1e6;
        }
        made.values[12 * rows + row] = (double)(row + 100 * made.site[row]);
        made.values[13 * rows + row] = 0.1;
        made.values[14 * rows + row] = (double)made.site[row];
        made.values[15 * rows + row] = NAN;
    }
    made.dataset.sites = 4;
    made.dataset.is_covariate = is_covariate;
    name_sites(&made.dataset);
    const double *values = transformed(&arena, "combat", &made.dataset);
    assert_like_neurocombat(&arena, values, rows);
    for (size_t index = 0; index < 15 * rows; index++) {
        assert_true((index < 12 * rows && index % rows < 50) ||
                    values[index] == made.values[index]);
    }
}

TEST(combat_survives_gaps_one_column_and_huge_values) {
    PRAD_SCRATCH(arena);
    cohort made = three_sites(&arena);
    for (size_t row = 0; row < 50; row++) {
        made.values[row] = row % 7 == 0 ? NAN : made.values[row];
        made.values[50 + row] = made.site[row] == 1 ? NAN : made.values[50 + row];
        made.values[100 + row] = made.site[row] == 2 ? 5 : made.values[100 + row];
        made.values[150 + row] = row % 2 ? DBL_MAX : -DBL_MAX;
    }
    transformed(&arena, "combat", &made.dataset);
    made.dataset.features = 1;
    const double *values = transformed(&arena, "combat", &made.dataset);
    double sums[3] = {0};
    double counts[3] = {0};
    for (size_t row = 0; row < 50; row++) {
        sums[made.site[row]] += row % 7 == 0 ? 0 : values[row];
        counts[made.site[row]] += row % 7 != 0;
    }
    assert_near(sums[0] / counts[0], sums[1] / counts[1], 1e-9);
    assert_near(sums[0] / counts[0], sums[2] / counts[2], 1e-9);
}

TEST(combat_stands_by_with_one_site) {
    PRAD_SCRATCH(arena);
    const cohort made = three_sites(&arena);
    memset(made.site, 0, 50 * sizeof *made.site);
    assert_memory_equal(made.values, transformed(&arena, "combat", &made.dataset),
                        sizeof(double) * 50 * 12);
}

TEST(combat_is_cut_down_with_the_pipeline) {
    PRAD_SCRATCH(arena);
    cohort made = three_sites(&arena);
    for (size_t row = 0; row < 50; row++) {
        made.values[350 + row] += 500 * made.positive[row];
    }
    const prad_design design = design_of(
        &arena,
        "['combat', {'rank': {'count': 1}}, {'logistic': {'penalty': 'ridge', 'ridge': 1}}]", "{}");
    const prad_predictor *predictor = train(&arena, &design, &made.dataset);
    assert_int_equal(feature_of_input(predictor, 0), 7);
    assert_false(prad_predictor_knows_site(predictor, "west"));
    const double *scores = predict(&arena, predictor, &made.dataset);
    const double *adjusted = transformed(&arena, "combat", &made.dataset) + 350;
    for (size_t row = 1; row < 50; row++) {
        assert_near(scores[row] - scores[0],
                    prad_predictor_weights(predictor)[0] * (adjusted[row] - adjusted[0]), 1e-9);
    }
}

static double correlation(const double *first, const double *second, size_t count) {
    double sums[5] = {0};
    for (size_t row = 0; row < count; row++) {
        const double terms[] = {first[row], second[row], first[row] * first[row],
                                second[row] * second[row], first[row] * second[row]};
        for (size_t term = 0; term < 5; term++) {
            sums[term] += terms[term] / (double)count;
        }
    }
    return (sums[4] - sums[0] * sums[1]) /
           sqrt((sums[2] - sums[0] * sums[0]) * (sums[3] - sums[1] * sums[1]));
}

TEST(unskew_recovers_the_normal_value_behind_skewed_ones_and_keeps_the_order) {
    PRAD_SCRATCH(arena);
    const size_t rows = 1001;
    const cohort made = blank_cohort(&arena, rows, 8);
    prad_random random = prad_random_stream(1, "test", 0);
    for (size_t row = 0; row < rows; row++) {
        const double normal = prad_random_normal(&random);
        const double columns[] = {normal,
                                  1e200 * exp(1.2 * normal),
                                  7 - exp(-1.2 * normal),
                                  row == 0 ? 1e300 : normal,
                                  normal > 2,
                                  3,
                                  NAN,
                                  normal > 0 ? DBL_MAX : -DBL_MAX};
        for (size_t column = 0; column < 8; column++) {
            made.values[column * rows + row] = columns[column];
        }
    }
    const double *values = transformed(&arena, "unskew", &made.dataset);
    for (size_t column = 0; column < 4; column++) {
        assert_between(correlation(made.values, values + column * rows, rows), 0.97, 1);
    }
    for (size_t index = 1; index < 8 * rows; index++) {
        assert_true(index % rows == 0 || (made.values[index] > made.values[index - 1]) ==
                                             (values[index] > values[index - 1]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(combat_is_neurocombats_and_ignores_the_label),
        cmocka_unit_test(what_combat_cannot_use_is_left_alone_and_changes_nothing_else),
        cmocka_unit_test(combat_survives_gaps_one_column_and_huge_values),
        cmocka_unit_test(combat_stands_by_with_one_site),
        cmocka_unit_test(combat_is_cut_down_with_the_pipeline),
        cmocka_unit_test(unskew_recovers_the_normal_value_behind_skewed_ones_and_keeps_the_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
