#include "support/check.h"

#include "base/random.h"
#include "codec/gzip.h"
#include "io/stored.h"
#include "io/volume_file.h"

#include <stdio.h>

/* Offsets in a NIfTI-1 header, from nifti1.h. */
enum {
    DIM = 40,
    DATATYPE = 70,
    PIXDIM = 76,
    VOX_OFFSET = 108,
    SCL_SLOPE = 112,
    QFORM_CODE = 252,
    SFORM_CODE = 254,
    SROW = 280,
    MAGIC = 344,
    VOXELS = 352,
    VOXEL_COUNT = 24
};

/* A file to spoil, and what came of reading it. */
typedef struct specimen {
    prad_arena arena;
    char bytes[VOXELS + 2 * VOXEL_COUNT + 16];
    size_t size;
    prad_volume volume;
    prad_texts notes;
    prad_error error;
} specimen;

static void release(specimen *file) {
    prad_arena_free(&file->arena);
}

#define SPECIMEN(name)                                                                             \
    specimen name __attribute__((cleanup(release))) = {0};                                         \
    reset(&(name))

#define SET(file, offset, type, ...)                                                               \
    memcpy((file).bytes + (offset), (type[]){__VA_ARGS__}, sizeof(type[]){__VA_ARGS__})

/* 4 x 3 x 2 voxels that count from 0, along LPS in both forms. */
static void reset(specimen *file) {
    memset(file->bytes, 0, sizeof file->bytes);
    file->size = VOXELS + 2 * VOXEL_COUNT;
    SET(*file, 0, int32_t, 348);
    SET(*file, DIM, int16_t, 3, 4, 3, 2);
    SET(*file, DATATYPE, int16_t, 4, 16);
    SET(*file, PIXDIM, float, 1, 0.5F, 0.5F, 3, 0, 0, 0, 0, VOXELS);
    SET(*file, QFORM_CODE, int16_t, 1, 1);
    SET(*file, QFORM_CODE + 4, float, 0, 0, 1, 10, 20, 30);
    SET(*file, SROW, float, -0.5F, 0, 0, 10, 0, -0.5F, 0, 20, 0, 0, 3, 30);
    SET(*file, MAGIC, char, 'n', '+', '1');
    for (size_t voxel = 0; voxel < VOXEL_COUNT; voxel++) {
        SET(*file, VOXELS + 2 * voxel, int16_t, (int16_t)voxel);
    }
}

static const char *save(specimen *file, const char *name, const void *data, size_t size) {
    const char *path = temporary_path(&file->arena, name);
    assert_succeeds(prad_stored_write(path, data, size, &file->error), file->error);
    return path;
}

static prad_status open_as(specimen *file, const char *path, bool is_series) {
    file->notes = (prad_texts){0};
    return prad_volume_read(&file->arena, &(prad_texts){1, &path},
                            is_series ? PRAD_USE_SERIES : PRAD_USE_IMAGE, &file->volume,
                            &file->notes, &file->error);
}

static prad_status reread(specimen *file) {
    return open_as(file, save(file, "image.nii", file->bytes, file->size), false);
}

static double value_at(const prad_volume *volume, size_t position) {
    double value = 0;
    prad_volume_values(volume, position, 1, &value);
    return value;
}

/* Reads the file, which must give one note with `words`, or none for NULL. */
static void expect_read(specimen *file, const char *words) {
    assert_succeeds(reread(file), file->error);
    assert_int_equal(file->notes.count, words != NULL);
    require(words == NULL || strstr(file->notes.items[0], words), "%s", file->notes.items[0]);
}

static void expect_refusal(specimen *file, const char *words) {
    assert_refused(reread(file), file->error, words);
    assert_non_null(strstr(file->error.message, "image.nii: "));
    reset(file);
}

static void expect_recorded(specimen *file, const char *path, const prad_value *recorded) {
    const prad_value *values = prad_value_find(recorded, "values");
    assert_succeeds(open_as(file, path, values->count > VOXEL_COUNT), file->error);
    assert_int_equal(file->notes.count, 0);
    const double *size = numbers_of(&file->arena, prad_value_find(recorded, "size"));
    const double *affine = numbers_of(&file->arena, prad_value_find(recorded, "affine"));
    for (int index = 0; index < 12; index++) {
        assert_int_equal(file->volume.grid.size[index % 3], size[index % 3]);
        /* Single precision in the header, and its square root in a quaternion. */
        assert_near(file->volume.grid.index_to_world.rows[index / 4][index % 4], affine[index],
                    1e-4);
    }
    const double *expected = numbers_of(&file->arena, values);
    for (size_t index = 0; index < values->count; index++) {
        const double value = value_at(&file->volume, index);
        assert_true(isnan(expected[index]) ? isnan(value) : value == expected[index]);
    }
}

TEST(reads_and_rewrites_what_nibabel_wrote_in_all_48_orders) {
    SPECIMEN(file);
    const prad_value *cases = prad_value_find(read_oracle(&file.arena, "nifti"), "cases");
    assert_int_equal(cases->count, 48);
    for (size_t number = 0; number < cases->count; number++) {
        const char *hex = prad_value_find(cases->items[number], "file")->text;
        const prad_bytes bytes = bytes_of_hex(&file.arena, hex);
        const char *path = save(&file, "recorded.nii.gz", bytes.data, bytes.size);
        expect_recorded(&file, path, cases->items[number]);
        assert_succeeds(prad_volume_write(path, &file.volume, &file.error), file.error);
        expect_recorded(&file, path, cases->items[number]);
        prad_bytes written;
        assert_ok(prad_stored_read(&file.arena, path, SIZE_MAX, &written, &file.error));
        const size_t payload = written.size - VOXELS;
        if (bytes.data[0] != 0) {
            /* A little-endian source comes back with its voxels as they were stored. */
            assert_memory_equal(written.data + VOXELS, bytes.data + bytes.size - payload, payload);
        }
        memset(written.data + SFORM_CODE, 0, 2);
        expect_recorded(&file, save(&file, "qform.nii", written.data, written.size),
                        cases->items[number]);
    }
}

TEST(a_long_axis_is_written_as_nifti_2) {
    SPECIMEN(file);
    expect_read(&file, NULL);
    prad_volume line = file.volume;
    memcpy(line.grid.size, (int[]){40000, 1, 1}, sizeof line.grid.size);
    int16_t *voxels = line.voxels = prad_arena_zeroed(&file.arena, 40000, sizeof *voxels);
    voxels[39999] = 7;
    const char *path = temporary_path(&file.arena, "long.nii");
    assert_succeeds(prad_volume_write(path, &line, &file.error), file.error);
    assert_succeeds(open_as(&file, path, false), file.error);
    assert_int_equal(file.volume.grid.size[0], 40000);
    assert_near(value_at(&file.volume, 39999), 7, 0);
}

TEST(a_slope_of_zero_or_nan_means_no_scaling) {
    SPECIMEN(file);
    const float cases[][3] = {
        {0, 9, 5}, {NAN, NAN, 5}, {INFINITY, 1, 5}, {-2, 1, -9}, {2, NAN, 10}};
    for (size_t index = 0; index < PRAD_COUNT_OF(cases); index++) {
        SET(file, SCL_SLOPE, float, cases[index][0], cases[index][1]);
        expect_read(&file, NULL);
        assert_near(value_at(&file.volume, 5), cases[index][2], 0);
    }
}

TEST(voxels_start_at_any_offset_but_never_in_the_header) {
    SPECIMEN(file);
    SET(file, VOX_OFFSET, float, 0);
    expect_read(&file, NULL);
    assert_near(value_at(&file.volume, 23), 23, 0);
    memmove(file.bytes + VOXELS + 3, file.bytes + VOXELS, file.size - VOXELS);
    file.size += 3;
    SET(file, VOX_OFFSET, float, VOXELS + 3);
    expect_read(&file, NULL);
    assert_near(value_at(&file.volume, 23), 23, 0);
}

TEST(a_pair_opens_by_either_name) {
    SPECIMEN(file);
    SET(file, MAGIC, char, 'n', 'i', '1');
    SET(file, VOX_OFFSET, float, 0);
    const char *header = save(&file, "pair.hdr", file.bytes, 348);
    assert_refused(open_as(&file, header, false), file.error, "pair.img: cannot be opened");
    const char *voxels = save(&file, "pair.img.gz", file.bytes + VOXELS, file.size - VOXELS);
    for (int half = 0; half < 2; half++) {
        assert_succeeds(open_as(&file, half ? header : voxels, false), file.error);
        assert_near(value_at(&file.volume, 23), 23, 0);
    }
}

TEST(the_sform_wins_and_the_gap_is_noted) {
    SPECIMEN(file);
    SET(file, SROW + 12, float, 10.0001F);
    expect_read(&file, NULL);
    SET(file, SROW + 12, float, 12.5F);
    expect_read(&file, "disagree by up to 2.50 mm");
    assert_near(file.volume.grid.index_to_world.rows[0][3], -12.5, 0);
    memset(file.bytes + SROW, 0, 48);
    expect_read(&file, "the qform is used");
    assert_near(file.volume.grid.index_to_world.rows[0][3], -10, 0);
    SET(file, QFORM_CODE, int16_t, 0, 0);
    expect_read(&file, "no orientation");
    assert_near(file.volume.grid.index_to_world.rows[0][0], 0.5, 0);
    assert_near(value_at(&file.volume, 1), 1, 0);
}

TEST(real_shear_is_noted_and_kept) {
    SPECIMEN(file);
    SET(file, QFORM_CODE, int16_t, 0);
    SET(file, SROW + 8, float, 1e-4F);
    expect_read(&file, NULL);
    SET(file, SROW + 8, float, 0.3F);
    expect_read(&file, "sheared by 5.7 degrees");
    assert_near(file.volume.grid.index_to_world.rows[0][2], -0.3F, 0);
}

TEST(slices_at_45_degrees_get_the_same_axes_in_any_order) {
    SPECIMEN(file);
    SET(file, QFORM_CODE, int16_t, 0);
    SET(file, SROW, float, 1, -1, 0, 0, 1, 1, 0, 0);
    expect_read(&file, NULL);
    const prad_grid first = file.volume.grid;
    SET(file, DIM, int16_t, 3, 3, 4, 2);
    SET(file, SROW, float, -1, 1, 0, 0, 1, 1, 0, 0);
    expect_read(&file, NULL);
    assert_memory_equal(file.volume.grid.size, first.size, sizeof first.size);
}

TEST(two_axes_suffice_and_axes_of_length_one_are_dropped) {
    SPECIMEN(file);
    SET(file, DIM, int16_t, 5, 4, 3, 2, 1, 1);
    expect_read(&file, NULL);
    SET(file, DIM, int16_t, 2, 4, 6, 0, 9, 9);
    SET(file, PIXDIM + 12, float, 0);
    SET(file, SROW + 40, float, 0);
    expect_read(&file, NULL);
    assert_int_equal(file.volume.grid.size[2], 1);
    assert_near(file.volume.grid.index_to_world.rows[2][2], 1, 0);
}

TEST(what_is_not_a_scalar_image_is_refused_by_name) {
    SPECIMEN(file);
    assert_refused(open_as(&file, save(&file, "3d.nii", file.bytes, file.size), true), file.error,
                   "one 3D image");
    SET(file, DIM, int16_t, 4, 4, 3, 1, 2);
    expect_refusal(&file, "series of 2 volumes");
    SET(file, DIM, int16_t, 5, 4, 2, 1, 1, 3);
    expect_refusal(&file, "vector image, with 3 values");
    SET(file, DATATYPE, int16_t, 128);
    expect_refusal(&file, "RGB");
    SET(file, DATATYPE, int16_t, 32);
    expect_refusal(&file, "complex");
    SET(file, MAGIC, int32_t, 0);
    expect_refusal(&file, "Analyze");
    const char *starts[][2] = {{"NRRD0004\n", "the header lacks"},
                               {"ObjectType = Image\nNDims = 3\n", "lacks 'ElementDataFile'"},
                               {"patient,lesion\n", "not an image"}};
    for (size_t index = 0; index < PRAD_COUNT_OF(starts); index++) {
        file.size = (size_t)snprintf(file.bytes, sizeof file.bytes, "%s", starts[index][0]);
        expect_refusal(&file, starts[index][1]);
    }
    SET(file, 0, int32_t, 0);
    SET(file, 128, char, 'D', 'I', 'C', 'M');
    file.size = VOXELS;
    assert_refused(reread(&file), file.error, "DICOM");
}

TEST(damage_and_enormous_claims_are_refused) {
    SPECIMEN(file);
    for (size_t size = 4; size < file.size; size += 5) {
        file.size = size;
        expect_refusal(&file, "cut short");
    }
    file.size = 0;
    expect_refusal(&file, "is empty");
    SET(file, DIM, int16_t, 4, 32767, 32767, 32767, 32767);
    expect_refusal(&file, "limit of 2048 MiB");
    SET(file, DIM, int16_t, 3, -4, -3);
    expect_refusal(&file, "damaged");
    SET(file, DIM, int16_t, 8);
    expect_refusal(&file, "damaged");
    SET(file, VOX_OFFSET, float, NAN);
    expect_refusal(&file, "damaged");
    SET(file, VOX_OFFSET, float, 1e30F);
    expect_refusal(&file, "cut short");
    SET(file, SFORM_CODE, int16_t, 0);
    SET(file, PIXDIM + 4, float, 0);
    expect_refusal(&file, "voxel size or orientation");
}

TEST(the_header_limits_what_is_inflated) {
    SPECIMEN(file);
    prad_bytes image;
    prad_bytes zeros;
    const size_t mebibyte = (size_t)1 << 20;
    assert_ok(prad_gzip_deflate(&file.arena, file.bytes, file.size, &image));
    assert_ok(prad_gzip_deflate(&file.arena, prad_arena_zeroed(&file.arena, mebibyte, 1), mebibyte,
                                &zeros));
    prad_text bomb = {.arena = &file.arena};
    prad_text_add_bytes(&bomb, image.data, image.size);
    for (int member = 0; member < 200; member++) {
        prad_text_add_bytes(&bomb, zeros.data, zeros.size);
    }
    assert_refused(open_as(&file, save(&file, "bomb", bomb.bytes, bomb.length), false), file.error,
                   "limit of 64 MiB");
}

TEST(a_scrambled_header_is_refused_or_gives_a_sound_volume) {
    SPECIMEN(file);
    prad_random random = prad_random_stream(1, "scramble", 0);
    for (int round = 0; round < 1500; round++) {
        reset(&file);
        for (int change = 0; change < 8; change++) {
            file.bytes[prad_random_below(&random, VOXELS)] = (char)prad_random_bits(&random);
        }
        if (reread(&file) == PRAD_OK) {
            const prad_box whole = prad_grid_box(&file.volume.grid);
            assert_true(fabs(prad_affine_determinant(&file.volume.grid.index_to_world)) > 0);
            assert_between(prad_box_count(&whole) * prad_voxel_size(file.volume.type), 1,
                           file.size - VOXELS);
        }
        release(&file);
    }
}

static prad_status read_with_sidecar(specimen *file, const char *name, const char *text) {
    SET(*file, DIM, int16_t, 4, 4, 2, 1, 3);
    const char *sidecar = save(file, name, text, strlen(text));
    const prad_status status =
        open_as(file, save(file, "dwi.nii.gz", file->bytes, file->size), true);
    remove(sidecar);
    return status;
}

TEST(sidecars_give_b_values_and_echo_times) {
    SPECIMEN(file);
    const char *forms[] = {"0 500 1000", "\uFEFF0\r\n500\r\n1e3\r\n\r\n", " 0.0,\t+500, 1000,\n"};
    for (size_t index = 0; index < PRAD_COUNT_OF(forms); index++) {
        assert_succeeds(read_with_sidecar(&file, "dwi.bval", forms[index]), file.error);
        assert_int_equal(file.volume.b_values.count, 3);
        assert_memory_equal(file.volume.b_values.items, ((double[]){0, 500, 1000}), 24);
    }
    assert_ok(read_with_sidecar(&file, "dwi.bval", "0 500"));
    assert_int_equal(file.volume.b_values.count, 2);
    assert_refused(read_with_sidecar(&file, "dwi.bval", "0 b\xFF"), file.error,
                   "dwi.bval: value 2, 'b?'");
    assert_ok(read_with_sidecar(&file, "dwi.json", "{\"EchoTime\": [0.02, 0.04, 0.06]}"));
    assert_near(file.volume.echo_times_ms.items[2], 60, 1e-12);
    assert_ok(read_with_sidecar(&file, "dwi.json", "{\"EchoTime\": 0.08}"));
    assert_int_equal(file.volume.echo_times_ms.count + file.notes.count, 0);
    assert_refused(read_with_sidecar(&file, "dwi.json", "{\"EchoTime\": [0.02,"), file.error,
                   "dwi.json");
}

TEST(an_axis_is_a_list_or_a_file) {
    SPECIMEN(file);
    prad_numbers values;
    assert_ok(prad_axis_read(&file.arena, "0,1,2", &values, &file.error));
    assert_int_equal(values.count, 3);
    assert_ok(
        prad_axis_read(&file.arena, save(&file, "te.txt", "9\n18\n", 5), &values, &file.error));
    assert_near(values.items[1], 18, 0);
    assert_refused(prad_axis_read(&file.arena, "gone.bval", &values, &file.error), file.error,
                   "neither a file nor a list");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_and_rewrites_what_nibabel_wrote_in_all_48_orders),
        cmocka_unit_test(a_long_axis_is_written_as_nifti_2),
        cmocka_unit_test(a_slope_of_zero_or_nan_means_no_scaling),
        cmocka_unit_test(voxels_start_at_any_offset_but_never_in_the_header),
        cmocka_unit_test(a_pair_opens_by_either_name),
        cmocka_unit_test(the_sform_wins_and_the_gap_is_noted),
        cmocka_unit_test(real_shear_is_noted_and_kept),
        cmocka_unit_test(slices_at_45_degrees_get_the_same_axes_in_any_order),
        cmocka_unit_test(two_axes_suffice_and_axes_of_length_one_are_dropped),
        cmocka_unit_test(what_is_not_a_scalar_image_is_refused_by_name),
        cmocka_unit_test(damage_and_enormous_claims_are_refused),
        cmocka_unit_test(the_header_limits_what_is_inflated),
        cmocka_unit_test(a_scrambled_header_is_refused_or_gives_a_sound_volume),
        cmocka_unit_test(sidecars_give_b_values_and_echo_times),
        cmocka_unit_test(an_axis_is_a_list_or_a_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
