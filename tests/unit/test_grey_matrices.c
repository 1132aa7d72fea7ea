/* The region's grey-level matrices against PyRadiomics, mahotas and NumPy. */
#include "support/check.h"

#include "support/recorded_scenes.h"

static void check_case(const prad_value *scene, size_t number) {
    PRAD_SCRATCH(arena);
    const prad_value *record = prad_value_find(scene, "cases")->items[number];
    const prad_value *names = prad_value_find(scene, "names");
    const double *expected = numbers_of(&arena, prad_value_find(record, "values"));
    const prad_bank *bank = recorded_bank(&arena, record);
    const prad_patch image = recorded_image(&arena, scene);
    const prad_region region = marked_region(&arena, &image, prad_value_find(record, "mask")->text);
    const prad_patch patch = least_patch(&arena, bank, &image, &region.box);
    const extracted ours = extract(&arena, &(prad_runtime){0}, bank, &patch, &region, NULL);
    assert_int_equal(ours.count, names->count);
    for (size_t index = 0; index < ours.count; index++) {
        const char *name = prad_bank_names(bank)->items[index];
        assert_string_equal(name, names->items[index]->text);
        /* The roots in these two turn rounding near 0 into 1e-8. */
        const double noise = strstr(name, "Imc2") || strstr(name, "MCC") ? 1e-7 : 1e-12;
        require(fabs(ours.values[index] - expected[index]) <= 1e-9 * fabs(expected[index]) + noise,
                "case %zu of %zu voxels: %s is %.17g, not %.17g", number, region.count, name,
                ours.values[index], expected[index]);
    }
    for (prad_isa isa = PRAD_ISA_AVX2; isa <= prad_cpu_best_isa(); isa++) {
        const extracted again =
            extract(&arena, &(prad_runtime){.isa = isa}, bank, &image, &region, NULL);
        assert_memory_equal(again.values, ours.values, ours.count * sizeof *ours.values);
    }
}

TEST(every_setting_agrees_with_the_peers_in_the_same_bits_on_any_processor) {
    PRAD_SCRATCH(arena);
    const prad_value *scenes = prad_value_find(read_oracle(&arena, "grey_matrices"), "scenes");
    assert_true(scenes->count > 0);
    for (size_t scene = 0; scene < scenes->count; scene++) {
        const size_t cases = prad_value_find(scenes->items[scene], "cases")->count;
        for (size_t number = 0; number < cases; number++) {
            check_case(scenes->items[scene], number);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_agrees_with_the_peers_in_the_same_bits_on_any_processor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
