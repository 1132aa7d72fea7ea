#include "report/section.h"

static void add_banners(const prad_report *report, prad_text *html) {
    if (report->is_synthetic) {
        prad_text_add(html, "<div class=\"banner synthetic\"><b>Synthetic data.</b> These exams "
                            "are computer-made phantoms. The figures show how the analysis works, "
                            "and say nothing about patients.</div>\n");
    }
    if (report->is_external) {
        prad_text_add(html, "<p class=\"aside\">A saved model names no patients, so this is an "
                            "external validation only if you know that none of these was used to "
                            "train it.</p>\n");
    }
    if (report->leaks.count > 0) {
        prad_text_add(html, "<div class=\"banner leaky\"><b>These results are optimistic.</b> "
                            "The protocol lets what is tested inform the model:\n");
        prad_element_list(html, "plain", &report->leaks);
        prad_text_add(html, "Expect less on new patients. The figure to report comes from "
                            "<code>--protocol leak-free</code>.</div>\n");
    }
}

static void add_fact(prad_text *html, const char *name, const char *value) {
    if (value != NULL && *value != '\0') {
        prad_html_add(html, "<div><dt>%s</dt><dd>%s</dd></div>\n", name, value);
    }
}

prad_status prad_section_summary(const prad_report *report, prad_text *html) {
    prad_arena *arena = html->arena;
    prad_html_add(html, "<p class=\"brand\">prostrad report%s</p>\n<h1>%s</h1>\n",
                  report->is_external ? " · external validation" : "", report->title);
    prad_html_add(html, "<p class=\"result\">%s</p>\n", prad_report_sentence(arena, report));
    add_banners(report, html);
    prad_text_add(html, "<dl class=\"facts\">\n");
    add_fact(html, "Table", report->source);
    add_fact(html, "Images", prad_texts_join(arena, &report->images, 12));
    if (report->headline != NULL) {
        add_fact(html, "Features", prad_html_plain(arena, "%zu", report->headline->features));
    }
    add_fact(html, "Protocol",
             report->headline != NULL ? report->headline->protocol : report->protocol);
    if (report->exclusions.count > 0) {
        add_fact(html, "Left out", prad_phrase_count(arena, report->exclusions.count, "row"));
    }
    prad_text_add(html, "</dl>\n");
    return PRAD_OK;
}
