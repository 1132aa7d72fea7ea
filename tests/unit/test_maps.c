/* Maps and their summaries, against the answers of NumPy, SciPy and PyWavelets. */
#include "support/check.h"

#include "features/family.h"
#include "image/resample.h"
#include "support/banks.h"

static const prad_texture_scale no_scale = {.grey_high = 1};

typedef struct recorded_scene {
    const char *name;
    prad_scene scene; /* Its patch is the whole image. */
    double peak;
} recorded_scene;

static prad_region read_region(prad_arena *arena, const prad_patch *image, const char *digits) {
    uint8_t *flags = prad_arena_zeroed(arena, prad_box_count(&image->box), 1);
    assert_ok(prad_arena_status(arena));
    for (size_t index = 0; index < prad_box_count(&image->box); index++) {
        flags[index] = digits[index] == '1';
    }
    prad_region region;
    assert_ok(prad_region_from_flags(arena, &image->grid, &image->box, flags, &region));
    return region;
}

static recorded_scene read_scene(prad_arena *arena, const prad_value *record) {
    recorded_scene read = {.name = prad_value_find(record, "name")->text};
    prad_patch *image = &read.scene.patch;
    const double *size = numbers_of(arena, prad_value_find(record, "size"));
    image->grid = (prad_grid){.size = {(int)size[0], (int)size[1], (int)size[2]}};
    image->box = prad_grid_box(&image->grid);
    image->values = numbers_of(arena, prad_value_find(record, "image"));
    for (size_t index = 0; index < prad_box_count(&image->box); index++) {
        read.peak = fmax(read.peak, fabs(image->values[index]));
    }
    read.scene.region = read_region(arena, image, prad_value_find(record, "lesion")->text);
    read.scene.gland = read_region(arena, image, prad_value_find(record, "gland")->text);
    return read;
}

static const prad_bank *read_bank(prad_arena *arena, const prad_value *record) {
    const prad_bank *bank = NULL;
    prad_error error = {0};
    assert_succeeds(bank_of(arena, record, &no_scale, &bank, &error), error);
    return bank;
}

static prad_scene least_scene(prad_arena *arena, const prad_bank *bank, prad_scene scene) {
    const prad_box scope = prad_bank_scope(bank, &scene.region, &scene.gland);
    scene.patch = least_patch(arena, bank, &scene.patch, &scope);
    return scene;
}

/* `values` has an array for each of the bank's features. */
static void compare(prad_arena *arena, const recorded_scene *read, const prad_value *record,
                    const prad_bank *bank, double *const *values) {
    const prad_value *expected = prad_value_find(record, "values");
    const prad_texts *names = prad_bank_names(bank);
    assert_int_equal(names->count, expected->count);
    for (size_t feature = 0; feature < names->count; feature++) {
        const char *name = names->items[feature];
        const prad_value *list = prad_value_find(expected, name);
        require(list != NULL, "the oracle has no %s", name);
        assert_string_not_equal(prad_feature_kind_of(name).family, "other");
        const double *theirs = numbers_of(arena, list);
        for (size_t index = 0; index < list->count; index++) {
            const double ours = values[feature][index];
            require(isnan(theirs[index]) ? isnan(ours)
                                         : fabs(ours - theirs[index]) <=
                                               1e-9 * fabs(theirs[index]) + 1e-12 * read->peak,
                    "%s: %s is %.17g at %zu, not %.17g", read->name, name, ours, index,
                    theirs[index]);
        }
    }
}

TEST(every_map_agrees_with_its_oracle) {
    PRAD_SCRATCH(arena);
    const prad_value *cases = prad_value_find(read_oracle(&arena, "maps"), "cases");
    assert_true(cases->count > 0);
    for (size_t index = 0; index < cases->count; index++) {
        const recorded_scene read = read_scene(&arena, cases->items[index]);
        const prad_value *record = prad_value_find(cases->items[index], "maps");
        const prad_bank *bank = read_bank(&arena, record);
        const prad_scene scene = least_scene(&arena, bank, read.scene);
        const prad_runtime runtime = {.isa = prad_cpu_best_isa()};
        compare(&arena, &read, record, bank,
                maps_of(&arena, &runtime, bank, &scene, &scene.region));
    }
}

static void check_summary(const recorded_scene *read, const prad_value *record) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank = read_bank(&arena, record);
    const prad_scene scene = least_scene(&arena, bank, read->scene);
    const prad_runtime runtime = {.threads = 2, .isa = prad_cpu_best_isa()};
    const extracted all = extract_scene(&arena, &runtime, bank, &scene, NULL);
    double **values = prad_arena_zeroed(&arena, all.count, sizeof *values);
    bool *wanted = prad_arena_zeroed(&arena, all.count, sizeof *wanted);
    assert_ok(prad_arena_status(&arena));
    for (size_t feature = 0; feature < all.count; feature++) {
        values[feature] = &all.values[feature];
        require(all.reasons[feature] == NULL || strstr(all.reasons[feature], "no gland") != NULL,
                "%s", all.reasons[feature]);
        wanted[feature] = true;
        const extracted alone = extract_scene(&arena, &(prad_runtime){0}, bank, &scene, wanted);
        assert_memory_equal(&alone.values[feature], &all.values[feature], sizeof(double));
        wanted[feature] = false;
    }
    compare(&arena, read, record, bank, values);
}

TEST(every_summary_agrees_with_its_oracle_alone_and_among_all) {
    PRAD_SCRATCH(arena);
    const prad_value *cases = prad_value_find(read_oracle(&arena, "maps"), "cases");
    for (size_t index = 0; index < cases->count; index++) {
        const recorded_scene read = read_scene(&arena, cases->items[index]);
        const prad_value *summaries = prad_value_find(cases->items[index], "summaries");
        assert_int_equal(summaries->count, 4);
        for (size_t number = 0; number < summaries->count; number++) {
            check_summary(&read, summaries->items[number]);
        }
    }
}

/* Holds the values at some of the voxels against those of the whole box. */
static void assert_part_of(const prad_region *some, const double *part, const double *whole) {
    const prad_box box = prad_grid_box(&some->grid);
    for (int z = 0; z < box.size[2]; z++) {
        for (int y = 0; y < box.size[1]; y++) {
            for (int x = 0; x < box.size[0]; x++, whole++) {
                if (prad_region_contains(some, x, y, z)) {
                    assert_true(isnan(*whole) ? isnan(*part) : *part == *whole);
                    part++;
                }
            }
        }
    }
}

TEST(a_map_does_not_depend_on_the_voxels_the_threads_or_the_instructions) {
    PRAD_SCRATCH(arena);
    const prad_value *record = prad_value_find(read_oracle(&arena, "maps"), "cases")->items[0];
    const prad_scene scene = read_scene(&arena, record).scene;
    const prad_bank *bank = read_bank(&arena, prad_value_find(record, "maps"));
    const size_t missing = prad_box_offset(&scene.patch.box, 15, 11, 1);
    scene.patch.values[missing] = NAN;
    prad_region everything;
    assert_ok(prad_region_of_box(&arena, &scene.patch.grid, &scene.patch.box, &everything));
    double **whole = maps_of(&arena, &(prad_runtime){0}, bank, &scene, &everything);
    for (prad_isa isa = PRAD_ISA_BASELINE; isa <= prad_cpu_best_isa(); isa++) {
        const prad_runtime runtime = {.threads = 5, .isa = isa};
        double **part = maps_of(&arena, &runtime, bank, &scene, &scene.gland);
        for (size_t feature = 0; feature < prad_bank_names(bank)->count; feature++) {
            assert_part_of(&scene.gland, part[feature], whole[feature]);
            assert_true(isnan(whole[feature][missing]));
            assert_false(isnan(whole[feature][missing + 1]));
        }
    }
    const size_t confined = prad_texts_find(prad_bank_names(bank), "9-stats(mean)");
    assert_true(isnan(whole[confined][0]));
}

TEST(a_column_alone_and_in_floats_has_the_values_that_it_has_among_all) {
    PRAD_SCRATCH(arena);
    const prad_value *record = prad_value_find(read_oracle(&arena, "maps"), "cases")->items[0];
    const prad_scene scene = read_scene(&arena, record).scene;
    const prad_bank *bank = read_bank(&arena, prad_value_find(record, "maps"));
    const prad_runtime runtime = {.isa = prad_cpu_best_isa()};
    double **all = maps_of(&arena, &runtime, bank, &scene, &scene.region);
    prad_map_column column = {.floats =
                                  prad_arena_unset(&arena, scene.region.count, sizeof(float))};
    assert_ok(prad_arena_status(&arena));
    for (; column.feature < prad_bank_names(bank)->count; column.feature++) {
        prad_error error = {0};
        assert_succeeds(prad_bank_maps(&runtime, bank, &scene, &scene.region, &column, 1, &error),
                        error);
        for (size_t voxel = 0; voxel < scene.region.count; voxel++) {
            assert_near(column.floats[voxel], (float)all[column.feature][voxel], 0);
        }
    }
}

/* A region family whose one map is the image itself at half the pixel size. */
static prad_status lay_out_finer(prad_layout *layout, const void *settings) {
    (void)settings;
    const prad_part_outline outline = {
        .output_count = 1, .margin = {3, 3, 0}, .makes_maps = true, .is_image = true};
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    return prad_layout_feature(layout, part, 0, (prad_support){0}, "finer");
}

static prad_status compute_finer(const prad_region_job *job) {
    const prad_grid grid = prad_grid_at_spacing(&job->patch->grid, (double[]){0.5, 0.5, 0});
    prad_scene map = {.gland.count = 0};
    PRAD_TRY(prad_region_resample(job->scratch, job->region, NULL, &grid, &map.region));
    PRAD_TRY(prad_patch_resample(job->scratch, job->patch, &(prad_resampling){0}, &grid,
                                 &map.region.box, &map.patch));
    return prad_deliver_map(job, 0, &map);
}

TEST(a_map_on_another_grid_is_summarised_there_and_brought_back) {
    PRAD_SCRATCH(arena);
    const prad_family finer = {.lay_out = lay_out_finer, .compute_region = compute_finer};
    const prad_bank *bank = NULL;
    prad_error error = {0};
    assert_succeeds(
        prad_bank_create(&arena,
                         &(prad_instances){1, &(prad_instance){.component = &finer.component}},
                         &no_scale, &bank, &error),
        error);
    double ramp[2 * 20 * 20];
    const prad_grid grid = {{20, 20, 2}, {{{1, 0, 0, 7}, {0, 1, 0, -4}, {0, 0, 3, 0}}}};
    prad_scene scene = {.patch = {grid, prad_grid_box(&grid), ramp}};
    for (int voxel = 0; voxel < 2 * 20 * 20; voxel++) {
        ramp[voxel] = voxel;
    }
    assert_ok(prad_region_of_box(&arena, &grid, &(prad_box){{5, 8, 1}, {5, 3, 1}}, &scene.region));
    const prad_runtime runtime = {0};
    assert_near(extract_scene(&arena, &runtime, bank, &scene, NULL).values[0], 400 + 9 * 20 + 7,
                1e-9);
    const double *map = maps_of(&arena, &runtime, bank, &scene, &scene.region)[0];
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 5; x++) {
            assert_near(map[5 * y + x], 400 + (8 + y) * 20 + 5 + x, 1e-9);
        }
    }
    ramp[400 + 8 * 20 + 6] = NAN;
    map = maps_of(&arena, &runtime, bank, &scene, &scene.region)[0];
    assert_true(isfinite(map[0]) && isnan(map[1]) && isfinite(map[2]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_map_agrees_with_its_oracle),
        cmocka_unit_test(every_summary_agrees_with_its_oracle_alone_and_among_all),
        cmocka_unit_test(a_map_does_not_depend_on_the_voxels_the_threads_or_the_instructions),
        cmocka_unit_test(a_column_alone_and_in_floats_has_the_values_that_it_has_among_all),
        cmocka_unit_test(a_map_on_another_grid_is_summarised_there_and_brought_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
