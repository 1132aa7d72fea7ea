/* The command line's options, from which parsing and help both derive. */
#ifndef PROSTRAD_CLI_OPTIONS_H
#define PROSTRAD_CLI_OPTIONS_H

#include <prostrad/prostrad.h>

/* One bit each, so that an option can list the commands that take it. */
enum {
    FOR_RUN = 1 << 0,
    FOR_DEMO = 1 << 1,
    FOR_FIT = 1 << 2,
    FOR_EXTRACT = 1 << 3,
    FOR_TRAIN = 1 << 4,
    FOR_PREDICT = 1 << 5,
    FOR_RECIPES = 1 << 6,
    FOR_INDEX = 1 << 7,
    FOR_CHECK = 1 << 8,
    FOR_CONVERT = 1 << 9,
    FOR_MAPS = 1 << 10,
    FOR_REPEATABILITY = 1 << 11,
    FOR_PYRADIOMICS = 1 << 12,
};

typedef struct arguments {
    prad_options options;
    bool quiet;
    bool help;
    /* These five are PyRadiomics'. */
    bool version;
    bool unix_path;
    size_t verbosity;
    const char *log_file;
    const char *logging_level;
    int input_count;
    char **inputs;
} arguments;

typedef enum option_type {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_REPEATED,
    OPTION_COUNT,
} option_type;

typedef struct option_row {
    const char *name;
    const char *value; /* Its placeholder in the help. */
    const char *help;
    size_t offset;
    option_type type;
    unsigned commands;
    char letter;
} option_row;

/* The option of `command` that follows `row`, or its first for NULL. NULL after the last. */
const option_row *next_option(unsigned command, const option_row *row);

/* `words` starts with the command's name, and `room` holds 2 * `count` pointers for the options
 * that repeat. On a mistake it prints a message and returns false. */
bool parse_arguments(unsigned command, int count, char **words, const char **room,
                     arguments *parsed);

void print_options(unsigned command);

#endif
