#include "io/encoding.h"

#include "base/text.h"
#include "base/utf8.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>

static size_t line_at(const char *text, size_t offset) {
    size_t line = 1;
    for (size_t index = 0; index < offset; index++) {
        line +=
            text[index] == '\r' || (text[index] == '\n' && (index == 0 || text[index - 1] != '\r'));
    }
    return line;
}

static prad_status convert(prad_arena *arena, const char *encoding, size_t limit, prad_bytes *text,
                           prad_error *error) {
    size_t room = text->size < limit / 4 ? 4 * text->size : limit;
    prad_bytes source = *text;
    PRAD_NEW_UNSET(arena, text->data, room + 1);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "--encoding '%s' is unknown. Give a name that `iconv -l` lists, such as "
                         "windows-1252 or utf-16",
                         encoding);
    }
    char *end = text->data;
    const int cause =
        iconv(converter, &source.data, &source.size, &end, &room) == SIZE_MAX ? errno : 0;
    iconv_close(converter);
    *end = '\0';
    text->size = (size_t)(end - text->data);
    if (cause == E2BIG) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "as UTF-8 the text passes the limit of %zu MiB. Split the file",
                         limit >> 20);
    }
    if (cause != 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "line %zu: the text is not valid %s. Check --encoding",
                         line_at(text->data, text->size), encoding);
    }
    return PRAD_OK;
}

enum {
    BLOCK = 64
};

/* Without a branch, so that the compiler makes vectors of it. */
static bool is_ascii_block(const unsigned char *bytes) {
    unsigned char high = 0;
    for (size_t index = 0; index < BLOCK; index++) {
        high |= bytes[index] | (unsigned char)(bytes[index] - 1);
    }
    return high < 0x80;
}

/* iconv could check this too, but would take longer than all the rest of reading a table. */
static size_t valid_length(const prad_bytes *text) {
    const unsigned char *bytes = (const unsigned char *)text->data;
    size_t offset = 0;
    for (size_t step = 1; step > 0; offset += step) {
        step = text->size - offset >= BLOCK && is_ascii_block(bytes + offset)
                   ? BLOCK
                   : prad_utf8_character_length(bytes + offset);
    }
    return offset;
}

prad_status prad_text_decode(prad_arena *arena, const char *encoding, size_t limit,
                             prad_bytes *text, prad_error *error) {
    if (encoding != NULL) {
        PRAD_TRY(convert(arena, encoding, limit, text, error));
    }
    const size_t valid = valid_length(text);
    if (valid < text->size) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "line %zu: %s. Save the file as CSV UTF-8, or name its encoding, as in "
                         "--encoding windows-1252 or --encoding utf-16",
                         line_at(text->data, valid),
                         text->data[valid] == '\0' ? "there is a zero byte, which UTF-8 text lacks"
                                                   : "the text is not UTF-8");
    }
    static const char mark[] = "\uFEFF";
    if (prad_starts_with(text->data, mark)) {
        text->data += strlen(mark);
        text->size -= strlen(mark);
    }
    return PRAD_OK;
}
