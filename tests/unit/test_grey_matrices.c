/* The region's grey-level matrices against PyRadiomics, mahotas, SciPy and NumPy. */
#include "support/check.h"

#include "support/recorded_scenes.h"

TEST(every_setting_agrees_with_the_peers_in_the_same_bits_on_any_processor) {
    assert_recorded_cases("grey_matrices");
}

/* Every voxel of a row of values. */
static prad_scene row_scene(prad_arena *arena, double *values, size_t count) {
    prad_scene scene = {.patch = {.grid = {.size = {(int)count, 1, 1}}, .values = values}};
    scene.patch.box = prad_grid_box(&scene.patch.grid);
    assert_ok(prad_region_of_box(arena, &scene.patch.grid, &scene.patch.box, &scene.region));
    return scene;
}

static prad_status matrix_bank(prad_arena *arena, const char *settings, const prad_bank **bank,
                               prad_error *error) {
    const char *yaml = prad_arena_format(arena, "families: [{grey_matrices: {%s}}]", settings);
    assert_ok(prad_arena_status(arena));
    return written_bank(arena, yaml, bank, error);
}

static extracted of_row(prad_arena *arena, const char *settings, double *values, size_t count) {
    const prad_bank *bank = NULL;
    prad_error error = {0};
    assert_succeeds(matrix_bank(arena, settings, &bank, &error), error);
    const prad_scene scene = row_scene(arena, values, count);
    return extract_scene(arena, &(prad_runtime){.isa = prad_cpu_best_isa()}, bank, &scene, NULL);
}

/* A ramp with each level twice is a lazy walk on a path, whose eigenvalues crowd together at 1. */
TEST(the_maximal_correlation_of_a_long_ramp_has_its_closed_form) {
    PRAD_SCRATCH(arena);
    enum {
        LEVELS = 1000
    };
    static double ramp[2 * LEVELS];
    size_t count = 0;
    for (int level = 1; level <= LEVELS; level++) {
        ramp[count++] = level;
        ramp[count++] = level;
    }
    /* The ends have 3 entries in place of 4, so the eigenvector sin(w (middle - i)) must meet
     * 3 lambda x(1) = 2 x(1) + x(2), with lambda = (1 + cos w) / 2. Bisection finds w. */
    double low = 0.5 * M_PI / LEVELS;
    double high = 1.5 * M_PI / LEVELS;
    for (int step = 0; step < 60; step++) {
        const double w = (low + high) / 2;
        const double end = sin(w * (LEVELS - 1) / 2);
        const double excess = (3 * (1 + cos(w)) / 2 - 2) * end - sin(w * (LEVELS - 3) / 2);
        *(excess > 0 ? &low : &high) = w;
    }
    const extracted ours = of_row(&arena, "bins: 0, features: cm_mcc", ramp, count);
    assert_near(ours.values[0], (1 + cos(low)) / 2, 1e-11);
}

TEST(a_flat_region_has_every_value_and_one_voxel_has_no_pairs) {
    PRAD_SCRATCH(arena);
    double flat[] = {-3, -3, -3, -3};
    const char *const binnings[] = {"bins: 32", "bin_width: 25"};
    for (size_t index = 0; index < PRAD_COUNT_OF(binnings); index++) {
        const extracted ours = of_row(&arena, binnings[index], flat, PRAD_COUNT_OF(flat));
        assert_int_equal(ours.count, 95);
        for (size_t feature = 0; feature < ours.count; feature++) {
            assert_null(ours.reasons[feature]);
        }
    }
    const extracted ours = of_row(&arena, "features: [cm_corr, cm_mcc, cm_joint_avg]", flat, 4);
    assert_memory_equal(ours.values, ((double[]){1, 1, 1}), 3 * sizeof(double));
    const extracted alone = of_row(&arena, "features: [cm_corr, szm_z_perc]", flat, 1);
    assert_string_equal(alone.reasons[0], "no voxel of the region has a neighbour in it");
    assert_near(alone.values[1], 1, 0);
}

TEST(a_value_does_not_depend_on_what_else_is_wanted) {
    PRAD_SCRATCH(arena);
    const prad_value *scene =
        prad_value_find(read_oracle(&arena, "grey_matrices"), "scenes")->items[0];
    const prad_patch image = recorded_image(&arena, scene);
    const prad_value *mask = prad_value_find(prad_value_find(scene, "cases")->items[0], "mask");
    const prad_region region = marked_region(&arena, &image, mask->text);
    const prad_bank *bank = NULL;
    prad_error error = {0};
    assert_succeeds(
        matrix_bank(&arena, "dimensions: [2D, 2_5D, 3D], directions: [avg, comb]", &bank, &error),
        error);
    const prad_runtime runtime = {.isa = prad_cpu_best_isa()};
    const extracted all = extract(&arena, &runtime, bank, &image, &region, NULL);
    assert_int_equal(all.count, 408);
    for (size_t feature = 0; feature < all.count; feature += 7) {
        bool wanted[408] = {0};
        wanted[feature] = true;
        const extracted one = extract(&arena, &runtime, bank, &image, &region, wanted);
        assert_near(one.values[feature], all.values[feature], 0);
    }
}

TEST(values_that_do_not_suit_the_bins_are_refused) {
    PRAD_SCRATCH(arena);
    static const char *const cases[][2] = {
        {"bins: 0", "are not grey levels"},
        {"bin_width: 25, bin_start: -100", "in one grey level. Set bin_width to about 0.2"},
        {"bin_width: 1, bin_start: 2", "Lower bin_start"},
        {"bin_width: 1e-320", "the limit is 16384"},
        {"bin_width: 1e-6, convention: pyradiomics", "gives 8000001 grey levels"},
    };
    const prad_scene scene = row_scene(&arena, (double[]){1.5, 4, 9.5}, 3);
    for (size_t index = 0; index < PRAD_COUNT_OF(cases); index++) {
        const prad_bank *bank = NULL;
        prad_error error = {0};
        double values[100];
        const char *reasons[100];
        assert_succeeds(matrix_bank(&arena, cases[index][0], &bank, &error), error);
        assert_refused(
            prad_bank_extract(&(prad_runtime){0}, bank, &scene, NULL, values, reasons, &error),
            error, cases[index][1]);
    }
}

TEST(settings_that_would_be_ignored_are_refused) {
    PRAD_SCRATCH(arena);
    static const char *const cases[][2] = {
        {"features: cm_contrst", "Did you mean 'cm_contrast'"},
        {"features: dzm, convention: pyradiomics", "'dzm' is no matrix"},
        {"dimensions: 4D", "Choose from 2D, 2_5D, 3D"},
        {"features: szm, directions: [avg, mean]", "Choose from avg, comb"},
        {"weighting: euclidean", "Set directions to comb"},
        {"bin_start: 0", "applies to a bin_width"},
        {"bin_width: 1, bin_start: [0, 1]", "Give one"},
        {"bins: 1", "2 or more"},
        {"convention: pyradiomics, dimensions: [2D, 3D]", "one item each"},
        {"features: [cm, cm_corr]", "would appear twice"},
        {"suffix: a-b", "letters, digits and _"},
    };
    for (size_t index = 0; index < PRAD_COUNT_OF(cases); index++) {
        const prad_bank *bank = NULL;
        prad_error error = {0};
        assert_refused(matrix_bank(&arena, cases[index][0], &bank, &error), error, cases[index][1]);
    }
}

TEST(a_column_is_recognised_by_its_matrix) {
    assert_string_equal(prad_feature_kind_of("T2W-rlm_sre_2D_avg").family, "Run length");
    assert_string_equal(prad_feature_kind_of("glcm_MCC").family, "Co-occurrence");
    assert_string_equal(prad_feature_kind_of("cm_from_apex").family, "other");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_agrees_with_the_peers_in_the_same_bits_on_any_processor),
        cmocka_unit_test(the_maximal_correlation_of_a_long_ramp_has_its_closed_form),
        cmocka_unit_test(a_flat_region_has_every_value_and_one_voxel_has_no_pairs),
        cmocka_unit_test(a_value_does_not_depend_on_what_else_is_wanted),
        cmocka_unit_test(values_that_do_not_suit_the_bins_are_refused),
        cmocka_unit_test(settings_that_would_be_ignored_are_refused),
        cmocka_unit_test(a_column_is_recognised_by_its_matrix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
