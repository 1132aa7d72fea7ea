/* What holds for any bank: its names, its refusals, and what its values must not depend on. */
#include "support/check.h"

#include "base/random.h"
#include "codec/json.h"
#include "support/banks.h"

#define ALL "\"glcm, region_glcm, lbp, hog, gabor, haar, hu, zernike, sobel, first_order\""

static const prad_runtime plain = {.threads = 1};
static const prad_texture_scale narrow = {{7, (int[]){3, 5, 7, 9, 11, 13, 15}}, -2, 4};
static const prad_texture_scale wide = {{9, (int[]){3, 7, 11, 15, 19, 23, 27, 31, 35}}, -2, 4};
static const prad_texture_scale few = {{2, (int[]){3, 9}}, -2, 4};

static prad_status parse_bank(prad_arena *arena, const char *families,
                              const prad_texture_scale *scale, const prad_bank **bank,
                              prad_error *error) {
    const char *text = prad_arena_format(arena, "{\"families\": %s}", families);
    prad_value *holder = NULL;
    assert_succeeds(prad_json_parse(arena, text, strlen(text), &holder, error), *error);
    return bank_of(arena, holder, scale, bank, error);
}

static const prad_bank *whole_bank(prad_arena *arena, const prad_texture_scale *scale) {
    const prad_bank *bank = NULL;
    prad_error error = {0};
    assert_succeeds(parse_bank(arena, ALL, scale, &bank, &error), error);
    return bank;
}

static prad_patch noise(prad_arena *arena, int width, int height) {
    prad_patch image = {.grid.size = {width, height, 3}};
    image.box = prad_grid_box(&image.grid);
    image.values = prad_arena_zeroed(arena, prad_box_count(&image.box), sizeof *image.values);
    assert_ok(prad_arena_status(arena));
    prad_random random = prad_random_stream(1, "bank", 0);
    for (size_t index = 0; index < prad_box_count(&image.box); index++) {
        image.values[index] = 1 + prad_random_normal(&random);
    }
    return image;
}

/* A disc in the second slice and, unless it is one voxel, a smaller one in the third. */
static prad_region discs(prad_arena *arena, const prad_patch *image, int x, int y, double radius) {
    uint8_t *flags = prad_arena_zeroed(arena, prad_box_count(&image->box), 1);
    assert_ok(prad_arena_status(arena));
    for (int z = 1; z < 3; z++) {
        for (int row = 0; row < image->box.size[1]; row++) {
            for (int column = 0; column < image->box.size[0]; column++) {
                flags[prad_box_offset(&image->box, column, row, z)] =
                    hypot(column - x, row - y) <= radius + 1 - z;
            }
        }
    }
    prad_region region;
    assert_ok(prad_region_from_flags(arena, &image->grid, &image->box, flags, &region));
    return region;
}

static void assert_same(extracted first, extracted second) {
    assert_memory_equal(first.values, second.values, first.count * sizeof *first.values);
}

/* The fingerprints are of the header of the table of Toivonen et al., PLoS ONE 2019. */
TEST(names_and_their_order_are_those_of_the_published_table) {
    PRAD_SCRATCH(arena);
    const prad_texts *names = prad_bank_names(whole_bank(&arena, &narrow));
    assert_int_equal(names->count, 1281);
    assert_string_equal(fingerprint(&arena, names), "1d8db118");
    names = prad_bank_names(whole_bank(&arena, &wide));
    assert_int_equal(names->count, 1631);
    assert_string_equal(fingerprint(&arena, names), "d2d530e8");
}

TEST(missing_voxels_plant_no_edge_in_flat_tissue) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena, &few);
    const prad_patch image = noise(&arena, 60, 60);
    const prad_region region = discs(&arena, &image, 30, 30, 0);
    for (size_t index = 0; index < prad_box_count(&image.box); index++) {
        image.values[index] = 0.7;
    }
    const extracted whole = extract(&arena, &plain, bank, &image, &region, NULL);
    for (size_t index = 0; index < prad_box_count(&image.box); index++) {
        image.values[index] = index % 2 == 0 ? NAN : -INFINITY;
    }
    image.values[prad_box_offset(&image.box, 30, 30, 1)] = 0.7;
    assert_same(whole, extract(&arena, &plain, bank, &image, &region, NULL));
}

TEST(filling_does_not_depend_on_the_extent_of_the_patch) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena, &few);
    const prad_patch image = noise(&arena, 80, 80);
    const prad_region region = discs(&arena, &image, 40, 40, 3);
    const prad_box reach = prad_bank_reach(bank, &image.grid, &region.box);
    assert_true(reach.size[0] < 70);
    /* Only the region, and what lies beyond the reach, stays finite. */
    for (int pixel = 0; pixel < 80 * 80 * 3; pixel++) {
        const int at[3] = {pixel % 80, pixel / 80 % 80, pixel / (80 * 80)};
        if (prad_box_contains(&reach, at[0], at[1], at[2]) && hypot(at[0] - 40, at[1] - 40) > 3) {
            image.values[pixel] = NAN;
        }
    }
    const prad_volume volume = {
        .grid = image.grid, .frames = 1, .type = PRAD_FLOAT64, .voxels = image.values, .slope = 1};
    prad_patch tight;
    assert_ok(prad_volume_patch(&arena, &volume, 0, &reach, &tight));
    assert_same(extract(&arena, &plain, bank, &image, &region, NULL),
                extract(&arena, &plain, bank, &tight, &region, NULL));
}

TEST(columns_are_recognised_with_any_prefix) {
    PRAD_SCRATCH(arena);
    const prad_texts *names = prad_bank_names(whole_bank(&arena, &narrow));
    size_t first_order = 0;
    for (size_t index = 0; index < names->count; index++) {
        const prad_feature_kind kind = prad_feature_kind_of(names->items[index]);
        const char *column = prad_arena_format(&arena, "high-b(2)-%s", names->items[index]);
        assert_string_not_equal(kind.family, "other");
        assert_string_equal(prad_feature_kind_of(column).family, kind.family);
        first_order += kind.is_first_order;
    }
    assert_int_equal(first_order, 18);
    assert_string_equal(prad_feature_kind_of("ADCm-11-gabor(1,0.3,mean)").family, "Gabor");
    assert_string_equal(prad_feature_kind_of("K-mbb-glcm(ASM,1,mean)").family, "Region GLCM");
    assert_string_equal(prad_feature_kind_of("original_glcm_Id").family, "Co-occurrence");
    const char *const strangers[] = {
        "", "-", "age", "3-hogs", "x3-hog", "3-hu(", "original_glcm_Odd"};
    for (size_t index = 0; index < PRAD_COUNT_OF(strangers); index++) {
        assert_string_equal(prad_feature_kind_of(strangers[index]).family, "other");
    }
}

TEST(unusable_settings_are_refused) {
    const struct {
        const char *families;
        prad_texture_scale scale;
        const char *words;
    } cases[] = {
        {"\"hog, hu, hog\"", few, "'3-hog' would appear twice"},
        {"[{\"gabor\": {\"sigmas\": [2, 2.0]}}]", few, "would appear twice"},
        {"[{\"glcm\": {\"levels\": 257}}]", few, "from 2 to 256"},
        {ALL, {{1, (int[]){4}}, 0, 1}, "a window of 4 pixels"},
        {ALL, {{1, (int[]){103}}, 0, 1}, "a window of 103 pixels"},
        {ALL, {{2, (int[]){5, 3}}, 0, 1}, "rising order"},
        {ALL, {few.windows, 1, 1}, "cannot span 1 to 1"},
        {ALL, {few.windows, 0, NAN}, "cannot span"},
    };
    for (size_t index = 0; index < PRAD_COUNT_OF(cases); index++) {
        PRAD_SCRATCH(arena);
        const prad_bank *bank = NULL;
        prad_error error = {0};
        assert_refused(
            parse_bank(&arena, cases[index].families, &cases[index].scale, &bank, &error), error,
            cases[index].words);
    }
}

TEST(too_many_features_are_refused) {
    PRAD_SCRATCH(arena);
    prad_text list = {.arena = &arena};
    for (int step = 0; step < 1000; step++) {
        prad_text_add_format(&list, "1.%03d,", step);
    }
    const char *families =
        prad_arena_format(&arena, "[{\"gabor\": {\"sigmas\": \"%s\"}}]", prad_text_get(&list));
    const prad_bank *bank = NULL;
    prad_error error = {0};
    assert_refused(parse_bank(&arena, families, &wide, &bank, &error), error, "at most 100000");
}

TEST(values_do_not_depend_on_the_patch_the_threads_or_the_instructions) {
    PRAD_SCRATCH(arena);
    const prad_texture_scale widest = {{2, (int[]){33, PRAD_WINDOW_LIMIT}}, -2, 4};
    const prad_bank *banks[] = {whole_bank(&arena, &wide), whole_bank(&arena, &widest)};
    const prad_patch image = noise(&arena, 131, 117);
    const prad_region regions[] = {discs(&arena, &image, 64, 57, 9),
                                   discs(&arena, &image, 52, 64, 1.5)};
    for (size_t index = 0; index < PRAD_COUNT_OF(banks); index++) {
        const prad_region *region = &regions[index];
        const extracted expected = extract(&arena, &plain, banks[index], &image, region, NULL);
        const prad_patch patch = least_patch(&arena, banks[index], &image, &region->box);
        for (prad_isa isa = PRAD_ISA_BASELINE; isa <= prad_cpu_best_isa(); isa++) {
            const prad_runtime runtime = {.threads = 3, .isa = isa};
            assert_same(extract(&arena, &runtime, banks[index], &patch, region, NULL), expected);
        }
    }
}

TEST(a_feature_alone_has_the_value_that_it_has_among_all) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena, &few);
    const prad_patch image = noise(&arena, 60, 50);
    const prad_region region = discs(&arena, &image, 40, 6, 7);
    const prad_runtime runtime = {.isa = prad_cpu_best_isa()};
    const extracted all = extract(&arena, &runtime, bank, &image, &region, NULL);
    for (size_t index = 0; index < all.count; index++) {
        PRAD_SCRATCH(scratch);
        bool *wanted = prad_arena_zeroed(&scratch, all.count, sizeof *wanted);
        assert_ok(prad_arena_status(&scratch));
        wanted[index] = true;
        const extracted one = extract(&scratch, &runtime, bank, &image, &region, wanted);
        assert_near(one.values[index], all.values[index], 0);
    }
}

TEST(a_map_holds_the_features_of_single_voxels) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena, &few);
    const prad_patch image = noise(&arena, 40, 30);
    const prad_box box = {{0, 17, 1}, {11, 10, 2}};
    const int places[][2] = {{0, 20}, {3, 20}, {4, 25}, {10, 17}, {10, 26}, {7, 21}};
    image.values[prad_box_offset(&image.box, 7, 21, 1)] = NAN;
    extracted voxels[PRAD_COUNT_OF(places)];
    for (size_t place = 0; place < PRAD_COUNT_OF(places); place++) {
        const prad_region region = discs(&arena, &image, places[place][0], places[place][1], 0);
        voxels[place] = extract(&arena, &plain, bank, &image, &region, NULL);
    }
    const prad_patch patch = least_patch(&arena, bank, &image, &box);
    const prad_runtime runtime = {.threads = 2, .isa = prad_cpu_best_isa()};
    prad_scene scene = {.patch = patch};
    assert_ok(prad_region_of_box(&arena, &image.grid, &box, &scene.region));
    double **all = maps_of(&arena, &runtime, bank, &scene, &scene.region);
    size_t maps = 0;
    for (size_t feature = 0; feature < voxels->count; feature++) {
        if (!prad_bank_has_map(bank, feature)) {
            prad_error error = {0};
            assert_refused(prad_bank_maps(&runtime, bank, &scene, &scene.region,
                                          &(prad_map_column){.feature = feature}, 1, &error),
                           error, "has no map");
            continue;
        }
        maps++;
        for (size_t place = 0; place < PRAD_COUNT_OF(places); place++) {
            const double value =
                all[feature][prad_box_offset(&box, places[place][0], places[place][1], 1)];
            const double expected = voxels[place].values[feature];
            assert_true(isnan(expected) ? isnan(value) : value == expected);
        }
    }
    assert_int_equal(maps, voxels->count - 48 - 18);
}

TEST(undefined_features_say_why) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena, &few);
    const prad_patch image = noise(&arena, 20, 8);
    const size_t small = position_of(bank, "3-hog");
    prad_region region = discs(&arena, &image, 9, 4, 0);
    extracted result = extract(&arena, &plain, bank, &image, &region, NULL);
    assert_null(result.reasons[small]);
    assert_non_null(strstr(result.reasons[position_of(bank, "9-hog")], "fits in the image"));

    image.values[prad_box_offset(&image.box, 9, 4, 1)] = NAN;
    result = extract(&arena, &plain, bank, &image, &region, NULL);
    assert_non_null(strstr(result.reasons[small], "finite"));

    region = discs(&arena, &image, 9, 4, -1);
    const prad_patch nothing = least_patch(&arena, bank, &image, &region.box);
    result = extract(&arena, &plain, bank, &nothing, &region, NULL);
    for (size_t index = 0; index < result.count; index++) {
        assert_string_equal(result.reasons[index], "the region is empty");
    }
}

TEST(a_patch_that_is_too_small_is_refused) {
    PRAD_SCRATCH(arena);
    const prad_patch image = noise(&arena, 90, 90);
    const prad_region region = discs(&arena, &image, 45, 45, 2);
    const prad_patch patch = least_patch(&arena, whole_bank(&arena, &few), &image, &region.box);
    double values[1631];
    const char *reasons[1631];
    prad_error error = {0};
    assert_refused(prad_bank_extract(&plain, whole_bank(&arena, &wide),
                                     &(prad_scene){.patch = patch, .region = region}, NULL, values,
                                     reasons, &error),
                   error, "prad_bank_reach");
}

TEST(huge_values_give_a_true_value_or_a_reason) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena, &few);
    const size_t mean = position_of(bank, "9-gabor(1,0.1,mean)");
    const double scales[] = {1, 0x1p997, 0x1p1021};
    extracted results[PRAD_COUNT_OF(scales)];
    for (size_t index = 0; index < PRAD_COUNT_OF(scales); index++) {
        const prad_patch image = noise(&arena, 30, 30);
        const prad_region region = discs(&arena, &image, 15, 15, 8);
        for (size_t voxel = 0; voxel < prad_box_count(&image.box); voxel++) {
            image.values[voxel] *= scales[index];
        }
        const prad_runtime best = {.isa = prad_cpu_best_isa()};
        results[index] = extract(&arena, &plain, bank, &image, &region, NULL);
        assert_same(extract(&arena, &best, bank, &image, &region, NULL), results[index]);
    }
    const size_t shape = position_of(bank, "9-zernike(7)");
    assert_near(results[1].values[mean], results[0].values[mean] * scales[1], 0);
    assert_near(results[1].values[shape], results[0].values[shape], 0);
    assert_non_null(strstr(results[1].reasons[mean + 1], "too large"));
    assert_non_null(strstr(results[2].reasons[shape], "too large"));
    assert_non_null(strstr(results[2].reasons[position_of(bank, "9-hu(0)")], "too large"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_their_order_are_those_of_the_published_table),
        cmocka_unit_test(missing_voxels_plant_no_edge_in_flat_tissue),
        cmocka_unit_test(filling_does_not_depend_on_the_extent_of_the_patch),
        cmocka_unit_test(columns_are_recognised_with_any_prefix),
        cmocka_unit_test(unusable_settings_are_refused),
        cmocka_unit_test(too_many_features_are_refused),
        cmocka_unit_test(values_do_not_depend_on_the_patch_the_threads_or_the_instructions),
        cmocka_unit_test(a_feature_alone_has_the_value_that_it_has_among_all),
        cmocka_unit_test(a_map_holds_the_features_of_single_voxels),
        cmocka_unit_test(undefined_features_say_why),
        cmocka_unit_test(a_patch_that_is_too_small_is_refused),
        cmocka_unit_test(huge_values_give_a_true_value_or_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
