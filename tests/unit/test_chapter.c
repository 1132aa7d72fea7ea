#include "support/check.h"

#include "report/chapter.h"

enum {
    COUNT = 24
};

/* A page with every element, in which every text is `name` and the figures scale with `number`. */
static const char *render(prad_arena *arena, const char *name, double number) {
    double x[COUNT];
    double y[COUNT];
    bool positive[COUNT];
    uint8_t mask[COUNT];
    for (size_t index = 0; index < COUNT; index++) {
        x[index] = number * (double)index;
        y[index] = number * sin((double)index);
        mask[index] = positive[index] = index % 3 == 0;
    }
    const char *names[] = {name, name, NULL};
    const prad_texts two = {2, names};
    const prad_plot_axis axis = {.title = name};
    const prad_point_series series[] = {{name, COUNT, x, y, false, NULL, NULL},
                                        {name, COUNT, x, y, true, y, x}};
    const prad_viewer_layer layers[] = {{name, NULL, 0, 0}, {name, y, 0, 1}};
    prad_chapter chapter = {.title = name, .warning = "optimistic", .html.arena = arena};
    prad_chapter_heading(&chapter, "%s", name);
    prad_chapter_paragraph(&chapter, "%s %.2f", name, number);
    prad_chapter_table_begin(&chapter, names);
    prad_chapter_row(&chapter, "%s", name);
    prad_chapter_words(&chapter, "%s", name);
    prad_chapter_p_value(&chapter, number / 1e4);
    prad_chapter_shaded_count(&chapter, 3, number);
    prad_chapter_table_end(&chapter);
    prad_chapter_points(
        &chapter, name,
        &(prad_point_plot){axis, axis, 2, series, 1, &(prad_plot_rule){number, false}});
    prad_chapter_boxes(&chapter, name,
                       &(prad_box_plot){axis, two, (prad_numbers[]){{COUNT, x}, {COUNT, y}}});
    prad_chapter_bars(&chapter, name, &(prad_bar_plot){axis, two, two, y + 1});
    prad_chapter_waterfall(&chapter, name,
                           &(prad_two_classes){name, COUNT, y, positive, {name, name}});
    prad_chapter_null(&chapter, name, &(prad_null_plot){name, {COUNT, y}, number});
    assert_ok(prad_chapter_viewer(
        &chapter, &(prad_viewer){name, name, 4, 2, 3, 1, 1, 1, x, mask, NULL, 2, layers}));
    prad_text html = {.arena = arena};
    assert_ok(prad_chapters_render("test", name, name, &(prad_chapters){1, &chapter}, &html, NULL));
    return strstr(html.bytes, "<body>");
}

TEST(text_stays_text_and_every_figure_is_marked) {
    PRAD_SCRATCH(arena);
    const char *page = render(&arena, "<b>\"%s", 1);
    assert_null(strstr(page, "<b>"));
    assert_non_null(strstr(page, "<td>&lt;0.001"));
    assert_int_equal(occurrences(page, ">optimistic<"), 6);
    assert_int_equal(occurrences(page, " hidden>"), 2);
}

TEST(no_figure_breaks_a_drawing) {
    static const double numbers[] = {0, 1e-300, 1e300, NAN, INFINITY};
    for (size_t index = 0; index < PRAD_COUNT_OF(numbers); index++) {
        PRAD_SCRATCH(arena);
        const char *page = render(&arena, "name", numbers[index]);
        assert_null(strstr(page, "M–"));
        assert_null(strstr(page, "\"–"));
        assert_null(strstr(page, "V–"));
    }
}

TEST(a_box_spans_the_quartiles_and_its_whiskers_leave_out_far_values) {
    PRAD_SCRATCH(arena);
    prad_text html = {.arena = &arena};
    const prad_numbers values = {6, (double[]){3, 10, NAN, 1, 2, 4}};
    prad_plot_boxes(&(prad_canvas){.html = &html},
                    &(prad_box_plot){{"", 0, 10}, {1, (const char *[]){""}}, &values});
    /* A unit is 28.8 pixels. */
    assert_non_null(strstr(html.bytes, "class=\"box\" d=\"M57.6 32.0V8.0H115.2"));
    assert_non_null(strstr(html.bytes, "whisker\" points=\"28.8,20.0 115.2,20.0 "));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stays_text_and_every_figure_is_marked),
        cmocka_unit_test(no_figure_breaks_a_drawing),
        cmocka_unit_test(a_box_spans_the_quartiles_and_its_whiskers_leave_out_far_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
