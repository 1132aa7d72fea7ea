#include "report/plot.h"
#include "report/section.h"

static void add_families(const prad_report *report, const prad_image_survey *survey,
                         prad_text *html) {
    prad_element_table_begin(html, "numbers");
    prad_html_add(html,
                  "<thead><tr><th class=\"words\" colspan=\"3\">Families in the top %.3g%% "
                  "(%zu of %zu)<tbody>\n",
                  100 * report->top_share, survey->top_count, survey->features);
    for (size_t index = 0; index < survey->family_count; index++) {
        const prad_family_count *family = &survey->families[index];
        prad_html_add(html, "<tr><td class=\"words\">%s<td>%zu<td>", family->family, family->count);
        prad_element_bar(html, (double)family->count / (double)survey->top_count);
    }
    prad_element_table_end(html);
}

static void add_survey(const prad_report *report, const prad_image_survey *survey,
                       prad_text *html) {
    static const char *const kinds[] = {"texture", "first-order"};
    const prad_single_feature *best[] = {&survey->best_texture, &survey->best_first_order};
    prad_named_curve curves[PRAD_COUNT_OF(best)];
    size_t count = 0;
    for (size_t kind = 0; kind < PRAD_COUNT_OF(best); kind++) {
        if (best[kind]->name != NULL) {
            curves[count].curve = &best[kind]->curve;
            curves[count++].label = prad_html_plain(
                html->arena, "Best %s feature\n%s\nAUC %s %s", kinds[kind], best[kind]->name,
                prad_phrase_estimate(html->arena, &best[kind]->estimate),
                best[kind]->lower_is_positive ? "↓" : "↑");
        }
    }
    const bool is_named = survey->image != NULL && *survey->image != '\0';
    prad_html_add(html, "<figure class=\"card\"><h3>%s</h3>\n",
                  is_named ? survey->image : "All features");
    if (count > 0) {
        const char *title = prad_html_plain(html->arena, "Best single features %s", survey->image);
        prad_plot_roc(&(prad_canvas){html, "in-sample", title, report->figures}, curves, count,
                      210);
    }
    if (survey->family_count > 0) {
        add_families(report, survey, html);
    }
    prad_text_add(html, "</figure>\n");
}

prad_status prad_section_survey(const prad_report *report, prad_text *html) {
    if (report->tasks.count > 0) {
        return prad_section_of_tasks(report, prad_section_survey, html);
    }
    if (report->surveys.count == 0) {
        return PRAD_OK;
    }
    prad_html_add(html,
                  "<p>Each image’s features, ranked by their own AUC; ↑ marks one that is higher "
                  "in %s. <b>These figures are in-sample:</b> the best of many features, chosen "
                  "and measured on the same rows, looks good even in pure noise, and its interval "
                  "does not allow for the choice. Do not compare them with the model’s AUC.</p>\n"
                  "<div class=\"cards\">\n",
                  prad_phrase_class(report, true));
    for (size_t index = 0; index < report->surveys.count; index++) {
        add_survey(report, &report->surveys.items[index], html);
    }
    prad_text_add(html, "</div>\n");
    return PRAD_OK;
}
