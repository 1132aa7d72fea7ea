#include "support/check.h"

#include "learn/repeats.h"

static prad_measurements measurements_of(prad_arena *arena, const double *values, size_t repeats,
                                         size_t subjects, double scale) {
    prad_measurements measurements;
    assert_ok(prad_measurements_new(arena, repeats, subjects, &measurements));
    for (size_t cell = 0; cell < repeats * subjects; cell++) {
        prad_matrix_line(&measurements.repeats, cell / subjects)[cell % subjects] =
            scale * values[cell];
    }
    return measurements;
}

static prad_anova anova_of_pairs(const double *values, size_t subjects) {
    PRAD_SCRATCH(arena);
    const prad_measurements measurements = measurements_of(&arena, values, 2, subjects, 1);
    return prad_anova_of(prad_cpu_best_isa(), &measurements);
}

static prad_anova recorded_anova(const prad_value *record, prad_isa isa, double scale) {
    PRAD_SCRATCH(arena);
    const prad_value *values = prad_value_find(record, "values");
    const size_t repeats = (size_t)prad_value_find(record, "repeats")->number;
    const prad_measurements measurements = measurements_of(&arena, numbers_of(&arena, values),
                                                           repeats, values->count / repeats, scale);
    return prad_anova_of(isa, &measurements);
}

TEST(every_form_and_interval_agrees_with_pingouin_at_any_scale) {
    PRAD_SCRATCH(arena);
    const prad_value *cases = prad_value_find(read_oracle(&arena, "repeatability"), "icc");
    const double scales[] = {1, 1e300, -1e-300};
    prad_icc_quantiles quantiles = {0};
    for (size_t index = 0; index < cases->count * PRAD_COUNT_OF(scales); index++) {
        const prad_value *record = cases->items[index % cases->count];
        const prad_anova anova =
            recorded_anova(record, prad_cpu_best_isa(), scales[index / cases->count]);
        const double *icc = numbers_of(&arena, prad_value_find(record, "icc"));
        const double *limits = numbers_of(&arena, prad_value_find(record, "limits"));
        for (size_t form = 0; form < PRAD_ICC_FORMS; form++) {
            const prad_icc_limits found =
                prad_icc_interval(&anova, (prad_icc_form)form, &quantiles);
            assert_near(prad_icc(&anova, (prad_icc_form)form), icc[form], 1e-10);
            assert_near(found.low, limits[2 * form], 1e-8);
            assert_near(found.high, limits[2 * form + 1], 1e-8);
        }
    }
}

TEST(every_instruction_set_gives_the_same_bits) {
    PRAD_SCRATCH(arena);
    const prad_value *cases = prad_value_find(read_oracle(&arena, "repeatability"), "icc");
    for (size_t index = 0; index < cases->count; index++) {
        const prad_anova plain = recorded_anova(cases->items[index], PRAD_ISA_BASELINE, 1);
        for (prad_isa isa = PRAD_ISA_BASELINE; isa <= prad_cpu_best_isa(); isa++) {
            const prad_anova anova = recorded_anova(cases->items[index], isa, 1);
            assert_near(prad_icc(&anova, PRAD_ICC_AGREEMENT), prad_icc(&plain, PRAD_ICC_AGREEMENT),
                        0);
        }
    }
}

TEST(a_feature_that_does_not_vary_between_lesions_has_no_icc) {
    const double cases[][6] = {{0.1, 0.1, 0.1, 0.1, 0.1, 0.1},
                               {0, 0, 0, 0, 0, 0},
                               {0.3, 0.1 + 0.2, 0.3, 0.3, 0.1 + 0.2, 0.3},
                               {1, 1, 1, 2, 2, 2},
                               {1, NAN, 3, 1, 2, NAN}};
    for (size_t index = 0; index < PRAD_COUNT_OF(cases); index++) {
        const prad_anova anova = anova_of_pairs(cases[index], 3);
        assert_non_null(anova.problem);
        assert_true(isnan(prad_icc(&anova, PRAD_ICC_CONSISTENCY)));
    }
}

TEST(equal_scans_give_one_and_mirrored_scans_minus_one) {
    prad_icc_quantiles quantiles = {0};
    const prad_anova equal = anova_of_pairs((double[]){1, 5, 2, 1, 5, 2}, 3);
    const prad_anova mirrored = anova_of_pairs((double[]){1, 2, 3, 3, 2, 1}, 3);
    for (prad_icc_form form = PRAD_ICC_CONSISTENCY; form < PRAD_ICC_FORMS; form++) {
        assert_near(prad_icc(&equal, form), 1, 0);
        assert_near(prad_icc_interval(&equal, form, &quantiles).low, 1, 0);
    }
    assert_near(prad_icc(&mirrored, PRAD_ICC_CONSISTENCY), -1, 0);
}

TEST(the_variation_within_subjects_follows_its_formula) {
    PRAD_SCRATCH(arena);
    const double values[] = {9, 18, NAN, 11, 22, 4};
    const prad_measurements positive = measurements_of(&arena, values, 2, 3, 1);
    const prad_measurements negative = measurements_of(&arena, values, 2, 3, -1);
    const prad_measurements mixed = measurements_of(&arena, (double[]){1, -2, 2, -3}, 2, 2, 1);
    assert_near(prad_within_subject_variation(&positive), sqrt(0.02), 1e-15);
    assert_near(prad_within_subject_variation(&negative), sqrt(0.02), 1e-15);
    assert_true(isnan(prad_within_subject_variation(&mixed)));
    const prad_anova anova = anova_of_pairs(values, 3);
    assert_near(prad_within_subject_deviation(&anova), sqrt((2.0 + 8) / 2), 1e-14);
}

TEST(lesions_are_paired_on_the_scans_that_most_have) {
    PRAD_SCRATCH(arena);
    const size_t lesion[] = {0, 0, 1, 1, 2, 3, 3, 3, 4, 4, 5, 5};
    const size_t scan[] = {0, 1, 1, 0, 1, 0, 1, 2, 0, 2, 0, 1};
    const prad_dataset dataset = {.rows = 12, .lesion = lesion, .scans = 3, .scan = scan};
    prad_repeats repeats;
    assert_ok(prad_repeats_find(&arena, &dataset, NULL, dataset.rows, &repeats));
    const size_t expected[] = {0, 1, 3, 2, 5, 6, 10, 11};
    assert_int_equal(repeats.lesions, 4);
    assert_int_equal(repeats.count, 2);
    assert_memory_equal(repeats.row, expected, sizeof expected);
    assert_int_equal(repeats.fate[4], PRAD_REPEAT_SINGLE);
    assert_int_equal(repeats.fate[7], PRAD_REPEAT_EXTRA);
    assert_int_equal(repeats.fate[8], PRAD_REPEAT_UNPAIRED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_and_interval_agrees_with_pingouin_at_any_scale),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
        cmocka_unit_test(a_feature_that_does_not_vary_between_lesions_has_no_icc),
        cmocka_unit_test(equal_scans_give_one_and_mirrored_scans_minus_one),
        cmocka_unit_test(the_variation_within_subjects_follows_its_formula),
        cmocka_unit_test(lesions_are_paired_on_the_scans_that_most_have),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
