/* The public functions on images in memory, against values that are known in advance. */
#include "support/check.h"

#include <prostrad/memory.h>

enum {
    SIDE = 6,
    VOXELS = SIDE * SIDE * SIDE
};

typedef struct results {
    const char *wanted;
    double values[2];
    size_t rows;
    prad_arena arena;
    void *map;
} results;

static void take_row(void *listener, const prad_row *row) {
    results *found = listener;
    for (size_t index = 0; index < row->count; index++) {
        if (strcmp(row->names[index], found->wanted) == 0) {
            found->values[found->rows++] = row->values[index];
        }
    }
}

static void *room_for_map(void *listener, const prad_image *map) {
    results *found = listener;
    void *room = prad_arena_unset(&found->arena, map->size[0] * map->size[1] * map->size[2],
                                  map->type == PRAD_FLOAT32 ? sizeof(float) : sizeof(double));
    found->map = strcmp(map->name, found->wanted) == 0 ? room : found->map;
    return room;
}

/* Its first two axes trade places and one is reversed, so the voxels must be reordered. */
static prad_image image_of(const char *name, const double *voxels, size_t frames) {
    return (prad_image){name,
                        voxels,
                        PRAD_FLOAT64,
                        3,
                        {SIDE, SIDE, SIDE, frames},
                        .spacing_mm = {1, 1, 3},
                        .direction = {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}};
}

TEST(each_label_gets_its_features_under_settings_that_were_read_once) {
    double ramp[VOXELS];
    double halves[VOXELS];
    for (int voxel = 0; voxel < VOXELS; voxel++) {
        ramp[voxel] = voxel;
        halves[voxel] = voxel < VOXELS / 2 ? 1 : 2;
    }
    const prad_image images[] = {image_of("ramp", ramp, 1), image_of("halves", halves, 1)};
    prad_memory memory = {2, images, .take_row = take_row};
    results found = {.wanted = "original_firstorder_Mean"};
    prad_options options = {.recipe = "pyradiomics", .listener = &found, .memory = &memory};
    prad_prepared *prepared = NULL;
    prad_outcome outcome;
    assert_succeeds(prad_prepare_extraction(&options, &prepared, &outcome), outcome.error);
    memory.prepared = prepared;
    assert_succeeds(prad_extract_image("ramp", "halves", &options, &outcome), outcome.error);
    assert_true(found.rows == 2 && found.values[0] == 53.5 && found.values[1] == 161.5);
    assert_true(ramp[1] == 1 && ramp[SIDE] == SIDE);
    assert_refused(prad_pyradiomics("ramp", "halves", &options, &outcome), outcome.error,
                   "another function");
    prad_prepared_free(prepared);

    found.rows = 0;
    assert_succeeds(prad_prepare_pyradiomics("setting: {label: 2}", &options, &prepared, &outcome),
                    outcome.error);
    memory.prepared = prepared;
    assert_succeeds(prad_pyradiomics("ramp", "halves", &options, &outcome), outcome.error);
    assert_true(found.rows == 1 && found.values[0] == 161.5);
    prad_prepared_free(prepared);
}

TEST(a_fitted_map_is_stored_as_its_series_is) {
    double signal[2 * VOXELS];
    for (int voxel = 0; voxel < VOXELS; voxel++) {
        signal[voxel] = 900;
        signal[VOXELS + voxel] = 900 * exp(-1000 * (5e-4 + 1e-5 * voxel));
    }
    const prad_image series = image_of("series", signal, 2);
    const prad_memory memory = {1, &series, .room_for_map = room_for_map};
    results found = {.wanted = "adc"};
    const prad_options options = {.b_values = "0,1000", .listener = &found, .memory = &memory};
    prad_outcome outcome;
    assert_succeeds(prad_fit("adc", "series", &options, &outcome), outcome.error);
    const float *adc = found.map;
    require(adc != NULL, "no map is called adc");
    for (int voxel = 0; voxel < VOXELS; voxel++) {
        assert_near(adc[voxel], 5e-4 + 1e-5 * voxel, 1e-8);
    }
    prad_arena_free(&found.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_label_gets_its_features_under_settings_that_were_read_once),
        cmocka_unit_test(a_fitted_map_is_stored_as_its_series_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
