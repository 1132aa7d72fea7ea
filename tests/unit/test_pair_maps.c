/* The maps of grey-level matrices against mahotas and PyRadiomics, and what must not change them.
 */
#include "support/check.h"

#include "base/random.h"
#include "support/recorded_scenes.h"

typedef struct recorded_case {
    const prad_bank *bank;
    prad_scene scene;
    const prad_value *maps;
} recorded_case;

static recorded_case read_case(prad_arena *arena, const prad_value *record) {
    const prad_patch image = recorded_image(arena, record);
    return (recorded_case){
        .bank = recorded_bank(arena, record),
        .scene = {.patch = image,
                  .region = marked_region(arena, &image, prad_value_find(record, "voxels")->text),
                  .gland = marked_region(arena, &image, prad_value_find(record, "gland")->text)},
        .maps = prad_value_find(record, "maps")};
}

static const prad_value *read_cases(prad_arena *arena) {
    const prad_value *lists[] = {prad_value_find(read_oracle(arena, "pair_maps"), "cases"),
                                 prad_value_find(read_oracle(arena, "grey_matrices"), "maps")};
    prad_value *cases = prad_value_new(arena, PRAD_VALUE_LIST);
    for (size_t list = 0; list < PRAD_COUNT_OF(lists); list++) {
        assert_true(lists[list]->count > 0);
        for (size_t index = 0; index < lists[list]->count; index++) {
            prad_value_add(arena, cases, NULL, lists[list]->items[index]);
        }
    }
    assert_ok(prad_arena_status(arena));
    return cases;
}

TEST(maps_agree_with_their_peers) {
    PRAD_SCRATCH(arena);
    const prad_value *cases = read_cases(&arena);
    for (size_t index = 0; index < cases->count; index++) {
        const recorded_case known = read_case(&arena, cases->items[index]);
        const prad_texts *names = prad_bank_names(known.bank);
        double **maps = maps_of(&arena, &(prad_runtime){.isa = prad_cpu_best_isa()}, known.bank,
                                &known.scene, &known.scene.region);
        assert_int_equal(names->count, known.maps->count);
        for (size_t map = 0; map < names->count; map++) {
            const double *expected = numbers_of(&arena, known.maps->items[map]);
            /* The root in this measure turns rounding near 0 into 1e-8. */
            const char *name = names->items[map];
            const double noise =
                strstr(name, "information_2") || strstr(name, "Imc2") ? 1e-7 : 1e-11;
            for (size_t voxel = 0; voxel < known.scene.region.count; voxel++) {
                require(isnan(expected[voxel]) ? isnan(maps[map][voxel])
                                               : fabs(maps[map][voxel] - expected[voxel]) <=
                                                     1e-9 * fabs(expected[voxel]) + noise,
                        "case %zu: %s is %.17g at voxel %zu, not %.17g", index, name,
                        maps[map][voxel], voxel, expected[voxel]);
            }
        }
    }
}

/* The scattered voxels are mostly counted afresh, and the whole image by sliding. */
TEST(a_value_has_the_same_bits_by_any_path_processor_and_thread_count) {
    PRAD_SCRATCH(arena);
    const prad_value *cases = read_cases(&arena);
    for (size_t index = 0; index < cases->count; index++) {
        const recorded_case known = read_case(&arena, cases->items[index]);
        const char *marks = prad_value_find(cases->items[index], "voxels")->text;
        double **few =
            maps_of(&arena, &(prad_runtime){0}, known.bank, &known.scene, &known.scene.region);
        prad_region whole;
        assert_ok(
            prad_region_of_box(&arena, &known.scene.patch.grid, &known.scene.patch.box, &whole));
        for (prad_isa isa = PRAD_ISA_BASELINE; isa <= prad_cpu_best_isa(); isa++) {
            double **all = maps_of(&arena, &(prad_runtime){.threads = 1 + isa, .isa = isa},
                                   known.bank, &known.scene, &whole);
            for (size_t map = 0; map < known.maps->count; map++) {
                const double *next = few[map];
                for (size_t voxel = 0; voxel < whole.count; voxel++) {
                    if (marks[voxel] == '1') {
                        assert_memory_equal(&all[map][voxel], next, sizeof *next);
                        next++;
                    }
                }
            }
        }
    }
}

static double **centre_maps(prad_arena *arena, const char *yaml, double *values, int side) {
    const prad_bank *bank = NULL;
    prad_error error = {0};
    assert_succeeds(written_bank(arena, yaml, &bank, &error), error);
    prad_scene scene = {.patch = {.grid = {.size = {side, side, 1}}, .values = values}};
    scene.patch.box = prad_grid_box(&scene.patch.grid);
    const prad_box centre = {{side / 2, side / 2, 0}, {1, 1, 1}};
    assert_ok(prad_region_of_box(arena, &scene.patch.grid, &centre, &scene.region));
    return maps_of(arena, &(prad_runtime){.isa = prad_cpu_best_isa()}, bank, &scene, &scene.region);
}

TEST(the_widest_window_and_the_most_levels_do_not_overflow) {
    PRAD_SCRATCH(arena);
    const int side = PRAD_WINDOW_LIMIT;
    const char *yaml = "families: [{haralick: {windows: 101, levels: 1024}}]";
    double *values = prad_arena_zeroed(&arena, (size_t)side * (size_t)side, sizeof *values);
    assert_ok(prad_arena_status(&arena));
    const double flat[] = {1, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    double **maps = centre_maps(&arena, yaml, values, side);
    for (size_t map = 0; map < PRAD_COUNT_OF(flat); map++) {
        assert_near(*maps[map], flat[map], 0);
    }
    /* In stripes, all pairs but those along them span the whole range. */
    for (int pixel = 0; pixel < side * side; pixel++) {
        values[pixel] = pixel / side % 2;
    }
    const double unlike = 1 - 101.0 * 100 / 40200;
    maps = centre_maps(&arena, yaml, values, side);
    assert_near(*maps[1], unlike * 1023 * 1023, 1e-8);
    assert_near(*maps[12], unlike * 1023, 1e-11);
    assert_near(*maps[9], -unlike * log2(unlike) - (1 - unlike) * log2(1 - unlike), 1e-12);
}

/* A window that holds the whole region has that region's matrices, which are counted afresh. */
TEST(the_widest_sliding_cube_equals_the_region_that_it_holds) {
    PRAD_SCRATCH(arena);
    prad_scene scene = {.patch.grid.size = {21, 21, 21}};
    scene.patch.box = prad_grid_box(&scene.patch.grid);
    const size_t count = prad_box_count(&scene.patch.box);
    scene.patch.values = prad_arena_zeroed(&arena, count, sizeof(double));
    assert_ok(prad_arena_status(&arena));
    prad_random random = prad_random_stream(1, "cube", 0);
    for (size_t voxel = 0; voxel < count; voxel++) {
        scene.patch.values[voxel] = voxel % 97 == 0 ? NAN : pow(prad_random_uniform(&random), 9);
    }
    prad_region centre;
    assert_ok(prad_region_of_box(&arena, &scene.patch.grid, &scene.patch.box, &scene.gland));
    assert_ok(prad_region_of_box(&arena, &scene.patch.grid, &(prad_box){{10, 10, 10}, {1, 1, 1}},
                                 &centre));
    scene.region = scene.gland;
    const prad_bank *banks[2] = {0};
    prad_error error = {0};
    assert_succeeds(written_bank(&arena, "families: [{matrix_maps: {window: 21, bins: 1024}}]",
                                 &banks[0], &error),
                    error);
    assert_succeeds(
        written_bank(&arena, "families: [{grey_matrices: {bins: 1024}}]", &banks[1], &error),
        error);
    const prad_runtime runtime = {.isa = prad_cpu_best_isa()};
    double **maps = maps_of(&arena, &runtime, banks[0], &scene, &centre);
    const extracted whole = extract_scene(&arena, &runtime, banks[1], &scene, NULL);
    for (size_t feature = 0; feature < whole.count; feature++) {
        /* Missing voxels are part of a region's outline, but not of a window's. */
        if (strstr(prad_bank_names(banks[1])->items[feature], "dzm") == NULL) {
            assert_near(*maps[feature], whole.values[feature], 1e-9 * fabs(whole.values[feature]));
        }
    }
}

TEST(settings_without_a_meaning_are_refused) {
    PRAD_SCRATCH(arena);
    const prad_bank *bank = NULL;
    prad_error error = {0};
    assert_refused(written_bank(&arena, "families: [{haralick: {windows: [3, 4]}}]", &bank, &error),
                   error, "4 pixels has no centre");
    assert_refused(written_bank(&arena, "families: [{haralick: {levels: 1025}}]", &bank, &error),
                   error, "from 2 to 1024");
    assert_refused(written_bank(&arena, "families: [{collage: {angles: 9}}]", &bank, &error), error,
                   "even number");
    assert_refused(written_bank(&arena, "families: [{matrix_maps: {distances: 3}}]", &bank, &error),
                   error, "Widen the window");
    assert_refused(
        written_bank(&arena, "families: [{matrix_maps: {dimensions: [2D, 3D]}}]", &bank, &error),
        error, "a square or a cube");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_agree_with_their_peers),
        cmocka_unit_test(a_value_has_the_same_bits_by_any_path_processor_and_thread_count),
        cmocka_unit_test(the_widest_window_and_the_most_levels_do_not_overflow),
        cmocka_unit_test(the_widest_sliding_cube_equals_the_region_that_it_holds),
        cmocka_unit_test(settings_without_a_meaning_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
