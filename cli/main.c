/* The prostrad command: options in, one call to the library, result out. */
#include "commands.h"
#include "options.h"
#include "out_of_memory.h"
#include "terminal.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2,
    EXIT_ROWS_FAILED = 3,
};

static void print_overview(FILE *stream) {
    fputs("prostrad: " PROGRAM_SUMMARY "\n\nUsage: prostrad COMMAND ...\n\n", stream);
    for (const command *each = commands; each->name != NULL; each++) {
        fprintf(stream, "  %-13s %s\n", each->name, each->help);
    }
    fputs("\n'prostrad COMMAND --help' lists its options. To begin, try 'prostrad demo -o demo'.\n"
          "Exit status: " EXIT_STATUSES ".\n",
          stream);
}

static int print_version(void) {
    printf("prostrad %s\n", prad_version());
    return EXIT_SUCCESS;
}

static prad_status call_library(const command *chosen, const arguments *parsed,
                                prad_outcome *outcome) {
    const prad_options *options = &parsed->options;
    const char *first = parsed->input_count > 0 ? parsed->inputs[0] : NULL;
    const char *second = parsed->input_count > 1 ? parsed->inputs[1] : NULL;
    switch (chosen->bit) {
    case FOR_RUN:
        return prad_run(first, options, outcome);
    case FOR_DEMO:
        return prad_demo(options, outcome);
    case FOR_INDEX:
        return prad_index(first, options, outcome);
    case FOR_CHECK:
        return prad_check(first, options, outcome);
    case FOR_CONVERT:
        return prad_convert(first, options, outcome);
    case FOR_FIT:
        return prad_fit(first, second, options, outcome);
    case FOR_EXTRACT:
        return second != NULL ? prad_extract_image(first, second, options, outcome)
                              : prad_extract(first, options, outcome);
    case FOR_MAPS:
        return prad_maps(first, second, options, outcome);
    case FOR_PYRADIOMICS:
        return prad_pyradiomics(first, second, options, outcome);
    case FOR_REPEATABILITY:
        return prad_repeatability(first, options, outcome);
    case FOR_TRAIN:
        return prad_train(first, options, outcome);
    case FOR_PREDICT:
        return prad_predict(first, second, options, outcome);
    default:
        return prad_recipes(first, options, outcome);
    }
}

static int perform(const command *chosen, arguments *parsed) {
    if (parsed->version) {
        return print_version();
    }
    if (parsed->help) {
        printf("Usage: prostrad %s %s\n%s.\n\n", chosen->name, chosen->usage, chosen->help);
        print_options(chosen->bit);
        return EXIT_SUCCESS;
    }
    if (parsed->input_count < chosen->fewest_inputs || parsed->input_count > chosen->most_inputs ||
        (parsed->options.output == NULL &&
         (chosen->bit & (FOR_RECIPES | FOR_CHECK | FOR_PYRADIOMICS)) == 0)) {
        complain("%s. Usage: prostrad %s %s",
                 parsed->input_count < chosen->fewest_inputs ? "an input is missing"
                 : parsed->input_count > chosen->most_inputs ? "there are too many inputs"
                                                             : "-o is missing",
                 chosen->name, chosen->usage);
        return EXIT_USAGE;
    }
    terminal screen = {.quiet = parsed->quiet,
                       .hides_notes = parsed->verbosity == 1 || parsed->verbosity == 2};
    if (!terminal_open_log(&screen, parsed->log_file, parsed->logging_level)) {
        return EXIT_USAGE;
    }
    parsed->options.message = terminal_message;
    parsed->options.progress = terminal_progress;
    parsed->options.listener = &screen;
    prad_outcome outcome;
    const prad_status status = call_library(chosen, parsed, &outcome);
    parsed->options.listener = NULL;
    terminal_clear(&screen);
    terminal_close_log(&screen, status != PRAD_OK ? outcome.error.message : NULL);
    if (status != PRAD_OK) {
        complain("%s", outcome.error.message);
        return status == PRAD_ERROR_USAGE ? EXIT_USAGE : EXIT_FAILURE;
    }
    if (outcome.failed_rows > 0) {
        complain("done, but with %zu %s, listed above", outcome.failed_rows,
                 outcome.failed_rows == 1 ? "problem" : "problems");
        return EXIT_ROWS_FAILED;
    }
    return EXIT_SUCCESS;
}

static int run_command(const command *chosen, int count, char **words) {
    const char **room = calloc(2 * (size_t)count, sizeof *room);
    if (room == NULL) {
        complain("out of memory");
        return EXIT_FAILURE;
    }
    arguments parsed;
    const int status = parse_arguments(chosen->bit, count, words, room, &parsed)
                           ? perform(chosen, &parsed)
                           : EXIT_USAGE;
    free(room);
    return status;
}

static int dispatch(int count, char **words) {
    if (count < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    const char *name = words[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_overview(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(name, "--version") == 0) {
        return print_version();
    }
    for (const command *each = commands; each->name != NULL; each++) {
        if (strcmp(each->name, name) == 0) {
            return run_command(each, count - 1, words + 1);
        }
    }
    complain("'%s' is not a command. 'prostrad --help' lists them", name);
    return EXIT_USAGE;
}

int main(int count, char **words) {
    /* Scratch planes come and go with each filter. Fresh pages from the system for every one would
     * cost more than the filtering. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    /* A file size limit then fails the write, which removes its draft, rather than killing us. */
    signal(SIGXFSZ, SIG_IGN);
    exit_when_new_fails();
    setvbuf(stderr, NULL, _IOLBF, 0);
    const int status = dispatch(count, words);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("standard output cannot be written. Check the free space");
        return EXIT_FAILURE;
    }
    return status;
}
