/* Writing HTML and SVG so that what a user typed can only ever be text. */
#ifndef PRAD_CODEC_HTML_H
#define PRAD_CODEC_HTML_H

#include "base/text.h"

#include <stdarg.h>

/* Appends `format`, which is markup, as printf would in the C locale. It knows these conversions:
 *   %s    text, escaped for an element or a quoted attribute; nothing for NULL
 *   %d and %zu
 *   %.2f and %.*f; a dash for a number that is not finite
 *   %.3g  that many significant digits, in their shortest form
 *   %% */
void prad_html_add(prad_text *html, const char *format, ...) PRAD_PRINTF(2);

/* The same conversions without the escaping, for text that is not yet part of a page. Never NULL:
 * a failed allocation marks the arena. */
const char *prad_html_plain(prad_arena *arena, const char *format, ...) PRAD_PRINTF(2);

const char *prad_html_plain_from(prad_arena *arena, const char *format, va_list *arguments);

#endif
