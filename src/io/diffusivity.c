#include "io/diffusivity.h"

#include "base/arena.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

typedef struct named_power {
    const char *name;
    int power;
} named_power;

static const named_power PREFIXES[] = {{"", 0},        {"10-3", -3}, {"10-6", -6}, {"10-9", -9},
                                       {"10-12", -12}, {"1e-3", -3}, {"1e-6", -6}};
static const named_power UNITS[] = {{"mm2/s", 0},   {"mm2/sec", 0}, {"mm2s-1", 0},
                                    {"um2/ms", -3}, {"um2/s", -6},  {"m2/s", 6}};

static const struct {
    const char *sign;
    char plain;
} SIGNS[] = {{"²", '2'}, {"³", '3'}, {"⁶", '6'}, {"⁹", '9'}, {"¹", '1'},
             {"⁻", '-'}, {"−", '-'}, {"µ", 'u'}, {"μ", 'u'}};

/* The letter that stands for what starts at `text`, or 0 for a blank or a sign of arithmetic. */
static char plain_letter(const char *text) {
    for (size_t index = 0; index < PRAD_COUNT_OF(SIGNS); index++) {
        if (prad_starts_with(text, SIGNS[index].sign)) {
            return SIGNS[index].plain;
        }
    }
    const int letter = *text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text;
    return (char)((letter & 0x80) == 0 && strchr(" ^*.x()[]", letter) == NULL ? letter : 0);
}

double prad_diffusivity_unit(const char *text) {
    /* "10^-3 mm²/s" and UCUM's "10*-3.mm2/s" both become "10-3mm2/s". */
    char plain[32] = {0};
    for (size_t length = 0; *text != '\0' && length + 1 < sizeof plain; text++) {
        plain[length] = plain_letter(text);
        length += plain[length] != '\0';
    }
    for (size_t prefix = 0; prefix < PRAD_COUNT_OF(PREFIXES); prefix++) {
        const size_t length = strlen(PREFIXES[prefix].name);
        for (size_t unit = 0; unit < PRAD_COUNT_OF(UNITS); unit++) {
            if (strncmp(plain, PREFIXES[prefix].name, length) == 0 &&
                strcmp(plain + length, UNITS[unit].name) == 0) {
                return pow(10, PREFIXES[prefix].power + UNITS[unit].power);
            }
        }
    }
    return 0;
}

bool prad_describes_exponential_adc(const char *description) {
    const char *in_full = "Exponential Apparent";
    return prad_starts_with(description, in_full) || strncmp(description, "eADC", 4) == 0;
}

bool prad_describes_computed_b(const char *description) {
    const char *mark = strstr(description, "CALC_BVAL");
    return mark != NULL && mark[strlen("CALC_BVAL")] == '\0';
}

prad_status prad_refuse_computed_b(prad_error *error) {
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "the scanner computed this b-value from the others, so a fit would learn "
                     "nothing from it and find too little kurtosis. Leave it out of the series, "
                     "or give it as high_b");
}
