#include "support/check.h"

#include "base/random.h"
#include "data/distance.h"
#include "image/resample.h"
#include "io/volume_file.h"
#include "prep/registration.h"

static prad_volume volume_of(const prad_patch *patch) {
    return (prad_volume){.grid = patch->grid,
                         .frames = 1,
                         .type = PRAD_FLOAT64,
                         .voxels = patch->values,
                         .slope = 1};
}

static double draw(prad_random *random, double limit) {
    return limit * (2 * prad_random_uniform(random) - 1);
}

/* Up to 5 mm and 5° on each axis, and 5% in each term of the matrix, about the region's centre. */
static prad_affine misalignment(const prad_region *gland, uint64_t number, double strain) {
    prad_random random = prad_random_stream(0, "misalignment", number);
    prad_affine moved = PRAD_IDENTITY;
    for (int term = 0; term < 9; term++) {
        moved.rows[term / 3][term % 3] += draw(&random, strain);
    }
    for (int axis = 0; axis < 3; axis++) {
        const prad_affine turn = prad_affine_turn(axis, draw(&random, 5 * M_PI / 180));
        moved = prad_affine_compose(&turn, &moved);
    }
    double index[3];
    double centre[3];
    double taken[3];
    prad_region_centre(gland, index);
    prad_affine_apply(&gland->grid.index_to_world, index, centre);
    prad_affine_apply(&moved, centre, taken);
    for (int axis = 0; axis < 3; axis++) {
        moved.rows[axis][3] = centre[axis] - taken[axis] + draw(&random, 5);
    }
    return moved;
}

/* The image with its tissue moved so, on the same voxels. */
static prad_volume displaced(prad_arena *arena, const prad_volume *image,
                             const prad_affine *moved) {
    const prad_affine back = prad_affine_invert(moved);
    const prad_box whole = prad_grid_box(&image->grid);
    prad_patch patch;
    assert_ok(prad_volume_patch(arena, image, 0, &whole, &patch));
    assert_ok(prad_patch_resample(arena, &patch, &(prad_resampling){.transform = &back},
                                  &image->grid, &whole, &patch));
    return volume_of(&patch);
}

/* The mean distance over the gland between two transforms, in voxels of `grid`. */
static double disagreement(const prad_region *gland, const prad_affine *first,
                           const prad_affine *second, const prad_grid *grid) {
    const prad_grid moved[] = {prad_grid_moved(&gland->grid, first),
                               prad_grid_moved(&gland->grid, second)};
    const prad_affine maps[] = {prad_grid_index_map(&moved[0], grid),
                                prad_grid_index_map(&moved[1], grid)};
    const prad_box *box = &gland->box;
    double sum = 0;
    for (int offset = 0; offset < (int)prad_box_count(box); offset++) {
        const int line = offset / box->size[0];
        const int slice = line / box->size[1];
        const double voxel[] = {box->start[0] + offset % box->size[0],
                                box->start[1] + line % box->size[1], box->start[2] + slice};
        double at[2][3];
        prad_affine_apply(&maps[0], voxel, at[0]);
        prad_affine_apply(&maps[1], voxel, at[1]);
        sum += gland->inside[offset] * prad_distance(at[0], at[1]);
    }
    return sum / (double)gland->count;
}

static prad_alignment registered(const prad_volume *fixed, const prad_region *gland,
                                 const prad_volume *moving, prad_registration kind) {
    prad_alignment found;
    assert_ok(prad_register(&(prad_image_pair){fixed, .gland = gland->box, .moving = moving}, kind,
                            &found));
    return found;
}

/* Waves that never repeat. The second contrast is no monotonic function of the first. */
static prad_volume tissue(prad_arena *arena, const prad_grid *grid, int contrast, double waves) {
    prad_patch patch = {*grid, prad_grid_box(grid), NULL};
    patch.values = prad_arena_unset(arena, prad_box_count(&patch.box), sizeof(double));
    prad_random random = prad_random_stream(0, "noise", (uint64_t)contrast);
    double *value = patch.values;
    for (int z = 0; z < grid->size[2]; z++) {
        for (int y = 0; y < grid->size[1]; y++) {
            for (int x = 0; x < grid->size[0]; x++) {
                double at[3];
                prad_affine_apply(&grid->index_to_world, (double[]){x, y, z}, at);
                const double level = sin(at[0] / 7 + at[2] / 19) + sin(at[1] / 6.1 - at[0] / 23) +
                                     sin(at[2] / 5.3 + at[1] / 17);
                *value++ = waves * (contrast == 0 ? level : fabs(level - 1)) +
                           0.1 * prad_random_normal(&random);
            }
        }
    }
    return volume_of(&patch);
}

static const prad_grid fine = {{100, 100, 22}, {{{1, 0, 0, -50}, {0, 1, 0, -50}, {0, 0, 3, -33}}}};
static const prad_grid coarse = {{54, 54, 24}, {{{2, 0, 0, -53}, {0, 2, 0, -54}, {0, 0, 3, -35}}}};

static prad_region middle(prad_arena *arena) {
    const prad_box box = prad_grid_middle(&fine, 40);
    prad_region gland;
    assert_ok(prad_region_of_box(arena, &fine, &box, &gland));
    return gland;
}

TEST(a_known_transform_is_found_between_contrasts) {
    PRAD_SCRATCH(arena);
    const prad_volume fixed = tissue(&arena, &fine, 0, 1);
    const prad_volume other = tissue(&arena, &coarse, 1, 1);
    const prad_region gland = middle(&arena);
    for (prad_registration kind = PRAD_REGISTER_RIGID; kind <= PRAD_REGISTER_AFFINE; kind++) {
        const prad_affine truth =
            misalignment(&gland, kind, kind == PRAD_REGISTER_RIGID ? 0 : 0.05);
        const prad_volume moving = displaced(&arena, &other, &truth);
        const prad_alignment found = registered(&fixed, &gland, &moving, kind);
        assert_null(found.rejection);
        assert_between(disagreement(&gland, &found.transform, &truth, &coarse), 0, 0.1);
        if (kind == PRAD_REGISTER_RIGID) {
            assert_near(prad_affine_determinant(&found.transform), 1, 1e-12);
        }
    }
}

static void assert_rejected(const prad_volume *fixed, const prad_region *gland,
                            const prad_volume *moving, const char *words) {
    const prad_alignment found = registered(fixed, gland, moving, PRAD_REGISTER_AFFINE);
    require(found.rejection != NULL && strstr(found.rejection, words) != NULL, "%s",
            found.rejection != NULL ? found.rejection : "it was accepted");
    assert_memory_equal(&found.transform, &PRAD_IDENTITY, sizeof found.transform);
}

TEST(what_is_implausible_is_rejected) {
    PRAD_SCRATCH(arena);
    const prad_volume fixed = tissue(&arena, &fine, 0, 1);
    const prad_region gland = middle(&arena);
    prad_volume moving = tissue(&arena, &coarse, 1, 0);
    assert_rejected(&fixed, &gland, &moving, "too little in common");
    moving.slope = 0;
    assert_rejected(&fixed, &gland, &moving, "flat");
    moving = tissue(&arena, &coarse, 0, 1);
    const prad_affine turn = prad_affine_turn(2, 20 * M_PI / 180);
    moving.grid = prad_grid_moved(&coarse, &turn);
    assert_rejected(&fixed, &gland, &moving, "turned or deformed");
    moving.grid = coarse;
    for (int axis = 0; axis < 3; axis++) {
        moving.grid.index_to_world.rows[axis][3] += axis < 2 ? 10.5 : -6;
    }
    assert_rejected(&fixed, &gland, &moving, "implausibly far");
    moving.grid.index_to_world.rows[0][3] += 500;
    assert_rejected(&fixed, &gland, &moving, "overlap");
}

static prad_volume read_exam_file(prad_arena *arena, int exam, const char *name) {
    const char *path = prad_arena_format(arena, "%s/prostatex-exams/ProstateX-%04d/%s.nii.gz",
                                         getenv("PROSTRAD_DATA"), exam, name);
    prad_volume volume;
    prad_error error;
    assert_succeeds(prad_image_read(arena, path, &volume, &(prad_texts){0}, &error), error);
    return volume;
}

/* A real ADC map is off its T2w image to begin with, and the misalignment comes on top of that. */
TEST(a_misaligned_real_adc_map_is_recovered_to_half_a_voxel) {
    static const int exams[] = {0, 1, 2, 3, 4, 5, 7};
    if (getenv("PROSTRAD_DATA") == NULL) {
        skip();
    }
    for (size_t index = 0; index < PRAD_COUNT_OF(exams); index++) {
        PRAD_SCRATCH(arena);
        const prad_volume t2w = read_exam_file(&arena, exams[index], "t2");
        const prad_volume adc = read_exam_file(&arena, exams[index], "adc");
        const prad_volume mask = read_exam_file(&arena, exams[index], "gland");
        const prad_box whole = prad_grid_box(&mask.grid);
        prad_region gland;
        assert_int_equal(prad_voxel_size(mask.type), 1);
        assert_ok(prad_region_from_flags(&arena, &mask.grid, &whole, mask.voxels, &gland));
        assert_ok(prad_region_resample(&arena, &gland, NULL, &t2w.grid, &gland));
        const prad_affine known = misalignment(&gland, index, 0.05);
        const prad_volume moving = displaced(&arena, &adc, &known);
        const prad_alignment own = registered(&t2w, &gland, &adc, PRAD_REGISTER_AFFINE);
        const prad_alignment found = registered(&t2w, &gland, &moving, PRAD_REGISTER_AFFINE);
        const prad_affine expected = prad_affine_compose(&known, &own.transform);
        assert_null(own.rejection);
        assert_between(disagreement(&gland, &own.transform, &expected, &adc.grid), 1, INFINITY);
        assert_between(disagreement(&gland, &found.transform, &expected, &adc.grid), 0, 0.5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_transform_is_found_between_contrasts),
        cmocka_unit_test(what_is_implausible_is_rejected),
        cmocka_unit_test(a_misaligned_real_adc_map_is_recovered_to_half_a_voxel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
