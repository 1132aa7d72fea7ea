#include "workflow/cache/record.h"

#include "codec/json.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

const char prad_problem_elsewhere[] = "it failed in an earlier stage, which told the cause";

/* What follows a piece of text, other than the number of a folder. */
static const size_t text_ends = SIZE_MAX;
static const size_t no_text = SIZE_MAX;

void prad_record_add(prad_record *record, const void *data, size_t size) {
    if (size > 0) {
        prad_text_add_bytes(&record->bytes, data, size);
    }
}

void prad_record_add_text(prad_record *record, const char *text) {
    const size_t length = text != NULL ? strlen(text) : no_text;
    PRAD_RECORD_ADD(record, length);
    prad_record_add(record, text, text != NULL ? length : 0);
}

prad_status prad_record_add_document(prad_record *record, const prad_value *document,
                                     prad_error *error) {
    return prad_json_format(document, &record->bytes, error);
}

/* NULL if the record is shorter. */
static const char *take(prad_record *record, size_t size) {
    record->is_broken |= size > record->unread.size;
    if (record->is_broken) {
        return NULL;
    }
    record->unread.data += size;
    record->unread.size -= size;
    return record->unread.data - size;
}

void prad_record_bytes(prad_record *record, void *data, size_t size) {
    if (!prad_record_is_reading(record)) {
        prad_record_add(record, data, size);
        return;
    }
    const char *bytes = take(record, size);
    if (bytes != NULL && size > 0) {
        memcpy(data, bytes, size);
    }
}

/* A reader may pass over a sidecar or a stray file with only a note. */
static bool tells_of_outage(const char *text) {
    const int causes[] = {EIO, EMFILE, ENFILE, ENOMEM, ESTALE, ETIMEDOUT};
    bool found = false;
    for (size_t index = 0; index < PRAD_COUNT_OF(causes); index++) {
        found |= strstr(text, strerror(causes[index])) != NULL;
    }
    return found;
}

static void write_text(prad_record *record, const char *text) {
    record->is_provisional |= tells_of_outage(text);
    for (size_t folder = 0; folder != text_ends;) {
        size_t length = strlen(text);
        folder = text_ends;
        for (size_t index = 0; index < record->folders.count; index++) {
            const char *own = record->folders.items[index];
            const char *found = strstr(text, own);
            if (found != NULL &&
                (found < text + length ||
                 (found == text + length && strlen(own) > strlen(record->folders.items[folder])))) {
                length = (size_t)(found - text);
                folder = index;
            }
        }
        PRAD_RECORD_ADD(record, length);
        prad_record_add(record, text, length);
        PRAD_RECORD_ADD(record, folder);
        text += length + (folder != text_ends ? strlen(record->folders.items[folder]) : 0);
    }
}

static const char *read_text(prad_record *record) {
    prad_text text = {.arena = record->bytes.arena};
    for (size_t folder = 0; folder < record->folders.count || folder == 0;) {
        size_t length = 0;
        PRAD_RECORD(record, length);
        const char *piece = take(record, length);
        prad_text_add_bytes(&text, piece != NULL ? piece : "", piece != NULL ? length : 0);
        folder = text_ends;
        PRAD_RECORD(record, folder);
        prad_text_add(&text, folder < record->folders.count ? record->folders.items[folder] : "");
    }
    return prad_arena_copy_text(record->kept, prad_text_get(&text), text.length);
}

void prad_record_text(prad_record *record, const char **text) {
    bool is_given = *text != NULL;
    PRAD_RECORD(record, is_given);
    if (prad_record_is_reading(record)) {
        *text = is_given ? read_text(record) : NULL;
    } else if (*text != NULL) {
        write_text(record, *text);
    }
}

prad_status prad_record_texts(prad_record *record, prad_texts *texts) {
    size_t count = texts->count;
    PRAD_RECORD(record, count);
    if (!prad_record_is_reading(record)) {
        for (size_t index = 0; index < count; index++) {
            write_text(record, texts->items[index]);
        }
        return PRAD_OK;
    }
    *texts = (prad_texts){0};
    while (texts->count < count && !record->is_broken) {
        PRAD_TRY(prad_texts_add(record->kept, texts, read_text(record)));
    }
    return PRAD_OK;
}

prad_status prad_record_problems(prad_record *record, prad_texts *problems) {
    bool has_failed = problems->count > 0;
    PRAD_RECORD(record, has_failed);
    record->is_provisional |= has_failed;
    return has_failed && problems->count == 0
               ? prad_texts_add(record->kept, problems, prad_problem_elsewhere)
               : PRAD_OK;
}
