#include "support/check.h"

#include "report/picture.h"
#include "report/report.h"

#include <png.h>

enum {
    ROWS = 3000,
    FEATURES = 7105,
    WIDTH = 4,
    HEIGHT = 3,
};

/* A report with every part, in which every text is `name` and every figure is `number`. */
typedef struct made_up {
    prad_report report;
    prad_evaluation evaluation;
    const char *names[2];
    double numbers[ROWS];
    double rates[ROWS];
    bool positive[ROWS];
    uint8_t mask[WIDTH * HEIGHT];
    prad_row_remark remarks[ROWS];
    prad_chosen_feature chosen[FEATURES];
    prad_secondary secondary;
    prad_cohort_group group;
    const prad_evaluation *cells[4];
    prad_comparison comparison;
    prad_family_count family;
    prad_image_survey survey;
    prad_picture picture;
    prad_example example;
} made_up;

static void fill_lists(made_up *made, const char *name, double number) {
    made->names[0] = made->names[1] = name;
    for (size_t row = 0; row < ROWS; row++) {
        made->rates[row] = (double)row / (ROWS - 1);
        made->numbers[row] = number * made->rates[row];
        made->positive[row] = row % 3 == 0;
        made->remarks[row] = (prad_row_remark){name, name};
    }
    for (size_t feature = 0; feature < FEATURES; feature++) {
        made->chosen[feature] = (prad_chosen_feature){name, name, number, true, number, number};
    }
    made->mask[WIDTH + 1] = 1;
}

static made_up *make_up(prad_arena *arena, const char *name, double number) {
    made_up *made = prad_arena_zeroed(arena, 1, sizeof *made);
    require(made != NULL, "out of memory");
    fill_lists(made, name, number);
    const prad_texts texts = {2, made->names};
    const prad_estimate estimate = {number, number - 0.1, number + 0.1};
    const prad_curve curve = {ROWS, made->rates, made->numbers};
    const prad_single_feature single = {name, estimate, true, curve};
    made->secondary = (prad_secondary){name, estimate};
    made->evaluation = (prad_evaluation){.name = name,
                                         .protocol = name,
                                         .rows = ROWS,
                                         .positives = ROWS / 3,
                                         .patients = 2000,
                                         .features = FEATURES,
                                         .estimate = estimate,
                                         .secondary_count = 1,
                                         .secondary = &made->secondary,
                                         .curve = curve,
                                         .scores = made->numbers,
                                         .folds = 50,
                                         .tuning = {name, {2, made->numbers}, made->numbers},
                                         .method_name = name,
                                         .methods = texts,
                                         .notes = texts};
    made->group = (prad_cohort_group){name, name, 0, 0, 0};
    made->cells[0] = made->cells[3] = &made->evaluation;
    made->comparison = (prad_comparison){name, texts, texts, made->cells};
    made->family = (prad_family_count){name, 3};
    made->survey = (prad_image_survey){name, 300, 3, 1, &made->family, single, single};
    made->picture =
        (prad_picture){name,          name,          WIDTH,      HEIGHT,     0.5,   2,
                       made->numbers, made->numbers, made->mask, made->mask, false, false};
    made->example = (prad_example){name, name, {1, &made->picture}};
    made->report = (prad_report){.title = name,
                                 .source = name,
                                 .positive_class = name,
                                 .negative_class = name,
                                 .row_noun = name,
                                 .images = {name != NULL ? 2 : 0, made->names},
                                 .headline = &made->evaluation,
                                 .positive = made->positive,
                                 .baselines = {1, &made->evaluation},
                                 .comparisons = {1, &made->comparison},
                                 .table_rows = ROWS + 1,
                                 .groups = {1, &made->group},
                                 .exclusions = {2, made->remarks},
                                 .row_notes = {ROWS, made->remarks},
                                 .notes = texts,
                                 .chosen = {FEATURES, made->chosen},
                                 .correlations = {texts, made->numbers},
                                 .top_share = 0.01,
                                 .surveys = {1, &made->survey},
                                 .examples = {1, &made->example},
                                 .image_methods = texts,
                                 .model_methods = texts,
                                 .citation = name,
                                 .recipe_yaml = name};
    made->report.feature_columns = made->report.images;
    return made;
}

static const char *render(prad_arena *arena, const prad_report *report) {
    prad_text html = {.arena = arena};
    assert_ok(prad_report_render(arena, report, &html));
    return prad_text_get(&html);
}

static bool section_has(const char *page, const char *anchor, const char *word) {
    const char *start = strstr(page, anchor);
    require(start != NULL, "no %s", anchor);
    const char *found = strstr(start, word);
    return found != NULL && found < strstr(start, "</section>");
}

TEST(the_sentence_gives_the_figure_the_classes_and_the_method) {
    PRAD_SCRATCH(arena);
    made_up *made = make_up(&arena, "lesion", 0.8);
    made->report.positive_class = "high";
    made->report.negative_class = "low";
    made->report.unlabelled_rows = 1;
    made->evaluation.method_name = "leave-pair-out";
    assert_string_equal(prad_report_sentence(&arena, &made->report),
                        "AUC 0.80 (95% interval 0.70 to 0.90) for high (1000 lesions) against low "
                        "(2000 lesions) in 2000 patients, from leave-pair-out; 1 row without a "
                        "label was left out.");
}

TEST(the_sentence_claims_no_more_than_the_interval_allows) {
    PRAD_SCRATCH(arena);
    const char *unsure = prad_report_sentence(&arena, &make_up(&arena, "x", 0.58)->report);
    const char *worse = prad_report_sentence(&arena, &make_up(&arena, "x", 0.3)->report);
    assert_int_equal(occurrences(unsure, "the interval includes 0.5"), 1);
    assert_int_equal(occurrences(worse, "worse than chance"), 1);
}

TEST(a_full_page_is_repeatable_small_and_self_contained) {
    PRAD_SCRATCH(arena);
    const char *name = "ADCm-11-gabor(1,0.3,mean)";
    const char *page = render(&arena, &make_up(&arena, name, 0.8)->report);
    assert_string_equal(page, render(&arena, &make_up(&arena, name, 0.8)->report));
    assert_true(strlen(page) < 1000000);
    assert_int_equal(occurrences(page, "<section"), 9);
    assert_int_equal(occurrences(page, "not a medical device"), 1);
    assert_int_equal(occurrences(page, "://") + occurrences(page, "url("), 0);
    assert_int_equal(occurrences(page, "<details>"), occurrences(page, "</details>"));
    assert_int_equal(occurrences(page, "<div"), occurrences(page, "</div>"));
    assert_int_equal(occurrences(page, "Synthetic") + occurrences(page, ">optimistic<"), 0);
}

TEST(text_stays_text) {
    PRAD_SCRATCH(arena);
    made_up *made = make_up(&arena, "<script>\"'&%s", 0.8);
    made->report.leaks = made->report.images;
    const char *page = render(&arena, &made->report);
    assert_int_equal(occurrences(page, "<script"), 0);
    assert_true(occurrences(page, "script&gt;") > FEATURES);
    assert_int_equal(occurrences(page, "script&gt;"),
                     occurrences(page, "&lt;script&gt;&quot;&#39;&amp;%s"));
}

TEST(leaky_results_are_marked_wherever_they_appear) {
    PRAD_SCRATCH(arena);
    made_up *made = make_up(&arena, "x", 0.8);
    made->report.leaks = (prad_texts){1, (const char *[]){"Scaling saw every row"}};
    made->report.is_synthetic = true;
    const char *page = render(&arena, &made->report);
    assert_int_equal(occurrences(page, "Optimistic AUC 0.80"), 1);
    assert_int_equal(occurrences(page, "Scaling saw every row"), 1);
    assert_int_equal(occurrences(page, "Synthetic data"), 1);
    assert_int_equal(occurrences(page, ">optimistic</text>"), 2);
    static const char *const anchors[] = {"id=\"performance\"", "id=\"features\"",
                                          "id=\"comparison\"", "id=\"examples\""};
    for (size_t index = 0; index < PRAD_COUNT_OF(anchors); index++) {
        assert_true(section_has(page, anchors[index], ">optimistic</span>"));
    }
    assert_true(section_has(page, "id=\"single\"", ">in-sample</text>"));
}

TEST(missing_names_figures_and_parts_leave_no_trace) {
    static const double numbers[] = {NAN, INFINITY, 0, 1e300};
    for (size_t index = 0; index < PRAD_COUNT_OF(numbers); index++) {
        PRAD_SCRATCH(arena);
        const char *page =
            strstr(render(&arena, &make_up(&arena, NULL, numbers[index])->report), "<body>");
        require(page != NULL, "no body");
        assert_int_equal(
            occurrences(page, "(null)") + occurrences(page, "nan") + occurrences(page, "inf"), 0);
        assert_int_equal(
            occurrences(page, "=\"–") + occurrences(page, "M–") + occurrences(page, ":–"), 0);
    }
    PRAD_SCRATCH(arena);
    /* The methods and the checklists always have something to say. */
    assert_int_equal(occurrences(render(&arena, &(prad_report){0}), "<section"), 2);
}

TEST(remarks_are_grouped_and_none_is_lost) {
    PRAD_SCRATCH(arena);
    prad_row_remark remarks[] = {{"line 2", "T2: 12 voxels"},
                                 {"line 3", "T1: 12 voxels"},
                                 {"line 4", "T2: 7 voxels"},
                                 {"line 5", "T1: 12 voxels"}};
    const char *page = render(&arena, &(prad_report){.exclusions = {4, remarks}});
    assert_int_equal(occurrences(page, "class=\"remark\""), 2);
    assert_int_equal(occurrences(page, "line 3 · line 5"), 1);
    assert_int_equal(occurrences(page, "line 2: T2: 12 voxels<br>\nline 4: T2: 7 voxels"), 1);
}

static size_t decode_base64(const char *text, uint8_t *bytes) {
    size_t size = 0;
    unsigned bits = 0;
    for (int held = 0; *text != '=' && *text != '"'; text++) {
        const int value = *text >= 'a'   ? *text - 'a' + 26
                          : *text >= 'A' ? *text - 'A'
                          : *text >= '0' ? *text - '0' + 52
                          : *text == '+' ? 62
                                         : 63;
        bits = bits << 6 | (unsigned)value;
        held += 6;
        if (held >= 8) {
            held -= 8;
            bytes[size++] = (uint8_t)(bits >> held);
        }
    }
    return size;
}

TEST(a_picture_has_its_pixels_outline_and_proportions) {
    PRAD_SCRATCH(arena);
    const double image[WIDTH * HEIGHT] = {0, 10, NAN, 99};
    double feature[WIDTH * HEIGHT] = {5, 5, 5, 5, 5, 1};
    const uint8_t mask[WIDTH * HEIGHT] = {[WIDTH + 1] = 1};
    const prad_picture picture = {"",    "",      WIDTH, HEIGHT, 5,     20,
                                  image, feature, mask,  mask,   false, false};
    prad_text html = {.arena = &arena};
    assert_ok(prad_picture_draw(&html, &picture, &(prad_display){{0, 10}, {0, 1}}));
    /* 20 by 60 mm, in a square of 240 units. */
    assert_int_equal(occurrences(html.bytes, "translate(80.00 0.00) scale(20.0000 80.0000)"), 1);
    assert_int_equal(occurrences(html.bytes, "width=\"40.0\" height=\"4\""), 1);
    assert_int_equal(occurrences(html.bytes, ">10 mm<"), 1);
    assert_int_equal(occurrences(html.bytes, "lesion\" d=\"M2 1h-1M2 2h-1M1 2v-1M2 2v-1\""), 1);

    uint8_t file[4096];
    uint8_t pixels[WIDTH * HEIGHT][3];
    const size_t size = decode_base64(strstr(html.bytes, "base64,") + strlen("base64,"), file);
    png_image decoded = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&decoded, file, size));
    require(decoded.width == WIDTH && decoded.height == HEIGHT, "wrong size");
    decoded.format = PNG_FORMAT_RGB;
    assert_true(png_image_finish_read(&decoded, NULL, pixels, 0, NULL));
    const uint8_t expected[6][3] = {{0}, {255, 255, 255}, {0}, {255, 255, 255},
                                    {0}, {253, 231, 37}};
    assert_memory_equal(pixels, expected, sizeof expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sentence_gives_the_figure_the_classes_and_the_method),
        cmocka_unit_test(the_sentence_claims_no_more_than_the_interval_allows),
        cmocka_unit_test(a_full_page_is_repeatable_small_and_self_contained),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(leaky_results_are_marked_wherever_they_appear),
        cmocka_unit_test(missing_names_figures_and_parts_leave_no_trace),
        cmocka_unit_test(remarks_are_grouped_and_none_is_lost),
        cmocka_unit_test(a_picture_has_its_pixels_outline_and_proportions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
