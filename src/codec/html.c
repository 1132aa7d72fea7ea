#include "codec/html.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void (*text_writer)(prad_text *text, const char *more);

static void add_escaped(prad_text *html, const char *text) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (;;) {
        const size_t length = strcspn(text, special);
        prad_text_add_bytes(html, text, length);
        if (text[length] == '\0') {
            return;
        }
        prad_text_add(html, entities[strchr(special, text[length]) - special]);
        text += length + 1;
    }
}

/* printf's decimal mark follows the locale, so only the digits on each side of it are kept. */
static void add_fixed(prad_text *text, double number, int decimals) {
    char digits[64];
    const int length = snprintf(digits, sizeof digits, "%.*f", decimals, fabs(number));
    if ((size_t)length >= sizeof digits) {
        prad_text_add_number(text, number);
        return;
    }
    prad_text_add(text, number < 0 && strpbrk(digits, "123456789") != NULL ? "-" : "");
    prad_text_add_bytes(text, digits, strspn(digits, "0123456789"));
    prad_text_add(text, decimals > 0 ? "." : "");
    prad_text_add(text, digits + length - decimals);
}

static void add_significant(prad_text *text, double number, int digits) {
    char rounded[64];
    snprintf(rounded, sizeof rounded, "%.*e", digits - 1, number);
    prad_text_add_number(text, strtod(rounded, NULL));
}

/* `format` follows a "%.". Returns its last character. */
static const char *add_real(prad_text *text, const char *format, va_list *arguments) {
    const int precision = *format == '*' ? va_arg(*arguments, int) : *format - '0';
    const double number = va_arg(*arguments, double);
    if (!isfinite(number)) {
        prad_text_add(text, "–");
    } else if (format[1] == 'f') {
        add_fixed(text, number, precision);
    } else {
        add_significant(text, number, precision);
    }
    return format + 1;
}

static void add_converted(prad_text *text, text_writer add_text, const char *format,
                          va_list *arguments) {
    for (const char *mark; (mark = strchr(format, '%')) != NULL; format++) {
        prad_text_add_bytes(text, format, (size_t)(mark - format));
        format = mark + 1;
        if (*format == 's') {
            const char *more = va_arg(*arguments, const char *);
            add_text(text, more != NULL ? more : "");
        } else if (*format == 'd') {
            prad_text_add_format(text, "%d", va_arg(*arguments, int));
        } else if (*format == 'z') {
            prad_text_add_format(text, "%zu", va_arg(*arguments, size_t));
            format++;
        } else if (*format == '.') {
            format = add_real(text, format + 1, arguments);
        } else {
            prad_text_add(text, "%");
        }
    }
    prad_text_add(text, format);
}

void prad_html_add(prad_text *html, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_converted(html, add_escaped, format, &arguments);
    va_end(arguments);
}

const char *prad_html_plain_from(prad_arena *arena, const char *format, va_list *arguments) {
    prad_text text = {.arena = arena};
    add_converted(&text, prad_text_add, format, arguments);
    return prad_text_get(&text);
}

const char *prad_html_plain(prad_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = prad_html_plain_from(arena, format, &arguments);
    va_end(arguments);
    return text;
}
