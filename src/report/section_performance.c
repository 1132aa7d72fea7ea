#include "report/plot.h"
#include "report/section.h"

static const char *kind_of_score(const prad_report *report) {
    return report->is_external ? "Score of the saved model" : "Held-out score";
}

static prad_status add_curves(const prad_report *report, prad_text *html) {
    const size_t count = 1 + report->baselines.count;
    prad_named_curve *curves = NULL;
    PRAD_NEW(html->arena, curves, count);
    for (size_t index = 0; index < count; index++) {
        const prad_evaluation *shown =
            index == 0 ? report->headline : &report->baselines.items[index - 1];
        curves[index].curve = &shown->curve;
        curves[index].label =
            prad_html_plain(html->arena, "%s%s: AUC %.2f", index == 0 ? "Model" : "Baseline – ",
                            index == 0 ? "" : shown->name, shown->estimate.auc);
    }
    prad_text_add(html, "<figure><h3>ROC curve</h3>\n");
    const prad_canvas canvas = prad_section_canvas(report, "ROC curve", html);
    prad_plot_roc(&canvas, curves, count, 340);
    prad_text_add(html, "</figure>\n");
    return PRAD_OK;
}

static void add_scores(const prad_report *report, prad_text *html) {
    const prad_two_classes classes = {
        .title = kind_of_score(report),
        .count = report->headline->rows,
        .values = report->headline->scores,
        .positive = report->positive,
        .names = {prad_phrase_class(report, false), prad_phrase_class(report, true)},
    };
    prad_text_add(html, "<figure><h3>Scores by class</h3>\n");
    const prad_canvas canvas = prad_section_canvas(report, "Scores by class", html);
    prad_plot_histogram(&canvas, &classes);
    prad_text_add(html, "</figure>\n");
}

static void add_estimate(prad_text *html, const char *role, const char *name,
                         const prad_estimate *estimate) {
    prad_html_add(html, "<tr><th>%s<td class=\"words\">%s<td>%s<td class=\"wide\">", role, name,
                  prad_phrase_estimate(html->arena, estimate));
    prad_element_interval(html, estimate);
    prad_text_add(html, "\n");
}

static void add_evaluation(prad_text *html, const char *role, const prad_evaluation *evaluation) {
    add_estimate(html, role, evaluation->name, &evaluation->estimate);
    for (size_t index = 0; index < evaluation->secondary_count; index++) {
        add_estimate(html, "", evaluation->secondary[index].name,
                     &evaluation->secondary[index].estimate);
    }
}

static void add_estimates(const prad_report *report, prad_text *html) {
    prad_element_table_begin(html, "numbers");
    prad_text_add(html, "<thead><tr><th colspan=\"2\"><th>AUC (95% interval)");
    prad_element_badge(html, prad_phrase_warning(report));
    prad_text_add(html, "<th><span class=\"ends\"><span>0</span><span>0.5</span><span>1</span>"
                        "</span><tbody>\n");
    add_evaluation(html, report->tasks.count > 0 ? "Mean" : "Model", report->headline);
    for (size_t index = 0; index < report->tasks.count; index++) {
        const prad_evaluation *task = report->tasks.items[index]->headline;
        add_estimate(html, index == 0 ? "Tasks" : "",
                     prad_html_plain(html->arena, "%s (%zu of %zu)", task->name, task->positives,
                                     task->rows),
                     &task->estimate);
    }
    for (size_t index = 0; index < report->baselines.count; index++) {
        const prad_evaluation *baseline = &report->baselines.items[index];
        add_estimate(html, index == 0 ? "Baselines" : "", baseline->name, &baseline->estimate);
    }
    prad_element_table_end(html);
}

prad_status prad_section_performance(const prad_report *report, prad_text *html) {
    if (report->headline == NULL) {
        return PRAD_OK;
    }
    add_estimates(report, html);
    if (report->tasks.count > 0) {
        prad_text_add(html,
                      "<p class=\"aside\">Beside each task are its positives and all its "
                      "rows. The best of many tasks is partly luck, so go by the mean.</p>\n");
        return prad_section_of_tasks(report, prad_section_performance, html);
    }
    prad_text_add(html, "<div class=\"pair\">\n");
    if (report->headline->curve.count > 0) {
        PRAD_TRY(add_curves(report, html));
    }
    if (report->headline->scores != NULL && report->positive != NULL) {
        add_scores(report, html);
    }
    prad_html_add(html, "</div>\n<p class=\"aside\">A higher score points to %s. %s</p>\n",
                  prad_phrase_class(report, true),
                  report->is_external || prad_evaluation_is_one_split(report->headline)
                      ? ""
                      : "Held-out scores come from many models, so read no threshold from them.");
    return PRAD_OK;
}
