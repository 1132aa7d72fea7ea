#include "support/banks.h"
#include "support/check.h"

#include "codec/yaml.h"
#include "image/wavelets.h"

static const prad_texture_scale scale = {.grey_high = 1};

static prad_runtime best(void) {
    return (prad_runtime){.threads = 1, .isa = prad_cpu_best_isa()};
}

static prad_patch image_of(prad_arena *arena, const prad_value *oracle) {
    const double *size = numbers_of(arena, prad_value_find(oracle, "size"));
    const double *spacing = numbers_of(arena, prad_value_find(oracle, "spacing"));
    prad_patch image = {.values = numbers_of(arena, prad_value_find(oracle, "image"))};
    for (int axis = 0; axis < 3; axis++) {
        image.grid.size[axis] = image.box.size[axis] = (int)size[axis];
        image.grid.index_to_world.rows[axis][axis] = spacing[axis];
    }
    return image;
}

static const prad_bank *bank_in(prad_arena *arena, const prad_value *holder) {
    const prad_bank *bank = NULL;
    prad_error error = {0};
    assert_succeeds(bank_of(arena, holder, &scale, &bank, &error), error);
    return bank;
}

static prad_scene scene_over(prad_arena *arena, const prad_bank *bank, const prad_patch *image,
                             const prad_box *box) {
    prad_scene scene = {.patch = least_patch(arena, bank, image, box)};
    assert_ok(prad_region_of_box(arena, &image->grid, box, &scene.region));
    return scene;
}

static double **responses_over(prad_arena *arena, prad_runtime runtime, const prad_value *test,
                               const prad_patch *image, const prad_box *box) {
    const prad_bank *bank = bank_in(arena, test);
    prad_scene scene = scene_over(arena, bank, image, box);
    scene.is_single = prad_value_find(test, "is_single")->number != 0;
    return maps_of(arena, &runtime, bank, &scene, &scene.region);
}

static double greatest_of(const double *values, size_t count) {
    double greatest = 0;
    for (size_t index = 0; index < count; index++) {
        greatest = fmax(greatest, fabs(values[index]));
    }
    return greatest;
}

static void check_recorded(prad_arena *arena, const prad_value *test, const prad_patch *image,
                           const prad_value *places) {
    const prad_texts *names = prad_bank_names(bank_in(arena, test));
    const prad_value *recorded = prad_value_find(test, "responses");
    double **ours = responses_over(arena, best(), test, image, &image->box);
    assert_int_equal(names->count, recorded->count);
    for (size_t index = 0; index < names->count; index++) {
        const prad_value *response = recorded->items[index];
        const double *expected = numbers_of(arena, response);
        const double tolerance =
            prad_value_find(test, "tolerance")->number * greatest_of(expected, places->count);
        assert_string_equal(names->items[index],
                            prad_arena_format(arena, "%s_intensity", response->key));
        for (size_t place = 0; place < places->count; place++) {
            const double value = ours[index][(size_t)places->items[place]->number];
            require(fabs(value - expected[place]) <= tolerance, "%s is %.17g, not %.17g",
                    response->key, value, expected[place]);
        }
    }
}

TEST(responses_match_their_oracles) {
    PRAD_SCRATCH(arena);
    const prad_value *oracle = read_oracle(&arena, "responses");
    const prad_value *cases = prad_value_find(oracle, "cases");
    const prad_patch image = image_of(&arena, oracle);
    for (size_t index = 0; index < cases->count; index++) {
        check_recorded(&arena, cases->items[index], &image, prad_value_find(oracle, "places"));
    }
}

static void check_part(prad_arena *arena, const prad_value *test, const prad_patch *image,
                       double **whole, const prad_box *box) {
    const prad_value *recorded = prad_value_find(test, "responses");
    double **part = responses_over(arena, best(), test, image, box);
    for (size_t index = 0; index < recorded->count; index++) {
        const char *name = recorded->items[index]->key;
        const double share = strstr(name, "gabor") != NULL   ? 1e-7
                             : strstr(name, "sigma") != NULL ? 1e-7
                                                             : 0;
        const double tolerance = share * greatest_of(whole[index], prad_box_count(&image->box));
        for (size_t place = 0; place < prad_box_count(box); place++) {
            int voxel[3];
            prad_box_voxel(box, place, voxel);
            const double expected =
                whole[index][prad_box_offset(&image->box, voxel[0], voxel[1], voxel[2])];
            require(fabs(part[index][place] - expected) <= tolerance, "%s is %.17g, not %.17g",
                    name, part[index][place], expected);
        }
    }
}

TEST(a_part_has_the_whole_images_values_on_every_instruction_set) {
    PRAD_SCRATCH(arena);
    const prad_box boxes[] = {
        {{15, 5, 3}, {9, 3, 1}}, {{0, 0, 0}, {1, 1, 1}}, {{31, 4, 4}, {5, 10, 2}}};
    const prad_value *oracle = read_oracle(&arena, "responses");
    const prad_value *cases = prad_value_find(oracle, "cases");
    const prad_patch image = image_of(&arena, oracle);
    for (size_t index = 0; index < cases->count; index++) {
        PRAD_SCRATCH(scratch);
        const prad_value *test = cases->items[index];
        double **whole = responses_over(&scratch, best(), test, &image, &image.box);
        for (size_t box = 0; box < PRAD_COUNT_OF(boxes); box++) {
            check_part(&scratch, test, &image, whole, &boxes[box]);
        }
        for (prad_isa isa = PRAD_ISA_BASELINE; isa < prad_cpu_best_isa(); isa++) {
            double **other = responses_over(&scratch, (prad_runtime){.threads = 3, .isa = isa},
                                            test, &image, &image.box);
            for (size_t map = 0; map < prad_value_find(test, "responses")->count; map++) {
                assert_memory_equal(other[map], whole[map],
                                    prad_box_count(&image.box) * sizeof(double));
            }
        }
    }
}

/* The widest is cut into tiles, and the others are narrower than any kernel. */
TEST(so_it_has_in_images_of_other_sizes) {
    PRAD_SCRATCH(arena);
    const prad_box sizes[] = {{.size = {1, 1, 1}}, {.size = {2, 3, 1}}, {.size = {300, 90, 2}}};
    const prad_box parts[] = {sizes[0], {{1, 1, 0}, {1, 2, 1}}, {{140, 20, 1}, {3, 70, 1}}};
    const prad_value *oracle = read_oracle(&arena, "responses");
    const prad_value *cases = prad_value_find(oracle, "cases");
    const prad_patch recorded = image_of(&arena, oracle);
    for (size_t size = 0; size < PRAD_COUNT_OF(sizes); size++) {
        prad_patch image = {recorded.grid, sizes[size],
                            prad_arena_unset(&arena, prad_box_count(&sizes[size]), sizeof(double))};
        assert_ok(prad_arena_status(&arena));
        memcpy(image.grid.size, image.box.size, sizeof image.grid.size);
        for (size_t voxel = 0; voxel < prad_box_count(&image.box); voxel++) {
            image.values[voxel] = recorded.values[voxel % prad_box_count(&recorded.box)];
        }
        for (size_t index = 0; index < cases->count; index++) {
            PRAD_SCRATCH(scratch);
            const prad_value *test = cases->items[index];
            /* PyRadiomics' Laplacian needs more slices. */
            if (strstr(prad_value_find(test, "responses")->items[0]->key, "sigma") == NULL) {
                check_part(&scratch, test, &image,
                           responses_over(&scratch, best(), test, &image, &image.box),
                           &parts[size]);
            }
        }
    }
}

static const prad_bank *bank_from(prad_arena *arena, const char *families) {
    const char *text = prad_arena_format(arena, "families: [%s]", families);
    prad_value *holder = NULL;
    prad_error error = {0};
    assert_succeeds(prad_yaml_parse(arena, text, strlen(text), &holder, &error), error);
    return bank_in(arena, holder);
}

#define FAMILIES                                                                                   \
    "first_order, edges, {grey_matrices: {bins: 8}}, {window_statistics: {pixels: gland}}, "       \
    "{summary: {of: [intensity], statistics: [mean, relative_median]}}"

TEST(families_see_a_response_as_they_would_see_an_image) {
    PRAD_SCRATCH(arena);
    const prad_runtime runtime = best();
    const prad_patch image = image_of(&arena, read_oracle(&arena, "responses"));
    const prad_bank *bands =
        bank_from(&arena, "filtered: {filters: [pyradiomics_wavelet], of: [intensity]}");
    const prad_bank *plain = bank_from(&arena, FAMILIES);
    const prad_bank *both =
        bank_from(&arena, "filtered: {filters: [pyradiomics_wavelet], of: [" FAMILIES "]}");
    const prad_scene whole = scene_over(&arena, bands, &image, &image.box);
    double **responses = maps_of(&arena, &runtime, bands, &whole, &whole.region);
    prad_scene scene = scene_over(&arena, both, &image, &(prad_box){{12, 3, 2}, {12, 8, 3}});
    scene.gland = scene.region;
    assert_ok(
        prad_region_of_box(&arena, &image.grid, &(prad_box){{14, 4, 2}, {5, 4, 2}}, &scene.region));
    const size_t each = prad_bank_names(plain)->count;
    bool *wanted = prad_arena_zeroed(&arena, 8 * each, sizeof *wanted);
    assert_ok(prad_arena_status(&arena));
    for (size_t band = 0; band < 8; band++) {
        memset(wanted, false, 8 * each);
        memset(wanted + band * each, true, each);
        const extracted ours = extract_scene(&arena, &runtime, both, &scene, wanted);
        prad_scene direct = scene;
        direct.patch = (prad_patch){image.grid, image.box, responses[band]};
        const extracted expected = extract_scene(&arena, &runtime, plain, &direct, NULL);
        assert_memory_equal(ours.values + band * each, expected.values, each * sizeof(double));
    }
}

TEST(missing_voxels_stay_missing_and_do_not_spread) {
    PRAD_SCRATCH(arena);
    const prad_runtime runtime = best();
    const prad_patch image = image_of(&arena, read_oracle(&arena, "responses"));
    const size_t count = prad_box_count(&image.box);
    /* The first two slices, most of the third, and a scatter. */
    for (size_t voxel = 0; voxel < count; voxel++) {
        image.values[voxel] = voxel < 3 * count / 7 - 2 || voxel % 41 == 0 ? NAN : 50;
    }
    const prad_bank *bank = bank_from(
        &arena,
        "filtered: {of: [intensity], filters: [mean, log, laws, gabor, wavelet, simoncelli, "
        "pyradiomics_wavelet, {pyradiomics_log: {sigma_mm: 1}}, gradient, square, lbp]}");
    const prad_scene scene = scene_over(&arena, bank, &image, &image.box);
    double **maps = maps_of(&arena, &runtime, bank, &scene, &scene.region);
    for (size_t map = 0; map < prad_bank_names(bank)->count; map++) {
        for (size_t voxel = 0; voxel < count; voxel++) {
            assert_int_equal(isnan(maps[map][voxel]) != 0, isnan(image.values[voxel]) != 0);
            require(map > 0 || !(fabs(maps[map][voxel] - 50) > 1e-12), "the mean has a false edge");
        }
    }
}

TEST(a_filter_that_does_not_fit_the_image_gives_a_reason) {
    PRAD_SCRATCH(arena);
    const prad_runtime runtime = best();
    const prad_patch image = image_of(&arena, read_oracle(&arena, "responses"));
    const prad_bank *bank = bank_from(
        &arena, "filtered: {of: [intensity], filters: [{log: {sigma_mm: 100}}, {gabor: {sigma_mm: "
                "100}}, {pyradiomics_log: {sigma_mm: 11}}, square]}");
    memset(image.values, 0, prad_box_count(&image.box) * sizeof(double));
    const prad_scene scene = scene_over(&arena, bank, &image, &image.box);
    const extracted result = extract_scene(&arena, &runtime, bank, &scene, NULL);
    const char *words[] = {"500 voxels", "500 voxels", "at least 4 voxels", "all zeros"};
    for (size_t index = 0; index < PRAD_COUNT_OF(words); index++) {
        assert_non_null(strstr(result.reasons[index], words[index]));
    }
}

/* Low-pass and high-pass filters reconstruct an image if this product has one odd term. */
TEST(each_wavelet_can_reconstruct_its_input) {
    PRAD_SCRATCH(arena);
    for (int wavelet = 0; prad_wavelet_names[wavelet] != NULL; wavelet++) {
        prad_taps low;
        prad_taps high;
        assert_ok(prad_wavelet_taps(&arena, wavelet, false, 1, &low));
        assert_ok(prad_wavelet_taps(&arena, wavelet, true, 1, &high));
        const int length = 2 * low.radius;
        /* The discrete Meyer wavelet is an approximation. */
        const double tolerance = strcmp(prad_wavelet_names[wavelet], "dmey") == 0 ? 0.01 : 1e-10;
        for (int power = 1; power < 2 * length; power += 2) {
            double sum = 0;
            for (int tap = power < length ? 0 : power - length; tap <= power && tap < length;
                 tap++) {
                sum += (tap % 2 == 0 ? 1 : -1) * low.weights[tap] * high.weights[power - tap];
            }
            assert_near(sum, power == length - 1, tolerance);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(responses_match_their_oracles),
        cmocka_unit_test(a_part_has_the_whole_images_values_on_every_instruction_set),
        cmocka_unit_test(so_it_has_in_images_of_other_sizes),
        cmocka_unit_test(families_see_a_response_as_they_would_see_an_image),
        cmocka_unit_test(missing_voxels_stay_missing_and_do_not_spread),
        cmocka_unit_test(a_filter_that_does_not_fit_the_image_gives_a_reason),
        cmocka_unit_test(each_wavelet_can_reconstruct_its_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
