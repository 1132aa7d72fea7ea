/* The bytes of a cache entry, or of what decides one. The same calls write a record and read it
 * back, so the two cannot drift apart. A failure marks the record or its arena. */
#ifndef PRAD_WORKFLOW_CACHE_RECORD_H
#define PRAD_WORKFLOW_CACHE_RECORD_H

#include "base/file.h"
#include "data/value.h"

/* Start one to write as `{.bytes.arena = arena}`. */
typedef struct prad_record {
    prad_text bytes;
    prad_bytes unread;   /* Its data is NULL when writing. */
    prad_arena *kept;    /* Owns what is read. */
    prad_texts folders;  /* Texts hold these by number, so that no entry says where files lie. */
    bool is_provisional; /* It may serve a shard's estimate, but never a result. */
    bool is_broken;
} prad_record;

static inline bool prad_record_is_reading(const prad_record *record) {
    return record->unread.data != NULL;
}

void prad_record_bytes(prad_record *record, void *data, size_t size);

/* For numbers, and arrays or structs of them without padding. */
#define PRAD_RECORD(record, value) prad_record_bytes((record), &(value), sizeof(value))

/* Reading points `items` at `count` zeroed elements, or returns from the caller. */
#define PRAD_RECORD_ROOM(record, items, count)                                                     \
    do {                                                                                           \
        if (prad_record_is_reading(record)) {                                                      \
            PRAD_NEW((record)->kept, items, count);                                                \
        }                                                                                          \
    } while (0)

/* The text may be NULL. */
void prad_record_text(prad_record *record, const char **text);
prad_status prad_record_texts(prad_record *record, prad_texts *texts);

/* A failure's cause may pass, as a file server's outage does. So only the fact is kept, in a
 * provisional record, and it reads back as this one problem. */
extern const char prad_problem_elsewhere[];
prad_status prad_record_problems(prad_record *record, prad_texts *problems);

/* These only write. The text may be NULL, and the document the NULL of a failed builder. */
void prad_record_add(prad_record *record, const void *data, size_t size);
void prad_record_add_text(prad_record *record, const char *text);
prad_status prad_record_add_document(prad_record *record, const prad_value *document,
                                     prad_error *error);

#define PRAD_RECORD_ADD(record, value) prad_record_add((record), &(value), sizeof(value))

#endif
