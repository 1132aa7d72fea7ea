/* What the headers of NRRD and MetaImage share: lines of keys, words and numbers. */
#ifndef PRAD_IO_TEXT_HEADER_H
#define PRAD_IO_TEXT_HEADER_H

#include "base/file.h"
#include "base/text.h"

enum {
    PRAD_TEXT_HEADER_BYTE_LIMIT = 4 << 20,
    PRAD_QUOTE_LENGTH = 32
};

/* Keys and their values, in the file's order. They may hold any bytes but zero. */
typedef struct prad_pairs {
    prad_texts keys;
    prad_texts values;
} prad_pairs;

typedef struct prad_quote {
    char text[PRAD_QUOTE_LENGTH + 1];
} prad_quote;

prad_status prad_pairs_add(prad_arena *arena, prad_pairs *pairs, const char *key,
                           const char *value);

/* The last value under `key`, or NULL. */
const char *prad_pairs_find(const prad_pairs *pairs, const char *key);

/* Copies the line at `position` without its end, and moves past it. NULL at the end of the file. */
prad_status prad_header_line(prad_arena *arena, const prad_bytes *bytes, size_t *position,
                             char **line, prad_error *error);

/* Cuts the blanks from both ends, in place. */
char *prad_header_trim(char *text);

/* Whether `word` is among `choices`, each of which ends in '|'. Ignores case. */
bool prad_header_is_one_of(const char *word, const char *choices);

/* Whether `text` is exactly `count` numbers, between blanks, commas or round brackets. */
bool prad_header_numbers(const char *text, size_t count, double *numbers);

/* The same for whole numbers. */
bool prad_header_whole_numbers(const char *text, size_t count, double *numbers);

/* The start of a file's text, made safe for a message. */
prad_quote prad_header_quote(const char *text, size_t length);

/* Fails for a field that is damaged, or missing if `value` is NULL. */
prad_status prad_header_refuse(const char *key, const char *value, const char *expected,
                               prad_error *error);

/* The size of a unit of length. One that is NULL or unknown to the writer is a millimetre. */
prad_status prad_header_length_unit(const char *name, double *millimetres, prad_error *error);

/* Says what is assumed in place of an orientation. */
prad_status prad_header_note_unoriented(prad_arena *arena, prad_texts *notes);

/* Whether the name of a data file is the word that starts a list of them. */
bool prad_header_names_list(const char *name);

/* The one regular file that the header at `header_path` names for its voxels. */
prad_status prad_header_data_path(prad_arena *arena, const char *header_path, const char *name,
                                  const char **path, prad_error *error);

#endif
