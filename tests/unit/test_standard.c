/* Shape, first order, autocorrelation and intensity peaks against PyRadiomics and brute force. */
#include "support/check.h"

#include "image/hull.h"
#include "image/resample.h"
#include "support/recorded_scenes.h"

TEST(rough_masks_agree_with_the_peers_in_the_same_bits_on_any_processor) {
    assert_recorded_cases("standard");
}

TEST(the_hull_of_the_planes_corners_is_that_of_all_vertices) {
    PRAD_SCRATCH(arena);
    static const prad_cube_cases no_triangles;
    const prad_value *scene = prad_value_find(read_oracle(&arena, "standard"), "scenes")->items[2];
    const prad_value *cases = prad_value_find(scene, "cases");
    const prad_patch image = recorded_image(&arena, scene);
    double spacing_mm[3];
    prad_grid_spacings_mm(&image.grid, spacing_mm);
    for (size_t number = 0; number < 3 * cases->count; number++) {
        const prad_value *record = cases->items[number / 3];
        const double *expected = numbers_of(&arena, prad_value_find(record, "hull"));
        const prad_region region =
            marked_region(&arena, &image, prad_value_find(record, "mask")->text);
        prad_surface surface;
        prad_vertices corners;
        double volume = 0;
        double area = 0;
        assert_ok(prad_surface_measure(&arena, &region, &no_triangles, &surface));
        assert_ok(prad_hull_in_planes(&arena, &surface.vertices, region.box.size, (int)(number % 3),
                                      &corners));
        assert_ok(prad_hull_measure(&corners, spacing_mm, &volume, &area));
        assert_near(volume, expected[0], 1e-9 * volume);
        assert_near(area, expected[1], 1e-9 * area);
    }
}

static double cubic_at(const prad_grid *grid, const int voxel[3]) {
    double at[3];
    prad_affine_apply(&grid->index_to_world, (double[]){voxel[0], voxel[1], voxel[2]}, at);
    return 1e-3 * at[0] * at[0] * at[0] - 0.02 * at[0] * at[1] * at[1] + at[1] * at[2];
}

TEST(splines_give_a_cubic_back_on_a_turned_grid) {
    PRAD_SCRATCH(arena);
    prad_patch source = {.grid = {{70, 70, 70}, PRAD_IDENTITY}};
    source.box = prad_grid_box(&source.grid);
    source.values = prad_arena_zeroed(&arena, prad_box_count(&source.box), sizeof(double));
    assert_ok(prad_arena_status(&arena));
    int voxel[3];
    for (size_t offset = 0; offset < prad_box_count(&source.box); offset++) {
        prad_box_voxel(&source.box, offset, voxel);
        source.values[offset] = cubic_at(&source.grid, voxel);
    }
    const prad_affine turns[] = {prad_affine_turn(0, 0.3), prad_affine_turn(2, 0.5)};
    prad_grid grid = {{5, 5, 5}, prad_affine_compose(&turns[0], &turns[1])};
    for (int axis = 0; axis < 3; axis++) {
        grid.index_to_world.rows[axis][3] = 32.3;
    }
    const prad_box box = prad_grid_box(&grid);
    prad_patch turned;
    assert_ok(prad_patch_resample(&arena, &source,
                                  &(prad_resampling){.interpolation = PRAD_INTERPOLATE_CUBIC},
                                  &grid, &box, &turned));
    for (size_t offset = 0; offset < prad_box_count(&box); offset++) {
        prad_box_voxel(&box, offset, voxel);
        assert_near(turned.values[offset], cubic_at(&grid, voxel), 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rough_masks_agree_with_the_peers_in_the_same_bits_on_any_processor),
        cmocka_unit_test(the_hull_of_the_planes_corners_is_that_of_all_vertices),
        cmocka_unit_test(splines_give_a_cubic_back_on_a_turned_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
