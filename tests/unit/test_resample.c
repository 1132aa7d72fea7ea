#include "support/check.h"

#include "base/random.h"
#include "image/resample.h"

static const prad_grid oblique = {
    {23, 17, 6}, {{{0.79, -0.1, 0.2, -9}, {0.12, 0.69, -0.4, 4}, {-0.03, 0.08, 2.9, 31}}}};

static double plane_at(const double point[3]) {
    return 3 + 2 * point[0] - 0.5 * point[1] + 0.25 * point[2];
}

static void locate(const prad_grid *grid, size_t offset, double world[3]) {
    double voxel[3];
    for (int axis = 0; axis < 3; axis++) {
        voxel[axis] = (double)(offset % (size_t)grid->size[axis]);
        offset /= (size_t)grid->size[axis];
    }
    prad_affine_apply(&grid->index_to_world, voxel, world);
}

/* A plane in the world, with noise of that deviation. */
static prad_volume sloping(prad_arena *arena, double noise) {
    const prad_box whole = prad_grid_box(&oblique);
    double *values = prad_arena_unset(arena, prad_box_count(&whole), sizeof *values);
    prad_random random = prad_random_stream(1, "noise", 0);
    for (size_t voxel = 0; voxel < prad_box_count(&whole); voxel++) {
        double world[3];
        locate(&oblique, voxel, world);
        values[voxel] = plane_at(world) + noise * prad_random_normal(&random);
    }
    return (prad_volume){
        .grid = oblique, .frames = 1, .type = PRAD_FLOAT64, .voxels = values, .slope = 1};
}

/* Reads no more than the reach, so that the address sanitizer sees a reach that is too small. */
static prad_patch resampled(prad_arena *arena, const prad_volume *volume,
                            const prad_resampling *how, const prad_grid *grid, prad_box box) {
    const prad_box reach = prad_resample_reach(&volume->grid, how, grid, &box);
    prad_patch patch;
    assert_ok(prad_volume_patch(arena, volume, 0, &reach, &patch));
    assert_ok(prad_patch_resample(arena, &patch, how, grid, &box, &patch));
    return patch;
}

static prad_affine some_transform(void) {
    prad_affine transform = prad_affine_turn(2, 0.2);
    transform.rows[0][0] *= 1.05;
    transform.rows[0][3] = 1.3;
    transform.rows[2][3] = -0.8;
    return transform;
}

TEST(a_plane_is_kept_within_the_image_and_missing_beyond_it) {
    PRAD_SCRATCH(arena);
    const prad_volume volume = sloping(&arena, 0);
    const prad_affine transform = some_transform();
    const prad_grid grid = prad_grid_at_spacing(&oblique, (double[]){0.5, 0.6, 1.1});
    const prad_grid moved = prad_grid_moved(&grid, &transform);
    const prad_affine to_index = prad_affine_invert(&oblique.index_to_world);
    const prad_patch patch = resampled(&arena, &volume, &(prad_resampling){.transform = &transform},
                                       &grid, prad_grid_box(&grid));
    const prad_patch filled =
        resampled(&arena, &volume, &(prad_resampling){.repeats_edge = true}, &moved, patch.box);
    size_t missing = 0;
    for (size_t voxel = 0; voxel < prad_box_count(&patch.box); voxel++) {
        double world[3];
        double at[3];
        double beyond = 0;
        locate(&moved, voxel, world);
        prad_affine_apply(&to_index, world, at);
        for (int axis = 0; axis < 3; axis++) {
            const double held = fmin(fmax(at[axis], 0), oblique.size[axis] - 1);
            beyond = fmax(beyond, fabs(at[axis] - held));
            at[axis] = held;
        }
        prad_affine_apply(&oblique.index_to_world, at, world);
        assert_near(filled.values[voxel], plane_at(world), 1e-9);
        if (beyond > 0.51) {
            assert_true(isnan(patch.values[voxel]));
            missing++;
        } else if (beyond < 0.5) {
            assert_near(patch.values[voxel], plane_at(world), 1e-9);
        }
    }
    assert_between(missing, 100, prad_box_count(&patch.box) / 2);
}

TEST(neither_the_box_nor_the_instruction_set_changes_a_bit) {
    PRAD_SCRATCH(arena);
    const prad_volume volume = sloping(&arena, 5);
    ((double *)volume.voxels)[23 * 17 * 2 + 23 * 8 + 9] = NAN;
    const prad_affine transform = some_transform();
    const prad_grid grid = prad_grid_at_spacing(&oblique, (double[]){0.5, 0.6, 0});
    const prad_box part = {{5, 3, 1}, {19, 11, 3}};
    for (int kind = 0; kind < 4; kind++) {
        prad_resampling how = {.interpolation = kind % 2,
                               .transform = kind < 2 ? &transform : NULL};
        const prad_patch whole = resampled(&arena, &volume, &how, &grid, prad_grid_box(&grid));
        for (how.isa = PRAD_ISA_BASELINE; how.isa <= prad_cpu_best_isa(); how.isa++) {
            const prad_patch patch = resampled(&arena, &volume, &how, &grid, part);
            for (int row = 0; row < 11 * 3; row++) {
                assert_memory_equal(patch.values + (ptrdiff_t)19 * row,
                                    whole.values +
                                        prad_box_offset(&whole.box, 5, 3 + row % 11, 1 + row / 11),
                                    19 * sizeof(double));
            }
        }
    }
}

TEST(a_missing_voxel_does_not_spread) {
    PRAD_SCRATCH(arena);
    const prad_volume volume = sloping(&arena, 0);
    ((double *)volume.voxels)[23 * 17 * 2 + 23 * 8 + 9] = NAN;
    const prad_grid grid =
        prad_grid_at_spacing(&oblique, (double[]){prad_grid_spacing_mm(&oblique, 0) / 3,
                                                  prad_grid_spacing_mm(&oblique, 1) / 3, 0});
    const prad_patch patch =
        resampled(&arena, &volume, &(prad_resampling){0}, &grid, prad_grid_box(&grid));
    size_t missing = 0;
    for (size_t voxel = 0; voxel < prad_box_count(&patch.box); voxel++) {
        missing += isnan(patch.values[voxel]) != 0;
    }
    assert_int_equal(missing, 9);
}

TEST(a_grid_at_another_spacing_keeps_its_centre_and_covers_the_old) {
    const prad_grid grid = prad_grid_at_spacing(&oblique, (double[]){0.625, 2, 0});
    double centres[2][3];
    prad_affine_apply(&oblique.index_to_world, (double[]){11, 8, 2.5}, centres[0]);
    prad_affine_apply(&grid.index_to_world, (double[]){14.5, 2.5, 2.5}, centres[1]);
    assert_memory_equal(grid.size, ((int[]){30, 6, 6}), sizeof grid.size);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(centres[0][axis], centres[1][axis], 1e-12);
    }
    assert_near(prad_grid_spacing_mm(&grid, 0), 0.625, 1e-12);
    assert_false(prad_grids_match(&grid, &oblique));
    const prad_grid same =
        prad_grid_at_spacing(&oblique, (double[]){(float)prad_grid_spacing_mm(&oblique, 0), 0, 0});
    assert_true(prad_grids_match(&same, &oblique));
}

TEST(a_region_goes_where_the_nearest_voxels_of_its_mask_go) {
    PRAD_SCRATCH(arena);
    const prad_box box = {{6, 5, 2}, {9, 6, 2}};
    prad_region region;
    assert_ok(prad_region_of_box(&arena, &oblique, &box, &region));
    const prad_volume mask = sloping(&arena, 0);
    for (int voxel = 0; voxel < 23 * 17 * 6; voxel++) {
        ((double *)mask.voxels)[voxel] =
            prad_box_contains(&box, voxel % 23, voxel / 23 % 17, voxel / 23 / 17);
    }
    const prad_affine transform = some_transform();
    const prad_grid grid = prad_grid_at_spacing(&oblique, (double[]){0.5, 0.6, 1.1});
    const prad_patch patch = resampled(
        &arena, &mask, &(prad_resampling){PRAD_INTERPOLATE_NEAREST, .transform = &transform}, &grid,
        prad_grid_box(&grid));
    prad_numbers values;
    assert_ok(prad_region_resample(&arena, &region, &transform, &grid, &region));
    assert_ok(prad_region_values(&arena, &region, &patch, &values));
    size_t ones = 0;
    for (size_t voxel = 0; voxel < prad_box_count(&patch.box); voxel++) {
        ones += patch.values[voxel] == 1;
    }
    assert_true(ones > 300);
    assert_int_equal(values.count, ones);
    for (size_t index = 0; index < values.count; index++) {
        assert_true(values.items[index] == 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plane_is_kept_within_the_image_and_missing_beyond_it),
        cmocka_unit_test(neither_the_box_nor_the_instruction_set_changes_a_bit),
        cmocka_unit_test(a_missing_voxel_does_not_spread),
        cmocka_unit_test(a_grid_at_another_spacing_keeps_its_centre_and_covers_the_old),
        cmocka_unit_test(a_region_goes_where_the_nearest_voxels_of_its_mask_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
