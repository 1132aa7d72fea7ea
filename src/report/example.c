/* The pictures of one lesion, side by side. */
#include "report/element.h"
#include "report/phrase.h"

/* Pictures with one title share their scales. */
static prad_status fit_display(const prad_example *all, size_t examples,
                               const prad_picture *picture, prad_display *display) {
    PRAD_SCRATCH(scratch);
    const prad_picture **alike = NULL;
    size_t count = 0;
    for (size_t index = 0; index < examples; index++) {
        const prad_example *example = &all[index];
        for (size_t place = 0; place < example->pictures.count; place++) {
            const prad_picture *other = &example->pictures.items[place];
            if (other == picture || prad_phrase_is_same(other->title, picture->title)) {
                PRAD_GROW(&scratch, alike, count);
                alike[count++] = other;
            }
        }
    }
    return prad_picture_fit_display(alike, count, display);
}

prad_status prad_example_draw(prad_text *html, const prad_example *example, const prad_example *all,
                              size_t examples, const char *warning) {
    const size_t count = example->pictures.count;
    prad_html_add(html, "<div class=\"example\"><h3>%s</h3>\n<p>%s", example->title,
                  example->caption);
    prad_element_badge(html, warning);
    prad_text_add(html, "</p>\n");
    prad_picture_gallery_begin(html, count, false);
    for (size_t index = 0; index < count; index++) {
        prad_display display;
        PRAD_TRY(fit_display(all, examples, &example->pictures.items[index], &display));
        PRAD_TRY(prad_picture_draw(html, &example->pictures.items[index], &display));
    }
    prad_text_add(html, "</div></div>\n");
    return PRAD_OK;
}
