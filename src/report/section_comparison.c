#include "report/colour.h"
#include "report/section.h"

#include <math.h>

static void add_cell(const prad_evaluation *cell, prad_text *html) {
    if (cell == NULL) {
        prad_text_add(html, "<td>–");
        return;
    }
    /* White at chance, and at 1 still light enough to read on. */
    const double strength = fmax(cell->estimate.auc - 0.5, 0);
    prad_text_add(html, "<td style=\"background:");
    prad_colour_add(html, prad_colour_at(&prad_scale_diverging, 0.5 - 0.7 * strength));
    prad_html_add(html, "\">%s", prad_phrase_estimate(html->arena, &cell->estimate));
}

static void add_comparison(const prad_report *report, const prad_comparison *comparison,
                           prad_text *html) {
    prad_html_add(html, "<figure><h3>%s", comparison->title);
    prad_element_badge(html, prad_phrase_warning(report));
    prad_text_add(html, "</h3>\n");
    prad_element_table_begin(html, "numbers shaded");
    prad_text_add(html, "<thead><tr><th class=\"words\">Images");
    for (size_t column = 0; column < comparison->columns.count; column++) {
        prad_html_add(html, "<th>%s", comparison->columns.items[column]);
    }
    prad_text_add(html, "<tbody>");
    for (size_t row = 0; row < comparison->rows.count; row++) {
        prad_html_add(html, "\n<tr><th>%s", comparison->rows.items[row]);
        for (size_t column = 0; column < comparison->columns.count; column++) {
            add_cell(comparison->cells[row * comparison->columns.count + column], html);
        }
    }
    prad_element_table_end(html);
    prad_text_add(html, "</figure>\n");
}

prad_status prad_section_comparison(const prad_report *report, prad_text *html) {
    if (report->tasks.count > 0) {
        return prad_section_of_tasks(report, prad_section_comparison, html);
    }
    if (report->comparisons.count == 0) {
        return PRAD_OK;
    }
    prad_text_add(html, "<p>Each cell is the AUC of one model with its 95% interval; darker is "
                        "higher. <b>Picking the best cell is optimistic,</b> because part of its "
                        "lead is luck. Report the model that was fixed in advance, or test the "
                        "pick on new patients.</p>\n");
    for (size_t index = 0; index < report->comparisons.count; index++) {
        add_comparison(report, &report->comparisons.items[index], html);
    }
    return PRAD_OK;
}
