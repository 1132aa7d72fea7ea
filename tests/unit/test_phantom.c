#include "support/check.h"

#include "base/file.h"
#include "io/table_file.h"
#include "io/volume_file.h"
#include "workflow/phantom/phantom.h"
#include "workflow/phantom/scan.h"

static prad_anatomy *draw(prad_arena *arena, uint64_t patient) {
    prad_anatomy *anatomy = prad_arena_unset(arena, 1, sizeof *anatomy);
    require(anatomy != NULL, "out of memory");
    prad_random random = prad_random_stream(1, "test", patient);
    prad_anatomy_draw(&random, anatomy);
    return anatomy;
}

TEST(every_lesion_is_scanned_and_lies_in_the_gland) {
    for (uint64_t patient = 0; patient < 30; patient++) {
        PRAD_SCRATCH(arena);
        const prad_anatomy *anatomy = draw(&arena, patient);
        prad_phantom_field field;
        assert_ok(prad_phantom_sample(&arena, anatomy, 2, &field));
        size_t voxels[1 + PRAD_PHANTOM_MOST_LESIONS] = {0};
        for (size_t index = 0; index < field.count; index++) {
            const prad_phantom_point *point = &field.points[index];
            assert_true(point->lesion == 0 || point->zone != PRAD_PHANTOM_OUTSIDE);
            assert_true(point->tissue.t2_ms > 0 && point->tissue.diffusivity > 0 &&
                        point->tissue.kurtosis > 0);
            voxels[point->lesion]++;
        }
        assert_between(anatomy->lesion_count, 1, PRAD_PHANTOM_MOST_LESIONS);
        for (size_t lesion = 1; lesion <= anatomy->lesion_count; lesion++) {
            assert_true(voxels[lesion] >= 5);
        }
    }
}

TEST(grades_overlap_in_diffusivity) {
    enum {
        PATIENTS = 300
    };
    double values[2][PATIENTS];
    size_t counts[2] = {0};
    for (uint64_t patient = 0; patient < PATIENTS; patient++) {
        PRAD_SCRATCH(arena);
        const prad_phantom_lesion *lesion = draw(&arena, patient)->lesions;
        values[lesion->grade > 1][counts[lesion->grade > 1]++] = lesion->tissue.diffusivity;
    }
    double lower = 0;
    for (size_t low = 0; low < counts[0]; low++) {
        for (size_t high = 0; high < counts[1]; high++) {
            lower += values[1][high] < values[0][low];
        }
    }
    /* The grades' severities give 0.848; both tolerances are three standard errors. */
    assert_near(lower / (double)(counts[0] * counts[1]), 0.848, 0.07);
    assert_near((double)counts[0] / PATIENTS, 0.34, 0.08);
}

static double setting_itself(const prad_tissue *tissue, double setting) {
    (void)tissue;
    return setting;
}

/* With no signal the mean is σ√(π/2), and the mean square is always the signal's plus 2σ². */
TEST(noise_is_rician) {
    PRAD_SCRATCH(arena);
    prad_phantom_field field;
    prad_volume volume;
    prad_random random = prad_random_stream(1, "test", 0);
    const prad_acquisition acquisition = {setting_itself, 2, (double[]){0, 0.2}, 1000, 0.1, 0};
    assert_ok(prad_phantom_sample(&arena, draw(&arena, 0), 1, &field));
    assert_ok(prad_phantom_scan(&arena, &field, &acquisition, &random, &volume));
    const int16_t *voxels = volume.voxels;
    double mean = 0;
    double square = 0;
    for (size_t index = 0; index < field.count; index++) {
        mean += voxels[index] / (double)field.count;
        square += pow(voxels[field.count + index], 2) / (double)field.count;
    }
    assert_near(mean, 100 * sqrt(M_PI / 2), 6);
    assert_near(square, 200 * 200 + 2 * 100 * 100, 2000);
}

static const char *write_cohort(prad_arena *arena, const char *name, size_t threads,
                                uint64_t seed) {
    prad_error error;
    const char *folder = temporary_path(arena, name);
    assert_succeeds(prad_phantom_write_cohort(&(prad_runtime){.threads = threads}, folder,
                                              &(prad_phantom_cohort){.patients = 2, .seed = seed},
                                              &error),
                    error);
    return folder;
}

static bool is_same_file(prad_arena *arena, const char *one, const char *other, const char *name) {
    prad_error error;
    prad_bytes first;
    prad_bytes second;
    assert_succeeds(
        prad_file_read(arena, prad_path_join(arena, one, name), 1 << 24, &first, &error), error);
    assert_succeeds(
        prad_file_read(arena, prad_path_join(arena, other, name), 1 << 24, &second, &error), error);
    return first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
}

TEST(the_cohort_reads_back_and_depends_on_the_seed_alone) {
    PRAD_SCRATCH(arena);
    const char *folder = write_cohort(&arena, "one", 1, 5);
    const char *threaded = write_cohort(&arena, "two", 2, 5);
    prad_error error;
    prad_table table;
    assert_succeeds(
        prad_table_read(&arena, prad_path_join(&arena, folder, "cohort.csv"), NULL, &table, &error),
        error);
    assert_true(is_same_file(&arena, folder, threaded, "cohort.csv"));
    assert_int_equal(table.column_count, 12);
    for (size_t column = 5; column <= 10; column++) {
        assert_true(is_same_file(&arena, folder, threaded,
                                 table.columns[column].texts[table.row_count - 1]));
    }
    assert_false(
        is_same_file(&arena, folder, write_cohort(&arena, "other", 1, 6), "phantom001/t2w.nii.gz"));

    prad_volume dwi;
    prad_volume echoes;
    prad_texts notes = {0};
    const char *dwi_path = prad_path_join(&arena, folder, table.columns[6].texts[0]);
    assert_succeeds(prad_volume_read(&arena, &(prad_texts){1, &dwi_path}, PRAD_USE_SERIES, &dwi,
                                     &notes, &error),
                    error);
    const char *echoes_path = prad_path_join(&arena, folder, table.columns[7].texts[0]);
    assert_succeeds(prad_volume_read(&arena, &(prad_texts){1, &echoes_path}, PRAD_USE_SERIES,
                                     &echoes, &notes, &error),
                    error);
    require(dwi.b_values.count == 12 && echoes.echo_times_ms.count == 5, "a sidecar was not read");
    assert_near(dwi.b_values.items[11], 2000, 0);
    assert_near(echoes.echo_times_ms.items[4], 100, 1e-9);
    assert_near(prad_grid_spacing_mm(&dwi.grid, 0), 1.12, 1e-6);
    assert_int_equal(notes.count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_lesion_is_scanned_and_lies_in_the_gland),
        cmocka_unit_test(grades_overlap_in_diffusivity),
        cmocka_unit_test(noise_is_rician),
        cmocka_unit_test(the_cohort_reads_back_and_depends_on_the_seed_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
