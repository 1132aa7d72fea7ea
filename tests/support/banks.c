#include "support/banks.h"

#include "support/check.h"

prad_status bank_of(prad_arena *arena, const prad_value *holder, const prad_texture_scale *scale,
                    const prad_bank **bank, prad_error *error) {
    static const prad_setting table[] = {
        {.name = "families", .type = PRAD_SETTING_COMPONENTS, .registry = prad_families}, {0}};
    prad_value *item = prad_value_find(holder, "families");
    const prad_value only = {.kind = PRAD_VALUE_MAP, .count = 1, .items = &item};
    prad_instances families = {0};
    PRAD_TRY(
        prad_settings_read(arena, &(prad_component){.settings = table}, &only, &families, error));
    return prad_bank_create(arena, &families, scale, bank, error);
}

prad_patch least_patch(prad_arena *arena, const prad_bank *bank, const prad_patch *image,
                       const prad_box *box) {
    const prad_volume volume = {.grid = image->grid,
                                .frames = 1,
                                .type = PRAD_FLOAT64,
                                .voxels = image->values,
                                .slope = 1};
    const prad_box reach = prad_bank_reach(bank, &image->grid, box);
    prad_patch patch;
    assert_ok(prad_volume_patch(arena, &volume, 0, &reach, &patch));
    return patch;
}

extracted extract(prad_arena *arena, const prad_runtime *runtime, const prad_bank *bank,
                  const prad_patch *patch, const prad_region *region, const bool *wanted) {
    return extract_scene(arena, runtime, bank, &(prad_scene){.patch = *patch, .region = *region},
                         wanted);
}

extracted extract_scene(prad_arena *arena, const prad_runtime *runtime, const prad_bank *bank,
                        const prad_scene *scene, const bool *wanted) {
    extracted result = {.count = prad_bank_names(bank)->count};
    result.values = prad_arena_zeroed(arena, result.count, sizeof *result.values);
    result.reasons = prad_arena_zeroed(arena, result.count, sizeof *result.reasons);
    assert_ok(prad_arena_status(arena));
    prad_error error = {0};
    assert_succeeds(
        prad_bank_extract(runtime, bank, scene, wanted, result.values, result.reasons, &error),
        error);
    for (size_t index = 0; index < result.count; index++) {
        const bool is_wanted = wanted == NULL || wanted[index];
        const bool has_reason = result.reasons[index] != NULL;
        require(is_wanted && !has_reason ? isfinite(result.values[index])
                                         : isnan(result.values[index]) && has_reason == is_wanted,
                "%s is %g, which does not fit its reason", prad_bank_names(bank)->items[index],
                result.values[index]);
    }
    return result;
}

double **maps_of(prad_arena *arena, const prad_runtime *runtime, const prad_bank *bank,
                 const prad_scene *scene, const prad_region *voxels) {
    const size_t total = prad_bank_names(bank)->count;
    double **maps = prad_arena_zeroed(arena, total, sizeof *maps);
    prad_map_column *columns = prad_arena_zeroed(arena, total, sizeof *columns);
    assert_ok(prad_arena_status(arena));
    size_t count = 0;
    for (size_t feature = 0; feature < total; feature++) {
        if (prad_bank_has_map(bank, feature)) {
            maps[feature] = prad_arena_unset(arena, voxels->count, sizeof **maps);
            columns[count++] = (prad_map_column){.feature = feature, .doubles = maps[feature]};
        }
    }
    assert_ok(prad_arena_status(arena));
    prad_error error = {0};
    assert_succeeds(prad_bank_maps(runtime, bank, scene, voxels, columns, count, &error), error);
    return maps;
}

const char *fingerprint(prad_arena *arena, const prad_texts *names) {
    uint32_t state = 0x811C9DC5U;
    for (size_t index = 0; index < names->count; index++) {
        for (const char *letter = names->items[index]; *letter != '\0'; letter++) {
            state = (state ^ (uint8_t)*letter) * 0x01000193U;
        }
        state = (state ^ '\n') * 0x01000193U;
    }
    return prad_arena_format(arena, "%08x", state);
}

size_t position_of(const prad_bank *bank, const char *name) {
    const size_t position = prad_texts_find(prad_bank_names(bank), name);
    require(position < prad_bank_names(bank)->count, "there is no %s", name);
    return position;
}
