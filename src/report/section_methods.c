#include "report/section.h"

static void add_paragraph(prad_text *html, const char *heading, const prad_texts *sentences) {
    if (sentences->count > 0) {
        prad_html_add(html, "<h3>%s</h3>\n", heading);
        prad_element_list(html, "plain", sentences);
    }
}

static prad_status add_learning(const prad_report *report, prad_text *html) {
    add_paragraph(html, "Model", &report->model_methods);
    if (report->headline != NULL) {
        add_paragraph(html, "Validation", &report->headline->methods);
    }
    return prad_section_of_tasks(report, add_learning, html);
}

prad_status prad_section_methods(const prad_report *report, prad_text *html) {
    add_paragraph(html, "Images and features", &report->image_methods);
    PRAD_TRY(add_learning(report, html));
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
