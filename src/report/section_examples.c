#include "report/chart.h"
#include "report/picture.h"
#include "report/section.h"

static bool shows_gland(const prad_report *report) {
    for (size_t index = 0; index < report->examples.count; index++) {
        const prad_example *example = &report->examples.items[index];
        for (size_t picture = 0; picture < example->pictures.count; picture++) {
            if (example->pictures.items[picture].gland != NULL) {
                return true;
            }
        }
    }
    return false;
}

prad_status prad_section_examples(const prad_report *report, prad_text *html) {
    if (report->examples.count == 0) {
        return PRAD_OK;
    }
    prad_text_add(
        html,
        "<p>Images are in grey and feature maps in colour, with anterior at the top and "
        "the patient’s left on the right. An image or map has the same scale in every "
        "example, and values beyond it take the colour of its ends.</p>\n<div class=\"keys\">\n");
    const prad_example *first = report->examples.items;
    const bool is_patch = first->pictures.count > 0 && first->pictures.items[0].marks_centre;
    prad_chart_key(html, "lesion", false, is_patch ? "Patch and its centre" : "Lesion");
    if (shows_gland(report)) {
        prad_chart_key(html, "gland", false, "Gland");
    }
    prad_text_add(html, "</div>\n");
    for (size_t index = 0; index < report->examples.count; index++) {
        PRAD_TRY(prad_example_draw(html, &report->examples.items[index], report->examples.items,
                                   report->examples.count, prad_phrase_warning(report)));
    }
    return PRAD_OK;
}
