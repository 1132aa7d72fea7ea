/* Marching cubes against scikit-image and closed forms. */
#include "support/check.h"

#include "image/mesh.h"
#include "image/surface.h"

/* Area, volume and the integral of the mean curvature. */
static void measure(const prad_box *box, const uint8_t *flags, const double spacing_mm[3],
                    double values[3]) {
    PRAD_SCRATCH(arena);
    const prad_grid grid = {
        {99, 99, 99},
        {{{spacing_mm[0], 0, 0, 7}, {0, spacing_mm[1], 0, 8}, {0, 0, spacing_mm[2], 9}}}};
    prad_region region;
    prad_mesh mesh;
    assert_ok(prad_region_from_flags(&arena, &grid, box, flags, &region));
    assert_ok(prad_mesh_create(&arena, &region, &mesh));
    prad_cube_cases cases;
    prad_surface surface;
    prad_cube_cases_fill(false, &cases);
    assert_ok(prad_surface_measure(&arena, &region, &cases, &surface));
    values[0] = surface.area_mm2;
    values[1] = surface.volume_mm3;
    assert_ok(prad_mesh_curvature_mm(&mesh, &values[2]));
}

TEST(every_case_of_a_cube_agrees_with_scikit_image) {
    PRAD_SCRATCH(arena);
    const prad_value *cubes = prad_value_find(read_oracle(&arena, "bank"), "cubes");
    assert_int_equal(cubes->count, 255);
    for (size_t inside = 1; inside <= cubes->count; inside++) {
        uint8_t flags[8];
        for (size_t corner = 0; corner < 8; corner++) {
            flags[corner] = inside >> corner & 1;
        }
        double values[3];
        measure(&(prad_box){.size = {2, 2, 2}}, flags, (double[]){1, 1, 1}, values);
        for (size_t index = 0; index < 3; index++) {
            assert_near(values[index], cubes->items[inside - 1]->items[index]->number, 1e-8);
        }
    }
}

TEST(one_oblong_voxel_is_an_octahedron) {
    double values[3];
    measure(&(prad_box){{5, 6, 7}, {1, 1, 1}}, &(uint8_t){1}, (double[]){2, 4, 6}, values);
    assert_near(values[0], 4 * sqrt(2 * 2 + 3 * 3 + 6 * 6), 1e-12);
    assert_near(values[1], 2.0 * 4 * 6 / 6, 1e-12);
}

TEST(an_empty_region_has_no_surface) {
    double values[3];
    measure(&(prad_box){.size = {1, 1, 1}}, &(uint8_t){0}, (double[]){1, 1, 1}, values);
    assert_true(values[0] == 0 && values[1] == 0 && values[2] == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_of_a_cube_agrees_with_scikit_image),
        cmocka_unit_test(one_oblong_voxel_is_an_octahedron),
        cmocka_unit_test(an_empty_region_has_no_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
