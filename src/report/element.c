#include "report/element.h"

#include "num/clamp.h"

#include <math.h>

void prad_element_table_begin(prad_text *html, const char *style) {
    prad_html_add(html, "<div class=\"scroll\"><table class=\"%s\">\n", style);
}

void prad_element_table_end(prad_text *html) {
    prad_text_add(html, "</table></div>\n");
}

void prad_element_fold_begin(prad_text *html, const char *summary) {
    prad_html_add(html, "<details><summary>%s</summary>\n", summary);
}

void prad_element_fold_end(prad_text *html) {
    prad_text_add(html, "</details>\n");
}

void prad_element_list(prad_text *html, const char *style, const prad_texts *items) {
    prad_html_add(html, "<ul class=\"%s\">\n", style);
    for (size_t index = 0; index < items->count; index++) {
        prad_html_add(html, "<li>%s</li>\n", items->items[index]);
    }
    prad_text_add(html, "</ul>\n");
}

void prad_element_badge(prad_text *html, const char *warning) {
    if (warning != NULL) {
        prad_html_add(html, " <span class=\"badge\">%s</span>", warning);
    }
}

/* NaN becomes 0. */
static double percent(double share) {
    return 100 * prad_clamp(share, 0, 1);
}

static void add_span(prad_text *html, const char *style, double from, double to) {
    prad_html_add(html, "<i class=\"%s\" style=\"left:%.1f%%;width:%.1f%%\"></i>", style,
                  percent(from), percent(to) - percent(from));
}

void prad_element_bar(prad_text *html, double share) {
    prad_text_add(html, "<span class=\"track\">");
    add_span(html, "bar", 0, share);
    prad_text_add(html, "</span>");
}

void prad_element_signed_bar(prad_text *html, double share) {
    prad_text_add(html, "<span class=\"track halved\">");
    if (isfinite(share)) {
        add_span(html, share > 0 ? "rising" : "falling", 0.5 + fmin(share, 0) / 2,
                 0.5 + fmax(share, 0) / 2);
    }
    prad_text_add(html, "</span>");
}

void prad_element_interval(prad_text *html, const prad_estimate *estimate) {
    prad_text_add(html, "<span class=\"track halved\">");
    if (isfinite(estimate->low) && isfinite(estimate->high)) {
        add_span(html, "interval", estimate->low, estimate->high);
    }
    if (isfinite(estimate->auc)) {
        add_span(html, "dot", estimate->auc, estimate->auc);
    }
    prad_text_add(html, "</span>");
}
