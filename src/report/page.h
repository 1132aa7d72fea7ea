/* The frame of a self-contained page. */
#ifndef PRAD_REPORT_PAGE_H
#define PRAD_REPORT_PAGE_H

#include "base/text.h"

void prad_page_begin(prad_text *html, const char *kind, const char *title);
void prad_page_end(prad_text *html);

/* A page of sections, with a link to each below the header. */
typedef struct prad_page {
    prad_text header;
    prad_text links;
    prad_text body;
} prad_page;

static inline prad_page prad_page_start(prad_arena *arena) {
    return (prad_page){{.arena = arena}, {.arena = arena}, {.arena = arena}};
}

/* An empty section is left out. */
void prad_page_add_section(prad_page *page, const char *anchor, const char *heading,
                           const prad_text *html);

prad_status prad_page_render(const prad_page *page, const char *kind, const char *title,
                             prad_text *html);

#endif
