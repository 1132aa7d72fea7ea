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
