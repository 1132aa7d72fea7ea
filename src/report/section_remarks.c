#include "report/remarks.h"
#include "report/section.h"

prad_status prad_section_remarks(const prad_report *report, prad_text *html) {
    PRAD_TRY(prad_section_flow(report, html));
    PRAD_TRY(prad_remarks_add(html, "Rows left out", &report->exclusions));
    const prad_texts none = {0};
    const prad_texts *lists[] = {&report->notes,
                                 report->headline != NULL ? &report->headline->notes : &none};
    prad_texts notes = {0};
    for (size_t list = 0; list < PRAD_COUNT_OF(lists); list++) {
        for (size_t index = 0; index < lists[list]->count; index++) {
            const char *note = lists[list]->items[index];
            if (note != NULL && !prad_texts_has(&notes, note)) {
                PRAD_TRY(prad_texts_add(html->arena, &notes, note));
            }
        }
    }
    if (notes.count > 0) {
        prad_text_add(html, "<h3>Notes on the analysis</h3>\n");
        prad_element_list(html, "plain", &notes);
    }
    return prad_remarks_add(html, "Notes on rows that stayed", &report->row_notes);
}
