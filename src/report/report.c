#include "report/phrase.h"
#include "report/section.h"

static const struct {
    const char *anchor;
    const char *heading;
    prad_section *write;
} sections[] = {
    {"cohort", "Cohort", prad_section_cohort},
    {"notes", "Exclusions and notes", prad_section_remarks},
    {"performance", "Performance", prad_section_performance},
    {"features", "Chosen features", prad_section_features},
    {"single", "Single features", prad_section_survey},
    {"comparison", "Comparison", prad_section_comparison},
    {"examples", "Examples", prad_section_examples},
    {"methods", "Methods", prad_section_methods},
    {"checklists", "Checklists", prad_section_checklist},
};

prad_status prad_report_add_chapter(prad_arena *arena, prad_report *report, const char *title,
                                    prad_chapter **chapter) {
    prad_chapters *chapters = &report->chapters;
    PRAD_GROW(arena, chapters->items, chapters->count);
    *chapter = &chapters->items[chapters->count++];
    **chapter =
        (prad_chapter){.title = title, .warning = prad_phrase_warning(report), .html.arena = arena};
    return PRAD_OK;
}

prad_status prad_report_render(prad_arena *arena, const prad_report *report, prad_text *html) {
    PRAD_SCRATCH(scratch);
    prad_page page = prad_page_start(&scratch);
    PRAD_TRY(prad_section_summary(report, &page.header));
    for (size_t index = 0; index < PRAD_COUNT_OF(sections); index++) {
        prad_text part = {.arena = &scratch};
        PRAD_TRY(sections[index].write(report, &part));
        prad_page_add_section(&page, sections[index].anchor, sections[index].heading, &part);
        if (sections[index].write == prad_section_performance) {
            PRAD_TRY(prad_chapters_add_to(&page, &report->chapters, report->figures));
        }
    }
    if (html->arena == NULL) {
        html->arena = arena;
    }
    return prad_page_render(&page, "report", report->title, html);
}
