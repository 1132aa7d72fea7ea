#include "io/xml.h"

#include "base/text.h"

#include <expat.h>
#include <stdint.h>
#include <string.h>

typedef struct parsing {
    XML_Parser parser;
    prad_xml_reader reader;
    prad_text text;
    int depth;
    prad_status status;
    prad_error *error;
} parsing;

static const char *local_name(const char *name) {
    const char *each = name;
    while (*each != '\0' && *each != ':') {
        each++;
    }
    return *each == ':' ? each + 1 : name;
}

const char *prad_xml_attribute(const char **attributes, const char *name) {
    for (; *attributes != NULL; attributes += 2) {
        if (strcmp(local_name(attributes[0]), name) == 0 &&
            !prad_starts_with(attributes[0], "xmlns:")) {
            return attributes[1];
        }
    }
    return "";
}

bool prad_xml_flag(const char **attributes, const char *name) {
    const char *value = prad_xml_attribute(attributes, name);
    return strcmp(value, "1") == 0 || strcmp(value, "true") == 0;
}

size_t prad_xml_index(const char *text) {
    size_t index = 0;
    size_t length = 0;
    for (; length < 9 && text[length] >= '0' && text[length] <= '9'; length++) {
        index = 10 * index + (size_t)(text[length] - '0');
    }
    return length > 0 && text[length] == '\0' ? index : SIZE_MAX;
}

/* Expat may make a few more calls after it is stopped, so the handlers check the status. */
static void stop_unless_ok(parsing *state, prad_status status) {
    if (status != PRAD_OK) {
        state->status = status;
        XML_StopParser(state->parser, XML_FALSE);
    }
}

static void open_element(void *shared, const char *name, const char **attributes) {
    parsing *state = shared;
    state->text.length = 0;
    if (++state->depth > PRAD_XML_DEPTH_LIMIT) {
        stop_unless_ok(state, PRAD_FAIL(state->error, PRAD_ERROR_INPUT,
                                        "the XML is nested past the limit of %d levels. Check that "
                                        "it is the right file",
                                        PRAD_XML_DEPTH_LIMIT));
    } else if (state->status == PRAD_OK && state->reader.open != NULL) {
        stop_unless_ok(state,
                       state->reader.open(state->reader.context, local_name(name), attributes));
    }
}

static void close_element(void *shared, const char *name) {
    parsing *state = shared;
    char none[1] = "";
    const prad_bytes text = {state->text.length > 0 ? state->text.bytes : none, state->text.length};
    if (state->status == PRAD_OK && state->reader.close != NULL) {
        stop_unless_ok(state, state->reader.close(state->reader.context, local_name(name), text));
    }
    state->text.length = 0;
    state->depth--;
}

static void add_text(void *shared, const char *text, int length) {
    parsing *state = shared;
    prad_text_add_bytes(&state->text, text, (size_t)length);
    stop_unless_ok(state, prad_arena_status(state->text.arena));
}

static void refuse_doctype(void *shared, const char *name, const char *system_id,
                           const char *public_id, int has_subset) {
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    parsing *state = shared;
    stop_unless_ok(state, PRAD_FAIL(state->error, PRAD_ERROR_INPUT,
                                    "the XML has a DOCTYPE, whose entities could expand without "
                                    "limit. Check that it is the right file"));
}

prad_status prad_xml_read(const prad_bytes *bytes, prad_xml_reader reader, prad_error *error) {
    if (bytes->size > PRAD_XML_SIZE_LIMIT) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the XML passes the limit of %d MiB. Check that it is the right file",
                         PRAD_XML_SIZE_LIMIT >> 20);
    }
    PRAD_SCRATCH(scratch);
    parsing state = {.reader = reader, .text.arena = &scratch, .error = error};
    PRAD_ASSIGN_OR_RETURN(state.parser, XML_ParserCreate(NULL));
    XML_SetUserData(state.parser, &state);
    XML_SetElementHandler(state.parser, open_element, close_element);
    XML_SetCharacterDataHandler(state.parser, add_text);
    XML_SetStartDoctypeDeclHandler(state.parser, refuse_doctype);
    /* Given in pieces, the text would be gone through again to count its lines. */
    if (XML_Parse(state.parser, bytes->data, (int)bytes->size, XML_TRUE) != XML_STATUS_OK &&
        state.status == PRAD_OK) {
        const enum XML_Error cause = XML_GetErrorCode(state.parser);
        state.status = cause == XML_ERROR_NO_MEMORY
                           ? PRAD_ERROR_MEMORY
                           : PRAD_FAIL(error, PRAD_ERROR_INPUT,
                                       "the XML is damaged (%s). Copy or save the file again",
                                       XML_ErrorString(cause));
    }
    XML_ParserFree(state.parser);
    return state.status;
}
