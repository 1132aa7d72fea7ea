#include "support/recorded_scenes.h"

#include "support/check.h"

#include "codec/yaml.h"

prad_patch recorded_image(prad_arena *arena, const prad_value *record) {
    const double *size = numbers_of(arena, prad_value_find(record, "size"));
    const prad_value *spacing = prad_value_find(record, "spacing");
    prad_patch image = {.values = numbers_of(arena, prad_value_find(record, "image"))};
    for (int axis = 0; axis < 3; axis++) {
        image.grid.size[axis] = (int)size[axis];
        image.grid.index_to_world.rows[axis][axis] =
            spacing != NULL ? spacing->items[axis]->number : 1;
    }
    image.box = prad_grid_box(&image.grid);
    return image;
}

prad_region marked_region(prad_arena *arena, const prad_patch *image, const char *marks) {
    const size_t count = prad_box_count(&image->box);
    assert_int_equal(strlen(marks), count);
    uint8_t *flags = prad_arena_zeroed(arena, count, 1);
    assert_ok(prad_arena_status(arena));
    for (size_t index = 0; index < count; index++) {
        flags[index] = marks[index] == '1';
    }
    prad_region region;
    assert_ok(prad_region_from_flags(arena, &image->grid, &image->box, flags, &region));
    return region;
}

static const prad_texture_scale unused_scale = {.grey_high = 1};

const prad_bank *recorded_bank(prad_arena *arena, const prad_value *record) {
    const prad_bank *bank = NULL;
    prad_error error = {0};
    assert_succeeds(bank_of(arena, record, &unused_scale, &bank, &error), error);
    return bank;
}

prad_status written_bank(prad_arena *arena, const char *yaml, const prad_bank **bank,
                         prad_error *error) {
    prad_value *holder = NULL;
    PRAD_TRY(prad_yaml_parse(arena, yaml, strlen(yaml), &holder, error));
    return bank_of(arena, holder, &unused_scale, bank, error);
}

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

void assert_recorded_cases(const char *oracle) {
    PRAD_SCRATCH(arena);
    const prad_value *scenes = prad_value_find(read_oracle(&arena, oracle), "scenes");
    assert_true(scenes->count > 0);
    for (size_t scene = 0; scene < scenes->count; scene++) {
        const size_t cases = prad_value_find(scenes->items[scene], "cases")->count;
        for (size_t number = 0; number < cases; number++) {
            check_case(scenes->items[scene], number);
        }
    }
}
