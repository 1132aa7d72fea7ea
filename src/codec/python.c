#include "codec/python.h"

#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

prad_value *prad_python_float(prad_arena *arena, double number) {
    prad_value *value = prad_value_new(arena, PRAD_VALUE_NUMBER);
    if (value != NULL) {
        value->number = number;
    }
    return value;
}

prad_value *prad_python_int(prad_arena *arena, double number) {
    prad_value *value = prad_python_float(arena, number);
    if (value != NULL) {
        value->text = prad_arena_format(arena, "%.0f", number);
    }
    return value;
}

/* The shortest digits of a positive number, and the power of ten of the first. */
static int shortest_digits(double number, char digits[PRAD_NUMBER_SIZE]) {
    char text[PRAD_NUMBER_SIZE + 1] = {0};
    prad_number_format(number, text);
    const char *mark = strchr(text, 'e');
    int power = (int)strcspn(text, ".e") - 1 + (mark != NULL ? (int)strtol(mark + 1, NULL, 10) : 0);
    size_t count = 0;
    for (const char *next = text; *next != '\0' && next != mark; next++) {
        if (*next == '0' && count == 0) {
            power--;
        } else if (*next != '.') {
            digits[count++] = *next;
        }
    }
    while (count > 1 && digits[count - 1] == '0') {
        count--;
    }
    digits[count] = '\0';
    return power;
}

static void add_float(prad_text *text, double number) {
    static const char zeros[] = "0000000000000000";
    if (!isfinite(number) || number == 0) {
        prad_text_add(text, isnan(number) ? "nan"
                            : number == 0 ? "0.0"
                            : number > 0  ? "inf"
                                          : "-inf");
        return;
    }
    char digits[PRAD_NUMBER_SIZE];
    const int power = shortest_digits(fabs(number), digits);
    const int count = (int)strlen(digits);
    prad_text_add(text, number < 0 ? "-" : "");
    if (power < -4 || power >= 16) {
        prad_text_add_format(text, "%c%s%se%+03d", digits[0], count > 1 ? "." : "", digits + 1,
                             power);
    } else if (power < 0) {
        prad_text_add_format(text, "0.%.*s%s", -power - 1, zeros, digits);
    } else if (count <= power + 1) {
        prad_text_add_format(text, "%s%.*s.0", digits, power + 1 - count, zeros);
    } else {
        prad_text_add_format(text, "%.*s.%s", power + 1, digits, digits + power + 1);
    }
}

static void add_number(prad_text *text, const prad_value *value) {
    if (value->text != NULL) {
        prad_text_add(text, value->text);
    } else {
        add_float(text, value->number);
    }
}

/* Texts within a list or a map are names of settings and choices, which need no escaping. */
static void add_literal(prad_text *text, const prad_value *value, bool is_in_map) {
    const bool is_map = value->kind == PRAD_VALUE_MAP;
    switch (value->kind) {
    case PRAD_VALUE_NOTHING:
        prad_text_add(text, "None");
        return;
    case PRAD_VALUE_FLAG:
        prad_text_add(text, value->number != 0 ? "True" : "False");
        return;
    case PRAD_VALUE_NUMBER:
        add_number(text, value);
        return;
    case PRAD_VALUE_TEXT:
        prad_text_add_format(text, "'%s'", value->text);
        return;
    default:
        break;
    }
    const char *brackets = is_map ? "{}" : is_in_map ? "[]" : "()";
    prad_text_add_bytes(text, brackets, 1);
    for (size_t index = 0; index < value->count; index++) {
        prad_text_add(text, index > 0 ? ", " : "");
        if (is_map) {
            prad_text_add_format(text, "'%s': ", value->items[index]->key);
        }
        add_literal(text, value->items[index], is_map || is_in_map);
    }
    prad_text_add_bytes(text, brackets + 1, 1);
}

void prad_python_add_text(prad_text *text, const prad_value *value) {
    if (value->kind == PRAD_VALUE_TEXT) {
        prad_text_add(text, value->text);
    } else {
        add_literal(text, value, false);
    }
}

static void add_quoted(prad_text *text, const char *plain) {
    prad_text_add(text, "\"");
    for (; *plain != '\0'; plain++) {
        if ((unsigned char)*plain < ' ') {
            prad_text_add_format(text, "\\u%04x", (unsigned)*plain);
        } else {
            prad_text_add(text, *plain == '"' || *plain == '\\' ? "\\" : "");
            prad_text_add_bytes(text, plain, 1);
        }
    }
    prad_text_add(text, "\"");
}

static void add_json(prad_text *text, const prad_value *value, int indent) {
    const bool is_map = value->kind == PRAD_VALUE_MAP;
    if (value->kind == PRAD_VALUE_TEXT) {
        add_quoted(text, value->text);
    } else if (value->kind == PRAD_VALUE_NUMBER && isfinite(value->number)) {
        add_number(text, value);
    } else if (value->kind == PRAD_VALUE_NUMBER) {
        prad_text_add(text, isnan(value->number) ? "NaN"
                            : value->number > 0  ? "Infinity"
                                                 : "-Infinity");
    } else if (value->kind == PRAD_VALUE_FLAG) {
        prad_text_add(text, value->number != 0 ? "true" : "false");
    } else if (value->count == 0) {
        prad_text_add(text, is_map ? "{}" : value->kind == PRAD_VALUE_LIST ? "[]" : "null");
    } else {
        for (size_t index = 0; index < value->count; index++) {
            prad_text_add_format(text, "%s\n%*s",
                                 index > 0 ? ","
                                 : is_map  ? "{"
                                           : "[",
                                 indent + 2, "");
            if (is_map) {
                add_quoted(text, value->items[index]->key);
                prad_text_add(text, ": ");
            }
            add_json(text, value->items[index], indent + 2);
        }
        prad_text_add_format(text, "\n%*s%s", indent, "", is_map ? "}" : "]");
    }
}

void prad_python_add_json(prad_text *text, const prad_value *value) {
    add_json(text, value, 0);
}
