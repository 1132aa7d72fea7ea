/* What every unit test includes: cmocka, and assertions that print what went wrong. */
#ifndef PRAD_TESTS_CHECK_H
#define PRAD_TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/file.h"
#include "data/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* cmocka leaves by longjmp; the abort tells analysers that nothing follows a failure. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define assert_ok(call) require((call) == PRAD_OK, "%s failed", #call)

#define assert_succeeds(call, error) require((call) == PRAD_OK, "%s", (error).message)

#define assert_refused(call, error, words)                                                         \
    do {                                                                                           \
        require((call) != PRAD_OK, "%s succeeded", #call);                                         \
        require(strstr((error).message, words) != NULL, "'%s' lacks '%s'", (error).message,        \
                words);                                                                            \
    } while (0)

#define assert_between(actual, low, high)                                                          \
    require((actual) >= (low) && (actual) <= (high), "%.17g is out of range", (double)(actual))

#define assert_near(actual, expected, tolerance)                                                   \
    require(fabs((double)(actual) - (double)(expected)) <= (tolerance), "%.17g is not %.17g",      \
            (double)(actual), (double)(expected))

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Whether PROSTRAD_FULL=1 asks for simulations at their full size. */
bool is_full(void);

/* The recorded answers in tests/oracles/NAME.json. */
const prad_value *read_oracle(prad_arena *arena, const char *name);

/* The items of a list of numbers, with NaN for null. */
double *numbers_of(prad_arena *arena, const prad_value *list);

/* A recorded file, from two hexadecimal digits for each byte. */
prad_bytes bytes_of_hex(prad_arena *arena, const char *hex);

size_t occurrences(const char *text, const char *word);

/* A path in a folder that is removed when the test program ends. */
const char *temporary_path(prad_arena *arena, const char *name);

#endif
