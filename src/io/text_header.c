#include "io/text_header.h"

#include "base/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const struct {
    const char *names;
    double millimetres;
} length_units[] = {
    {"|?|???|mm|millimeter|millimeters|millimetre|millimetres|", 1},
    {"cm|centimeter|centimeters|centimetre|centimetres|", 10},
    {"m|meter|meters|metre|metres|", 1e3},
    {"um|µm|μm|micron|microns|micrometer|micrometers|micrometre|micrometres|", 1e-3},
};

prad_status prad_pairs_add(prad_arena *arena, prad_pairs *pairs, const char *key,
                           const char *value) {
    PRAD_TRY(prad_texts_add(arena, &pairs->keys, key));
    return prad_texts_add(arena, &pairs->values, value);
}

const char *prad_pairs_find(const prad_pairs *pairs, const char *key) {
    for (size_t index = pairs->values.count; index-- > 0;) {
        if (strcmp(pairs->keys.items[index], key) == 0) {
            return pairs->values.items[index];
        }
    }
    return NULL;
}

prad_status prad_header_line(prad_arena *arena, const prad_bytes *bytes, size_t *position,
                             char **line, prad_error *error) {
    *line = NULL;
    if (*position >= bytes->size) {
        return PRAD_OK;
    }
    const char *start = bytes->data + *position;
    const size_t length = strcspn(start, "\n");
    if (*position + length > PRAD_TEXT_HEADER_BYTE_LIMIT) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the header is longer than the limit of %d MiB. Export the image again",
                         PRAD_TEXT_HEADER_BYTE_LIMIT >> 20);
    }
    if (start[length] != '\n' && *position + length < bytes->size) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the header is damaged: it runs into bytes that are not text. Copy or "
                         "export the image again");
    }
    *position += length + (start[length] == '\n');
    const bool has_return = length > 0 && start[length - 1] == '\r';
    PRAD_ASSIGN_OR_RETURN(*line, prad_arena_copy_text(arena, start, length - has_return));
    return PRAD_OK;
}

char *prad_header_trim(char *text) {
    text += strspn(text, " \t");
    for (size_t end = strlen(text); end > 0 && strchr(" \t", text[end - 1]) != NULL; end--) {
        text[end - 1] = '\0';
    }
    return text;
}

bool prad_header_is_one_of(const char *word, const char *choices) {
    const size_t length = strlen(word);
    for (const char *end = NULL; (end = strchr(choices, '|')) != NULL; choices = end + 1) {
        if ((size_t)(end - choices) == length && strncasecmp(choices, word, length) == 0) {
            return true;
        }
    }
    return false;
}

bool prad_header_numbers(const char *text, size_t count, double *numbers) {
    const char *separators = " \t,()";
    for (size_t index = 0; index < count && text != NULL; index++) {
        text += strspn(text, separators);
        const size_t length = strcspn(text, separators);
        text =
            length > 0 && prad_number_parse(text, length, &numbers[index]) ? text + length : NULL;
    }
    return text != NULL && text[strspn(text, separators)] == '\0';
}

bool prad_header_whole_numbers(const char *text, size_t count, double *numbers) {
    bool are_whole = prad_header_numbers(text, count, numbers);
    for (size_t index = 0; index < count && are_whole; index++) {
        are_whole = fabs(numbers[index]) < 0x1p64 && numbers[index] == trunc(numbers[index]);
    }
    return are_whole;
}

prad_quote prad_header_quote(const char *text, size_t length) {
    prad_quote quote = {0};
    for (size_t index = 0; index < length && index < PRAD_QUOTE_LENGTH; index++) {
        quote.text[index] = (char)(text[index] >= ' ' && text[index] <= '~' ? text[index] : '?');
    }
    return quote;
}

prad_status prad_header_refuse(const char *key, const char *value, const char *expected,
                               prad_error *error) {
    if (value == NULL) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the header lacks '%s'. Copy or export the image again", key);
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "the header's '%s' is '%s', where %s is needed. Export the image again", key,
                     prad_header_quote(value, strlen(value)).text, expected);
}

prad_status prad_header_length_unit(const char *name, double *millimetres, prad_error *error) {
    for (size_t index = 0; index < PRAD_COUNT_OF(length_units); index++) {
        if (prad_header_is_one_of(name != NULL ? name : "", length_units[index].names)) {
            *millimetres = length_units[index].millimetres;
            return PRAD_OK;
        }
    }
    return prad_header_refuse("unit of length", name, "mm, cm, m or um", error);
}

prad_status prad_header_note_unoriented(prad_arena *arena, prad_texts *notes) {
    return prad_texts_add(arena, notes,
                          "the header gives no orientation, so its axes are taken as left, "
                          "posterior and superior");
}

bool prad_header_names_list(const char *name) {
    return strncmp(name, "LIST", 4) == 0 && strchr(" \t", name[4]) != NULL;
}

/* A list, or a pattern such as "slice%03d.raw 1 20 1". */
static bool names_several_files(const char *name) {
    const char *mark = strchr(name, '%');
    return prad_header_names_list(name) ||
           (mark != NULL && mark[1 + strspn(mark + 1, "0123456789.")] == 'd');
}

prad_status prad_header_data_path(prad_arena *arena, const char *header_path, const char *name,
                                  const char **path, prad_error *error) {
    const char *folder = NULL;
    PRAD_ASSIGN_OR_RETURN(folder, prad_path_folder(arena, header_path));
    PRAD_ASSIGN_OR_RETURN(*path, prad_path_join(arena, folder, name));
    /* Merely opening a device can set it going, so the kind of file is settled first. */
    struct stat facts;
    const bool exists = stat(*path, &facts) == 0;
    if (exists && S_ISREG(facts.st_mode)) {
        return PRAD_OK;
    }
    if (names_several_files(name)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "its voxels are spread over a LIST or a pattern of files, which cannot be "
                         "read. Save the image as one file, for example with 3D Slicer");
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "its data file '%s%s' %s. Keep the data beside the header, under the name "
                     "that the header gives",
                     prad_header_quote(name, strlen(name)).text,
                     strlen(name) > PRAD_QUOTE_LENGTH ? "..." : "",
                     exists ? "is a folder, a device or a pipe" : "is missing");
}
