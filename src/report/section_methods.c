#include "report/section.h"

#include <string.h>

static void add_sentences(prad_text *html, const prad_texts *sentences) {
    for (size_t index = 0; index < sentences->count; index++) {
        const char *sentence = sentences->items[index];
        const size_t length = sentence != NULL ? strlen(sentence) : 0;
        prad_html_add(html, "%s%s\n", sentence,
                      length > 0 && sentence[length - 1] != '.' ? "." : "");
    }
}

static void add_opening(const prad_report *report, prad_text *html) {
    const prad_evaluation *headline = report->headline;
    prad_html_add(html, "The analysis was done with prostrad " PRAD_VERSION
                        ", whose recipe file holds every setting.\n");
    if (headline == NULL) {
        return;
    }
    prad_html_add(html, "It included %s", prad_phrase_size(html->arena, report));
    if (!report->has_grade_sets) {
        prad_html_add(html, ", and compared %s (n = %zu) with %s (n = %zu)",
                      prad_phrase_class(report, true), headline->positives,
                      prad_phrase_class(report, false), headline->rows - headline->positives);
    }
    prad_text_add(html, ".\n");
    if (report->is_by_patient) {
        prad_text_add(html, "Each patient had one label, and scored as their highest lesion.\n");
    }
}

static prad_status add_learning(const prad_report *report, prad_text *html) {
    prad_text_add(html, "<p>");
    add_sentences(html, &report->model_methods);
    if (report->headline != NULL) {
        prad_text_add(html, "</p>\n<p>");
        add_sentences(html, &report->headline->methods);
    }
    prad_text_add(html, "</p>\n");
    return prad_section_of_tasks(report, add_learning, html);
}

prad_status prad_section_methods(const prad_report *report, prad_text *html) {
    prad_text_add(html, "<p class=\"aside\">Written from the recipe as it ran, as a draft for your "
                        "paper.</p>\n<div class=\"prose\"><p>");
    add_opening(report, html);
    add_sentences(html, &report->image_methods);
    prad_text_add(html, "</p>\n");
    PRAD_TRY(add_learning(report, html));
    prad_text_add(html, "</div>\n");
    if (report->citation != NULL && *report->citation != '\0') {
        prad_html_add(html, "<h3>Source of the method</h3>\n<p>%s</p>\n", report->citation);
    }
    const prad_texts *columns = &report->feature_columns;
    if (columns->count > 0) {
        prad_element_fold_begin(
            html, prad_html_plain(html->arena, "Columns taken as features (%zu)", columns->count));
        prad_html_add(html, "<p class=\"name\">%s</p>\n",
                      prad_texts_join(html->arena, columns, columns->count));
        prad_element_fold_end(html);
    }
    if (report->recipe_yaml != NULL) {
        prad_element_fold_begin(html, "The recipe, with every setting");
        prad_html_add(html, "<pre>%s</pre>\n", report->recipe_yaml);
        prad_element_fold_end(html);
    }
    return PRAD_OK;
}
