/* The parts of the page. One that has nothing to say writes nothing, and gets no heading. */
#ifndef PRAD_REPORT_SECTION_H
#define PRAD_REPORT_SECTION_H

#include "report/element.h"
#include "report/phrase.h"

typedef prad_status prad_section(const prad_report *report, prad_text *html);

prad_section prad_section_summary;
prad_section prad_section_cohort;
prad_section prad_section_flow;
prad_section prad_section_remarks;
prad_section prad_section_performance;
prad_section prad_section_features;
prad_section prad_section_survey;
prad_section prad_section_comparison;
prad_section prad_section_examples;
prad_section prad_section_methods;
prad_section prad_section_checklist;

/* For a plot of a validated result. */
static inline prad_canvas prad_section_canvas(const prad_report *report, const char *title,
                                              prad_text *html) {
    return (prad_canvas){html, prad_phrase_warning(report),
                         prad_html_plain(html->arena, "%s. %s", report->headline->name, title),
                         report->figures};
}

/* What `write` says of each of the report's tasks, folded away under its name. */
prad_status prad_section_of_tasks(const prad_report *report, prad_section *write, prad_text *html);

#endif
