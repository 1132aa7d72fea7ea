#include "report/page.h"

#include "base/embedded.h"
#include "codec/html.h"
#include "report/viewer.h"

/* The policy has the browser refuse the network and every script but the slider's, whatever the
 * page holds. */
void prad_page_begin(prad_text *html, const char *kind, const char *title) {
    prad_html_add(html,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
                  "script-src 'sha256-" PRAD_VIEWER_SCRIPT_SHA256 "'\">\n"
                  "<title>prostrad %s: %s</title>\n<style>\n",
                  kind, title);
    for (const prad_embedded_file *asset = prad_report_assets; asset->name != NULL; asset++) {
        prad_text_add(html, asset->text);
    }
    prad_text_add(html, "</style>\n</head>\n<body>\n");
}

void prad_page_end(prad_text *html) {
    prad_text_add(
        html, "<footer>Made by prostrad " PRAD_VERSION
              ", which is research software, not a medical device.</footer>\n</body>\n</html>\n");
}

void prad_page_add_section(prad_page *page, const char *anchor, const char *heading,
                           const prad_text *html) {
    if (html->length > 0) {
        prad_html_add(&page->links, "<a href=\"#%s\">%s</a>\n", anchor, heading);
        prad_html_add(&page->body, "<section id=\"%s\">\n<h2>%s</h2>\n", anchor, heading);
        prad_text_add_bytes(&page->body, html->bytes, html->length);
        prad_text_add(&page->body, "</section>\n");
    }
}

prad_status prad_page_render(const prad_page *page, const char *kind, const char *title,
                             prad_text *html) {
    PRAD_TRY(prad_arena_status(page->body.arena));
    prad_page_begin(html, kind, title);
    prad_text_add_format(html, "<header>\n%s</header>\n<nav>\n%s</nav>\n<main>\n%s</main>\n",
                         prad_text_get(&page->header), prad_text_get(&page->links),
                         prad_text_get(&page->body));
    prad_page_end(html);
    return prad_arena_status(html->arena);
}
