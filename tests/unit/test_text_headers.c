/* NRRD, MetaImage, sidecars, and series in several parts. */
#include "support/check.h"

#include "codec/gzip.h"
#include "io/storage_order.h"
#include "io/volume_file.h"

#include <sys/stat.h>

/* Beginnings of headers for 2 × 2 × 1 voxels of one byte, so that "abcd" can be their data. */
#define NRRD_START "NRRD0004\ntype: uchar\n"
#define PLACED "space: LPS\nspace origin: (1,2,3)\nspace directions: (1,0,0) (0,1,0) (0,0,3)"
#define NRRD NRRD_START "dimension: 3\nsizes: 2 2 1\n" PLACED "\n"
#define RAW "encoding: raw\n\nabcd"
#define SERIES NRRD_START "dimension: 4\nsizes: 1 1 1 4\n" PLACED " none\n"
#define META_START "NDims = 3\nElementType = MET_UCHAR\n"
#define META                                                                                       \
    META_START "DimSize = 2 2 1\nElementSpacing = 1 1 3\nOffset = 1 2 3\nTransformMatrix = 1 0 0 " \
               "0 1 0 0 0 1\n"
#define LOCAL "ElementDataFile = LOCAL\nabcd"

typedef struct reading {
    prad_arena arena;
    prad_texts paths;
    prad_volume volume;
    prad_texts notes;
    prad_error error;
} reading;

static void release(reading *job) {
    prad_arena_free(&job->arena);
}

#define READING(name) reading name __attribute__((cleanup(release))) = {0}

static const char *save_bytes(reading *job, const char *name, const void *data, size_t size) {
    const char *path = temporary_path(&job->arena, name);
    assert_succeeds(prad_file_write(path, data, size, &job->error), job->error);
    return path;
}

static const char *save(reading *job, const char *name, const char *text) {
    return save_bytes(job, name, text, strlen(text));
}

static void add_part(reading *job, const char *name, const char *text) {
    assert_ok(prad_texts_add(&job->arena, &job->paths, save(job, name, text)));
}

static prad_status read_parts(reading *job, prad_volume_use use) {
    const prad_texts paths = job->paths;
    job->paths = job->notes = (prad_texts){0};
    return prad_volume_read(&job->arena, &paths, use, &job->volume, &job->notes, &job->error);
}

static prad_status read_text(reading *job, const char *text) {
    add_part(job, "typed", text);
    return read_parts(job, PRAD_USE_ANY);
}

static void expect_note(reading *job, const char *words) {
    const char *all = prad_texts_join(&job->arena, &job->notes, 9);
    require(strstr(all, words) != NULL, "'%s' lacks '%s'", all, words);
}

static void expect_numbers(const prad_numbers *actual, size_t count, const double *expected) {
    assert_int_equal(actual->count, count);
    for (size_t index = 0; index < count; index++) {
        assert_near(actual->items[index], expected[index], 1e-9);
    }
}

#define EXPECT_NUMBERS(actual, ...)                                                                \
    expect_numbers(&(actual), PRAD_COUNT_OF(((double[]){__VA_ARGS__})), (double[]){__VA_ARGS__})

static prad_numbers values_of(reading *job, const prad_volume *volume) {
    const prad_box whole = prad_grid_box(&volume->grid);
    prad_numbers values = {.count = prad_box_count(&whole) * volume->frames};
    values.items = prad_arena_zeroed(&job->arena, values.count, sizeof *values.items);
    assert_ok(prad_arena_status(&job->arena));
    prad_volume_values(volume, 0, values.count, values.items);
    return values;
}

static void save_recorded(reading *job, const prad_value *recorded, size_t cut) {
    const prad_value *files = prad_value_find(recorded, "files");
    const char *name = prad_value_find(recorded, "name")->text;
    for (size_t index = 0; index < files->count; index++) {
        const prad_bytes bytes = bytes_of_hex(&job->arena, files->items[index]->text);
        const bool has_voxels = files->count == 1 || strcmp(files->items[index]->key, name) != 0;
        save_bytes(job, files->items[index]->key, bytes.data, bytes.size - (has_voxels ? cut : 0));
    }
    assert_ok(prad_texts_add(&job->arena, &job->paths, temporary_path(&job->arena, name)));
}

TEST(reads_what_simpleitk_reads_and_refuses_it_cut_short) {
    READING(job);
    const prad_value *cases = prad_value_find(read_oracle(&job.arena, "text_headers"), "cases");
    assert_int_equal(cases->count, 65);
    for (size_t number = 0; number < cases->count; number++) {
        const prad_value *recorded = cases->items[number];
        save_recorded(&job, recorded, 0);
        /* These two give no voxel size, for which ITK takes 1 mm. */
        if (number == 48 || number == 52) {
            assert_refused(read_parts(&job, PRAD_USE_ANY), job.error, "lacks a voxel size");
            continue;
        }
        require(read_parts(&job, PRAD_USE_ANY) == PRAD_OK, "%zu: %s", number, job.error.message);
        assert_true(number >= 42 || job.notes.count == 0);
        const prad_value *expected = prad_value_find(recorded, "values");
        prad_volume stored = job.volume;
        stored.voxels = values_of(&job, &job.volume).items;
        stored.grid = prad_volume_to_storage(&job.volume, stored.voxels);
        const prad_numbers values = values_of(&job, &stored);
        expect_numbers(&values, expected->count, numbers_of(&job.arena, expected));
        const double *size = numbers_of(&job.arena, prad_value_find(recorded, "size"));
        const double *affine = numbers_of(&job.arena, prad_value_find(recorded, "affine"));
        for (int index = 0; index < 12; index++) {
            assert_int_equal(stored.grid.size[index % 3], size[index % 3]);
            assert_near(stored.grid.index_to_world.rows[index / 4][index % 4], affine[index], 1e-8);
        }
        save_recorded(&job, recorded, 9);
        assert_refused(read_parts(&job, PRAD_USE_ANY), job.error, "image.");
    }
}

TEST(what_cannot_be_read_is_refused_by_name) {
    static const char *const cases[][2] = {
        {NRRD "encoding: bzip2\n\nabcd", "'bzip2'"},
        {NRRD "encoding: hex\n\n61626364", "'hex'"},
        {NRRD "encoding: gzip\n\nabcd", "cut short or damaged"},
        {NRRD "encoding: ascii\n\n1 2 x 4", "no number for value 3 of 4"},
        {NRRD "encoding: ascii\n\n1 2 3 4 5", "more than the 4 values"},
        {NRRD "encoding: raw\ndata file: LIST\na.raw\nb.raw\n", "LIST or a pattern"},
        {NRRD "encoding: raw\ndata file: s%03d.raw 1 9 1\n", "LIST or a pattern"},
        {NRRD "encoding: raw\ndata file: absent.raw\n", "'absent.raw' is missing"},
        {NRRD "encoding: raw\ndata file: pipe\n", "a device or a pipe"},
        {NRRD "encoding: raw\ndata file: .\n", "is a folder"},
        {NRRD "line skip: 1000000000000000\n" RAW, "cut short"},
        {NRRD "byte skip: -2\n" RAW, "'byte skip' is '-2'"},
        {NRRD "sizes: 4 1 1\n" RAW, "line 8: 'sizes' is given twice"},
        {NRRD "patient: Doe\n" RAW, "line 8: this is neither"},
        {NRRD "space units: \"ft\" \"ft\" \"ft\"\n" RAW, "'ft'"},
        {NRRD "kinds: domain domain\n" RAW, "one entry for each axis"},
        {SERIES "kinds: space space space RGBA-color\n" RAW, "RGBA-color"},
        {NRRD_START "dimension: 5\nsizes: 1 1 1 2 2\n" RAW, "more than one axis"},
        {NRRD_START "dimension: 1\nsizes: 4\n" RAW, "fewer than two"},
        {NRRD_START "dimension: 3\nsizes: 2 2 0\n" RAW, "damaged"},
        {NRRD_START "dimension: 3\nsizes: 2 2 1.5\n" RAW, "'sizes'"},
        {NRRD_START "dimension: 3\nsizes: 90000 90000 90000\n" RAW, "limit of 2048 MiB"},
        {NRRD_START "dimension: 3\nsizes: 2 2 1\nspacings: 1 0 1\n" RAW, "voxel size"},
        {"NRRD0004\ntype: short\ndimension: 2\nsizes: 2 1\n" RAW, "lacks 'endian'"},
        {"NRRD0004\ntype: block\n" RAW, "'block'"},
        {"NRRD0009\n", "NRRD0005"},
        {META "ElementDataFile = LIST 2D\na.raw\n", "LIST or a pattern"},
        {META "ElementDataFile = s.%03d 1 9 1\n", "LIST or a pattern"},
        {META "ElementDataFile = pipe\n", "a device or a pipe"},
        {META "CompressedData = True\n" LOCAL, "cut short or damaged"},
        {META "CompressedData = True\nHeaderSize = -1\n" LOCAL, "'HeaderSize'"},
        {META "ObjectType = Tube\n" LOCAL, "'Tube'"},
        {META "Origin = 1,5 2,5 3,5\n" LOCAL, "'Origin'"},
        {META "ElementNumberOfChannels = 0\n" LOCAL, "damaged"},
        {META_START "DimSize = 2000000 1 1\n" LOCAL, "1000000 voxels along an axis"},
        {META_START "DimSize = 2 2 1\n" LOCAL, "lacks a voxel size"},
        {NRRD_START "dimension: 3\nsizes: 2 2 1\n" RAW, "lacks a voxel size"},
        {META LOCAL "efgh", "4 bytes more"},
        {NRRD RAW "efgh", "4 bytes more"},
        {META_START LOCAL, "lacks 'DimSize'"},
    };
    READING(job);
    assert_int_equal(mkfifo(temporary_path(&job.arena, "pipe"), 0600), 0);
    for (size_t index = 0; index < PRAD_COUNT_OF(cases); index++) {
        assert_refused(read_text(&job, cases[index][0]), job.error, cases[index][1]);
        assert_non_null(strstr(job.error.message, "typed: "));
        assert_null(strstr(job.error.message, "Doe"));
    }
}

TEST(bombs_and_endless_headers_are_refused) {
    READING(job);
    const size_t size = (size_t)66 << 20;
    char *filler = prad_arena_zeroed(&job.arena, size, 1);
    prad_bytes packed;
    assert_ok(prad_arena_status(&job.arena));
    assert_ok(prad_gzip_deflate(&job.arena, filler, size, &packed));
    save_bytes(&job, "bomb", packed.data, packed.size);
    assert_refused(read_text(&job, NRRD "encoding: gzip\ndata file: bomb\n"), job.error, "64 MiB");
    /* The same stream behind zlib's two bytes in place of gzip's ten. */
    packed.data[8] = 0x78;
    packed.data[9] = 0x01;
    save_bytes(&job, "bomb", packed.data + 8, packed.size - 8);
    assert_refused(read_text(&job, META "CompressedData = True\nElementDataFile = bomb\n"),
                   job.error, "64 MiB");
    memset(filler, '#', 5 << 20);
    assert_refused(read_text(&job, prad_arena_format(&job.arena, NRRD "%s", filler)), job.error,
                   "4 MiB");
}

TEST(units_are_converted_and_assumptions_noted) {
    READING(job);
    const prad_affine *affine = &job.volume.grid.index_to_world;
    assert_succeeds(read_text(&job, NRRD "space units: \"cm\" \"m\" \"um\"\n" RAW), job.error);
    assert_near(affine->rows[0][0], 10, 0);
    assert_near(affine->rows[1][3], 2000, 0);
    assert_near(affine->rows[2][2], 0.003, 1e-15);
    assert_succeeds(read_text(&job, META "DistanceUnits = cm\n" LOCAL), job.error);
    assert_near(affine->rows[2][2], 30, 0);
    assert_int_equal(job.notes.count, 0);
    assert_succeeds(
        read_text(&job, META_START "DimSize = 2 2 1\nElementSize = 1 1 3\n" LOCAL "\r\n"),
        job.error);
    expect_note(&job, "no orientation");
    assert_succeeds(read_text(&job, META "ElementToIntensityFunctionSlope = 2\n" LOCAL), job.error);
    expect_note(&job, "scaled by 2");
    assert_near(values_of(&job, &job.volume).items[0], 2 * 'a', 0);
}

/* As in MetaIO's reader and Teem's tables of names. */
TEST(rare_spellings_mean_what_the_usual_ones_do) {
    static const struct {
        const char *space;
        double origin[2];
    } cases[] = {
        {"right anterior superior time", {-1, -2}}, {"RightAnteriorSuperiorTime", {-1, -2}},
        {"left anterior superior time", {1, -2}},   {"LeftAnteriorSuperiorTime", {1, -2}},
        {"left posterior superior time", {1, 2}},   {"LeftPosteriorSuperiorTime", {1, 2}},
    };
    READING(job);
    const prad_affine *affine = &job.volume.grid.index_to_world;
    for (size_t index = 0; index < PRAD_COUNT_OF(cases); index++) {
        const char *text = prad_arena_format(
            &job.arena,
            NRRD_START "dimension: 4\nsizes: 1 1 1 4\nspace: %s\nspace origin: (1,2,3,0)\n"
                       "space directions: (1,0,0,0) (0,1,0,0) (0,0,3,0) (0,0,0,1)\n" RAW,
            cases[index].space);
        assert_succeeds(read_text(&job, text), job.error);
        assert_near(affine->rows[0][3], cases[index].origin[0], 0);
        assert_near(affine->rows[1][3], cases[index].origin[1], 0);
        assert_int_equal(job.notes.count, 0);
    }
    assert_succeeds(read_text(&job, SERIES "kinds: space space space contravariant-vector\n" RAW),
                    job.error);
    assert_int_equal(job.volume.frames, 4);
    assert_succeeds(read_text(&job, META "ImagePosition = 7 8 9\nOrigin = 4 5 6\n" LOCAL),
                    job.error);
    for (int row = 0; row < 3; row++) {
        assert_near(affine->rows[row][3], 7 + row, 0);
    }
}

TEST(pairs_are_given_without_their_escapes) {
    READING(job);
    prad_pairs pairs;
    const char *path = save(&job, "pairs", NRRD "Segment0_Name:=PZ: left\\n\\\\\ntype:=\n" RAW);
    assert_succeeds(prad_volume_file_read(&job.arena, path, NULL, &pairs, &job.notes, &job.error),
                    job.error);
    assert_int_equal(pairs.keys.count, 2);
    assert_string_equal(prad_pairs_find(&pairs, "Segment0_Name"), "PZ: left\n\\");
    assert_string_equal(prad_pairs_find(&pairs, "type"), "");
}

#define MULTI_VOLUME(tag, labels)                                                                  \
    SERIES "MultiVolume.FrameIdentifyingDICOMTagName:=" tag "\nMultiVolume.FrameLabels:=" labels   \
           "\nMultiVolume.FrameIdentifyingDICOMTagUnits:=ms\n" RAW

TEST(slicer_series_keep_their_b_values_and_times) {
    READING(job);
    assert_succeeds(read_text(&job, SERIES
                              "DWMRI_b-value:=1000\nDWMRI_gradient_0000:=0 0 0\n"
                              "DWMRI_gradient_0001:= 0.707107 0 "
                              "0.707107\nDWMRI_NEX_0001:=2\nDWMRI_gradient_0003:=1 0 -1\n" RAW),
                    job.error);
    EXPECT_NUMBERS(job.volume.b_values, 0, 500, 500, 1000);
    assert_succeeds(
        read_text(&job,
                  SERIES "DWMRI_b-value:=800\nDWMRI_gradient_0000:=0 0 0\nDWMRI_NEX_0000:=4\n" RAW),
        job.error);
    assert_int_equal(job.volume.b_values.count, 0);
    expect_note(&job, "DWMRI");
    assert_succeeds(read_text(&job, MULTI_VOLUME("GE.B-value", "0.0,50.0,400,1000001400")),
                    job.error);
    EXPECT_NUMBERS(job.volume.b_values, 0, 50, 400, 1400);
    assert_succeeds(read_text(&job, MULTI_VOLUME("EchoTime", "20,40,60,80")), job.error);
    EXPECT_NUMBERS(job.volume.echo_times_ms, 20, 40, 60, 80);
    assert_succeeds(read_text(&job, MULTI_VOLUME("AcquisitionTime", "9000,12500,16000,19500")),
                    job.error);
    EXPECT_NUMBERS(job.volume.times_s, 0, 3.5, 7, 10.5);
}

TEST(sidecars_serve_every_format) {
    READING(job);
    save(&job, "dce.json", "{\"FrameTimesStart\": [2, 5, 8, 12], \"EchoTime\": 0.002}");
    add_part(&job, "dce.nrrd", SERIES RAW);
    assert_succeeds(read_parts(&job, PRAD_USE_SERIES), job.error);
    EXPECT_NUMBERS(job.volume.times_s, 0, 3, 6, 10);
    save(&job, "dce.json", "{\"FrameTimesStart\": [2, 5]}");
    add_part(&job, "dce.nrrd", SERIES RAW);
    assert_refused(read_parts(&job, PRAD_USE_SERIES), job.error, "2 frame times for 4 volumes");
    add_part(&job, "dce.nrrd", SERIES RAW);
    assert_succeeds(read_parts(&job, PRAD_USE_ANY), job.error);
    assert_int_equal(job.volume.times_s.count, 0);
    expect_note(&job, "2 frame times for 4 volumes");
    const char *names[] = {"mm^2/s", "10^-3 mm^2/s", "10^-6 mm^2/s", "µm²/ms", "arbitrary"};
    const double units[] = {1, 1e-3, 1e-6, 1e-3, 0};
    for (size_t index = 0; index < PRAD_COUNT_OF(names); index++) {
        save(&job, "adc.json", prad_arena_format(&job.arena, "{\"Units\": \"%s\"}", names[index]));
        add_part(&job, "adc.mha", META LOCAL);
        assert_succeeds(read_parts(&job, PRAD_USE_IMAGE), job.error);
        assert_near(job.volume.adc_unit, units[index], 0);
    }
}

TEST(echoes_join_across_formats_orders_and_scales) {
    READING(job);
    save(&job, "e1.json", "{\"EchoTime\": 0.02}");
    save(&job, "e2.json", "{\"EchoTime\": 0.04}");
    add_part(&job, "e1.nrrd", NRRD RAW);
    add_part(&job, "e2.mha",
             META "Origin = 2.0001 2 3\nTransformMatrix = -1 0 0 0 1 0 0 0 "
                  "1\nElementToIntensityFunctionOffset = -0.5\n" LOCAL);
    assert_succeeds(read_parts(&job, PRAD_USE_SERIES), job.error);
    EXPECT_NUMBERS(job.volume.echo_times_ms, 20, 40);
    const prad_numbers values = values_of(&job, &job.volume);
    EXPECT_NUMBERS(values, 97, 98, 99, 100, 97.5, 96.5, 99.5, 98.5);

    add_part(&job, "e1.nrrd", NRRD RAW);
    add_part(&job, "e2.mha", META "Origin = 1 2 3.5\n" LOCAL);
    assert_refused(read_parts(&job, PRAD_USE_SERIES), job.error, "0.50 mm apart");
    assert_non_null(strstr(job.error.message, "e1.nrrd, 2 × 2 × 1"));
    add_part(&job, "e1.nrrd", NRRD RAW);
    add_part(&job, "e1.nrrd", NRRD RAW);
    assert_refused(read_parts(&job, PRAD_USE_SERIES), job.error, "twice");
}

/* Four volumes at an echo time of 60 ms, and one more that has these sidecars. */
static prad_status join_diffusion(reading *job, const char *bval, const char *json) {
    save(job, "low.bval", "0 100 400 800");
    save(job, "low.json", "{\"EchoTime\": 0.06}");
    save(job, "high.json", json);
    if (bval != NULL) {
        save(job, "high.bval", bval);
    }
    add_part(job, "low.nrrd", SERIES RAW);
    add_part(job, "high.mha",
             META "DimSize = 1 1 1\n"
                  "ElementDataFile = LOCAL\ne");
    return read_parts(job, PRAD_USE_SERIES);
}

TEST(b_values_join_only_at_one_echo_time) {
    READING(job);
    assert_refused(join_diffusion(&job, NULL, "{}"), job.error, "high.mha: it has no b-values");
    assert_refused(join_diffusion(&job, "1 2", "{}"), job.error, "1 volumes and 2 b-values");
    assert_refused(join_diffusion(&job, "1400", "{\"EchoTime\": 0.072}"), job.error, "60 to 72 ms");
    assert_succeeds(join_diffusion(&job, "1400", "{\"EchoTime\": 0.0604}"), job.error);
    expect_note(&job, "60 to 60.4 ms");
    assert_succeeds(join_diffusion(&job, "1400", "{}"), job.error);
    expect_note(&job, "share their echo time");
    EXPECT_NUMBERS(job.volume.b_values, 0, 100, 400, 800, 1400);
    assert_int_equal(job.volume.type, PRAD_UINT8);
    assert_memory_equal(job.volume.voxels, "abcde", 5);

    save(&job, "low.json", "{\"EchoTime\": [0.06, 0.06, 0.06, 0.072]}");
    add_part(&job, "low.nrrd", SERIES RAW);
    assert_refused(read_parts(&job, PRAD_USE_SERIES), job.error, "60 to 72 ms");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_what_simpleitk_reads_and_refuses_it_cut_short),
        cmocka_unit_test(what_cannot_be_read_is_refused_by_name),
        cmocka_unit_test(bombs_and_endless_headers_are_refused),
        cmocka_unit_test(units_are_converted_and_assumptions_noted),
        cmocka_unit_test(rare_spellings_mean_what_the_usual_ones_do),
        cmocka_unit_test(pairs_are_given_without_their_escapes),
        cmocka_unit_test(slicer_series_keep_their_b_values_and_times),
        cmocka_unit_test(sidecars_serve_every_format),
        cmocka_unit_test(echoes_join_across_formats_orders_and_scales),
        cmocka_unit_test(b_values_join_only_at_one_echo_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
