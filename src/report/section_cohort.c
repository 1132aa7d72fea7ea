#include "report/section.h"

/* Tasks with classes of their own have no one count of positives. */
static void add_group(const prad_report *report, prad_text *html, const prad_cohort_group *group,
                      bool starts) {
    const size_t rows = group->negatives + group->positives;
    const double share = (double)group->positives / (double)rows;
    prad_html_add(html, "<tr%s><th>%s<td class=\"words\">%s<td>%zu",
                  starts ? "" : " class=continued", starts ? group->heading : "", group->name,
                  group->patients);
    if (!report->is_by_patient) {
        prad_html_add(html, "<td>%zu", rows);
    }
    if (!report->has_grade_sets) {
        prad_html_add(html, "<td>%zu<td>%zu<td>%s<td>", group->negatives, group->positives,
                      prad_phrase_share(html->arena, share));
        prad_element_bar(html, share);
    }
    prad_text_add(html, "\n");
}

static void add_header(const prad_report *report, prad_text *html) {
    prad_element_table_begin(html, report->has_grade_sets ? "numbers narrow" : "numbers");
    prad_text_add(html, "<thead><tr><th colspan=\"2\"><th>Patients");
    if (!report->is_by_patient) {
        prad_html_add(html, "<th class=\"capital\">%ss", prad_phrase_row(report));
    }
    if (!report->has_grade_sets) {
        prad_html_add(html, "<th>%s<th>%s<th colspan=\"2\">Share positive",
                      prad_phrase_class(report, false), prad_phrase_class(report, true));
    }
    prad_text_add(html, "<tbody>\n");
}

prad_status prad_section_cohort(const prad_report *report, prad_text *html) {
    const prad_evaluation *headline = report->headline;
    if (headline == NULL) {
        return PRAD_OK;
    }
    prad_html_add(html, "<p>The analysis has %s.", prad_phrase_size(html->arena, report));
    if (report->table_rows > headline->rows) {
        prad_html_add(html, " The table has %zu rows, %zu of them without a label.",
                      report->table_rows, report->unlabelled_rows);
    }
    prad_text_add(html, "</p>\n");
    add_header(report, html);
    const prad_cohort_group all = {"All", "", headline->rows - headline->positives,
                                   headline->positives, headline->patients};
    add_group(report, html, &all, true);
    for (size_t index = 0; index < report->groups.count; index++) {
        const prad_cohort_group *group = &report->groups.items[index];
        add_group(report, html, group,
                  index == 0 || !prad_phrase_is_same(group->heading, group[-1].heading));
    }
    prad_element_table_end(html);
    if (report->groups.count > 0 && !report->is_by_patient) {
        prad_text_add(html, "<p class=\"aside\">A patient can count in several lines.</p>\n");
    }
    return PRAD_OK;
}
