/* The bank of 18 groups: its oracles, what each family reads, and awkward exams. */
#include "support/check.h"

#include "codec/yaml.h"
#include "support/banks.h"

static const prad_runtime plain = {.threads = 1};

static const prad_bank *bank_from(prad_arena *arena, const char *text, const char *section) {
    prad_value *document = NULL;
    const prad_bank *bank = NULL;
    prad_error error = {0};
    assert_succeeds(prad_yaml_parse(arena, text, strlen(text), &document, &error), error);
    const prad_value *holder = section != NULL ? prad_value_find(document, section) : document;
    assert_succeeds(bank_of(arena, holder, &(prad_texture_scale){.grey_high = 1}, &bank, &error),
                    error);
    return bank;
}

static const prad_bank *whole_bank(prad_arena *arena) {
    prad_bytes bytes;
    prad_error error = {0};
    assert_succeeds(prad_file_read(arena, PRAD_TEST_SOURCE_DIR "/../recipes/merisaari2020.yaml",
                                   (size_t)1 << 20, &bytes, &error),
                    error);
    return bank_from(arena, prad_arena_copy_text(arena, (const char *)bytes.data, bytes.size),
                     "extraction");
}

static prad_region region_of(prad_arena *arena, const prad_patch *image, const char *digits) {
    uint8_t *flags = prad_arena_zeroed(arena, prad_box_count(&image->box), 1);
    assert_ok(prad_arena_status(arena));
    for (size_t index = 0; digits[index] != '\0'; index++) {
        flags[index] = digits[index] == '1';
    }
    prad_region region;
    assert_ok(prad_region_from_flags(arena, &image->grid, &image->box, flags, &region));
    return region;
}

static void set_spacing(prad_scene *scene, const double spacing_mm[3]) {
    for (int axis = 0; axis < 3; axis++) {
        scene->patch.grid.index_to_world.rows[axis][axis] = spacing_mm[axis];
    }
    scene->region.grid = scene->gland.grid = scene->patch.grid;
}

static prad_scene scene_of(prad_arena *arena, const prad_value *record) {
    const double *size = numbers_of(arena, prad_value_find(record, "size"));
    prad_scene scene = {.patch.grid.size = {(int)size[0], (int)size[1], (int)size[2]}};
    scene.patch.box = prad_grid_box(&scene.patch.grid);
    scene.patch.values = numbers_of(arena, prad_value_find(record, "numerators"));
    for (size_t index = 0; index < prad_box_count(&scene.patch.box); index++) {
        scene.patch.values[index] /= prad_value_find(record, "divisor")->number;
    }
    scene.region = region_of(arena, &scene.patch, prad_value_find(record, "lesion")->text);
    scene.gland = region_of(arena, &scene.patch, prad_value_find(record, "gland")->text);
    set_spacing(&scene, numbers_of(arena, prad_value_find(record, "spacing")));
    return scene;
}

static prad_scene first_scene(prad_arena *arena) {
    return scene_of(arena, prad_value_find(read_oracle(arena, "bank"), "cases")->items[0]);
}

static int by_text(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static void check_group(const prad_bank *bank, const extracted *ours, const prad_value *record,
                        const prad_value *group) {
    PRAD_SCRATCH(arena);
    prad_texts names = {0};
    for (size_t index = 0; index < ours->count; index++) {
        const char *name = prad_bank_names(bank)->items[index];
        if (strcmp(prad_feature_kind_of(name).family, group->key) == 0) {
            assert_ok(prad_texts_add(&arena, &names, name));
        }
    }
    require(names.items != NULL, "no feature is of the group %s", group->key);
    qsort((void *)names.items, names.count, sizeof *names.items, by_text);
    assert_string_equal(fingerprint(&arena, &names), prad_value_find(group, "fingerprint")->text);
    const double *expected = numbers_of(&arena, prad_value_find(group, "values_by_sorted_name"));
    for (size_t index = 0; index < names.count; index++) {
        const double value = ours->values[position_of(bank, names.items[index])];
        /* The square root of what rounding leaves of an axis of length 0 is not small. */
        const double noise = strcmp(group->key, "Edge objects") == 0 ? 1e-7 : 1e-11;
        require(fabs(value - expected[index]) <= 1e-7 * fabs(expected[index]) + noise,
                "%s: %s is %.17g, not %.9g", prad_value_find(record, "name")->text,
                names.items[index], value, expected[index]);
    }
}

TEST(every_group_agrees_with_its_oracle) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena);
    const prad_value *cases = prad_value_find(read_oracle(&arena, "bank"), "cases");
    assert_int_equal(prad_bank_names(bank)->count, 1784);
    assert_int_equal(prad_value_find(cases->items[0], "groups")->count, 18);
    for (size_t index = 0; index < cases->count; index++) {
        const prad_scene scene = scene_of(&arena, cases->items[index]);
        const extracted ours = extract_scene(&arena, &plain, bank, &scene, NULL);
        const prad_value *groups = prad_value_find(cases->items[index], "groups");
        for (size_t group = 0; group < groups->count; group++) {
            check_group(bank, &ours, cases->items[index], groups->items[group]);
        }
    }
}

TEST(instruction_sets_and_threads_change_no_bit) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena);
    const prad_scene scene = first_scene(&arena);
    const extracted first = extract_scene(&arena, &plain, bank, &scene, NULL);
    for (prad_isa isa = PRAD_ISA_BASELINE; isa <= prad_cpu_best_isa(); isa++) {
        const extracted other =
            extract_scene(&arena, &(prad_runtime){.threads = 3, .isa = isa}, bank, &scene, NULL);
        assert_memory_equal(first.values, other.values, first.count * sizeof *first.values);
    }
}

TEST(a_value_does_not_depend_on_what_else_is_wanted) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena);
    const prad_scene scene = first_scene(&arena);
    const extracted all = extract_scene(&arena, &plain, bank, &scene, NULL);
    bool *wanted = prad_arena_zeroed(&arena, all.count, sizeof *wanted);
    assert_ok(prad_arena_status(&arena));
    for (size_t feature = 0; feature < all.count; feature += 13) {
        wanted[feature] = true;
        const extracted one = extract_scene(&arena, &plain, bank, &scene, wanted);
        require(one.values[feature] == all.values[feature], "%s differs alone",
                prad_bank_names(bank)->items[feature]);
        wanted[feature] = false;
    }
}

static void check_reach(const char *family, const prad_scene *whole) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank =
        bank_from(&arena, prad_arena_format(&arena, "families: [%s]", family), NULL);
    const prad_box scope = prad_bank_scope(bank, &whole->region, &whole->gland);
    prad_scene least = *whole;
    least.patch = least_patch(&arena, bank, &whole->patch, &scope);
    const extracted first = extract_scene(&arena, &plain, bank, whole, NULL);
    const extracted second = extract_scene(&arena, &plain, bank, &least, NULL);
    assert_memory_equal(first.values, second.values, first.count * sizeof *first.values);
}

TEST(each_family_reads_only_the_patch_that_it_asks_for) {
    static const char *const families[] = {
        "refined_regions", "surface",  "harris",     "shi_tomasi",    "edge_objects",
        "window_haar",     "contours", "slice_hu",   "lbp_code",      "gaussian_band",
        "laws_2d",         "laws_3d",  "mean_gabor", "binary_zernike"};
    static const double spacings[][3] = {{1, 1, 1}, {2, 2, 3}, {0.4, 0.5, 1}, {4, 0.7, 0.7}};
    PRAD_SCRATCH(arena);
    prad_scene scene = first_scene(&arena);
    assert_ok(prad_region_of_box(&arena, &scene.patch.grid, &(prad_box){{18, 16, 2}, {5, 6, 1}},
                                 &scene.region));
    scene.gland = scene.region;
    for (size_t spacing = 0; spacing < PRAD_COUNT_OF(spacings); spacing++) {
        set_spacing(&scene, spacings[spacing]);
        for (size_t family = 0; family < PRAD_COUNT_OF(families); family++) {
            check_reach(families[family], &scene);
        }
    }
}

static size_t count_reasons(const extracted *found, const char *words) {
    size_t count = 0;
    for (size_t index = 0; index < found->count; index++) {
        count += found->reasons[index] != NULL && strstr(found->reasons[index], words) != NULL;
    }
    return count;
}

TEST(a_flat_image_has_no_texture) {
    static const char *const zeros[] = {
        "harris(3,3,0.05,count)",    "shi-tomasi(0.001,rest_count)", "objects(frangi,all)-count",
        "objects(scharr,all)-count", "wavelet(16,detail3)-median",   "band(3,high)-mean",
        "band(3,low)-skewness",      "mean-gabor(5,8)-sd",           "laws2d(1,LE)-mean",
        "laws3d(0.5,LLS)-mean",      "binary-zernike(9,8)-mean",     "refined(core)-mean"};
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena);
    const prad_scene scene = first_scene(&arena);
    for (size_t index = 0; index < prad_box_count(&scene.patch.box); index++) {
        scene.patch.values[index] = 0.0013;
    }
    const extracted found = extract_scene(&arena, &plain, bank, &scene, NULL);
    assert_int_equal(count_reasons(&found, ""), 0);
    for (size_t index = 0; index < PRAD_COUNT_OF(zeros); index++) {
        require(found.values[position_of(bank, zeros[index])] == 0, "%s is not 0", zeros[index]);
    }
}

TEST(without_a_gland_only_comparisons_are_undefined) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena);
    prad_scene scene = first_scene(&arena);
    const extracted with = extract_scene(&arena, &plain, bank, &scene, NULL);
    scene.gland = (prad_region){0};
    const extracted without = extract_scene(&arena, &plain, bank, &scene, NULL);
    /* 16 + 32 of the statistics, 1 of shape, 120 of corners, 18 of objects, 48 of the wavelet, one
     * of each of 62 resampled maps, and five of each of 21 Gabor and LBP maps. */
    assert_int_equal(count_reasons(&without, "no gland"), 402);
    for (size_t index = 0; index < with.count; index++) {
        const char *name = prad_bank_names(bank)->items[index];
        require(without.reasons[index] != NULL || without.values[index] == with.values[index] ||
                    strstr(name, "haralick") != NULL,
                "%s depends on the gland", name);
    }
}

TEST(missing_voxels_make_no_holes_in_shapes) {
    static const char *const shapes[] = {"surface(area_to_gland)", "surface(curvature)",
                                         "contour(1,perimeter)-mean", "slice-hu(1,2)-cv"};
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena);
    const prad_scene scene = first_scene(&arena);
    const extracted complete = extract_scene(&arena, &plain, bank, &scene, NULL);
    const size_t slice = prad_box_count(&scene.patch.box) / 5;
    for (size_t index = 0; index < 5 * slice; index++) {
        if (index % 7 == 0 || index / slice == 1) {
            scene.patch.values[index] = NAN;
        }
    }
    const extracted holed = extract_scene(&arena, &plain, bank, &scene, NULL);
    assert_int_equal(count_reasons(&holed, ""), 0);
    for (size_t index = 0; index < PRAD_COUNT_OF(shapes); index++) {
        const size_t feature = position_of(bank, shapes[index]);
        assert_true(holed.values[feature] == complete.values[feature]);
    }
}

TEST(absurd_voxel_sizes_give_reasons) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena);
    prad_scene scene = first_scene(&arena);
    set_spacing(&scene, (double[]){1120, 1120, 5000});
    const extracted coarse = extract_scene(&arena, &plain, bank, &scene, NULL);
    assert_int_equal(count_reasons(&coarse, "too many voxels"), 76 + 90 + 162);
    assert_int_equal(count_reasons(&coarse, ""), 76 + 90 + 162);
    set_spacing(&scene, (double[]){0.00112, 0.00112, 0.005});
    const extracted fine = extract_scene(&arena, &plain, bank, &scene, NULL);
    assert_int_equal(count_reasons(&fine, "pixels are too small"), 216);
}

TEST(a_lesion_that_resampling_loses_gives_a_reason) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena);
    prad_scene scene = first_scene(&arena);
    assert_ok(prad_region_of_box(&arena, &scene.patch.grid, &(prad_box){{21, 18, 2}, {1, 1, 1}},
                                 &scene.region));
    set_spacing(&scene, (double[]){0.3, 0.3, 3});
    const extracted found = extract_scene(&arena, &plain, bank, &scene, NULL);
    assert_int_equal(count_reasons(&found, "too small to keep"), 76 + 90 + 162 + 306);
    assert_int_equal(count_reasons(&found, ""), 76 + 90 + 162 + 306);
}

TEST(the_smallest_images_have_every_feature) {
    static const int sizes[][3] = {{1, 1, 1}, {2, 1, 1}, {1, 3, 2}, {3, 2, 1}};
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena);
    prad_scene scene = first_scene(&arena);
    set_spacing(&scene, (double[]){2, 2, 2});
    for (size_t index = 0; index < PRAD_COUNT_OF(sizes); index++) {
        memcpy(scene.patch.grid.size, sizes[index], sizeof *sizes);
        scene.patch.box = prad_grid_box(&scene.patch.grid);
        assert_ok(prad_region_of_box(&arena, &scene.patch.grid, &scene.patch.box, &scene.region));
        scene.gland = scene.region;
        const extracted found = extract_scene(&arena, &plain, bank, &scene, NULL);
        assert_int_equal(count_reasons(&found, ""), 0);
    }
}

/* Powers of two change no digit. */
TEST(features_without_a_unit_ignore_it_or_give_a_reason) {
    static const char *const names[] = {"harris(4,7,0.01,rest_count)", "objects(frangi,area)-mean",
                                        "objects(scharr,area)-mean",   "laws3d(0.5,ESR)-mean",
                                        "binary-zernike(15,6)-sd",     "contour(3,area)-mean"};
    static const int powers[] = {-60, 60, 700};
    PRAD_SCRATCH(arena);
    const prad_bank *bank = whole_bank(&arena);
    prad_scene scene = first_scene(&arena);
    const extracted first = extract_scene(&arena, &plain, bank, &scene, NULL);
    for (size_t power = 0; power < PRAD_COUNT_OF(powers); power++) {
        scene = first_scene(&arena);
        for (size_t index = 0; index < prad_box_count(&scene.patch.box); index++) {
            scene.patch.values[index] = ldexp(scene.patch.values[index], powers[power]);
        }
        const extracted scaled = extract_scene(&arena, &plain, bank, &scene, NULL);
        for (size_t index = 0; index < PRAD_COUNT_OF(names); index++) {
            const size_t feature = position_of(bank, names[index]);
            require(scaled.values[feature] == first.values[feature] ||
                        (powers[power] == 700 && scaled.reasons[feature] != NULL),
                    "%s changes with a unit of 2^%d", names[index], powers[power]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_group_agrees_with_its_oracle),
        cmocka_unit_test(instruction_sets_and_threads_change_no_bit),
        cmocka_unit_test(a_value_does_not_depend_on_what_else_is_wanted),
        cmocka_unit_test(each_family_reads_only_the_patch_that_it_asks_for),
        cmocka_unit_test(a_flat_image_has_no_texture),
        cmocka_unit_test(without_a_gland_only_comparisons_are_undefined),
        cmocka_unit_test(missing_voxels_make_no_holes_in_shapes),
        cmocka_unit_test(absurd_voxel_sizes_give_reasons),
        cmocka_unit_test(a_lesion_that_resampling_loses_gives_a_reason),
        cmocka_unit_test(the_smallest_images_have_every_feature),
        cmocka_unit_test(features_without_a_unit_ignore_it_or_give_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
