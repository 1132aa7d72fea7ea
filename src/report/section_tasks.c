#include "report/section.h"

prad_status prad_section_of_tasks(const prad_report *report, prad_section *write, prad_text *html) {
    for (size_t index = 0; index < report->tasks.count; index++) {
        prad_report task = *report->tasks.items[index];
        task.figures = report->figures;
        prad_text part = {.arena = html->arena};
        PRAD_TRY(write(&task, &part));
        if (part.length > 0) {
            prad_element_fold_begin(html, task.headline->name);
            prad_text_add(html, part.bytes);
            prad_element_fold_end(html);
        }
    }
    return PRAD_OK;
}
