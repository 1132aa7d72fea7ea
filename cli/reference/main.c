/* write_reference FORMAT: run by the build, to describe the command line to people and shells. */
#include "formats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    void (*print)(void);
} formats[] = {
    {"man", print_man_page},       {"markdown", print_markdown},    {"bash", print_bash_completion},
    {"zsh", print_zsh_completion}, {"fish", print_fish_completion},
};

void print_escaped(const char *text, const char *special) {
    for (; *text != '\0'; text++) {
        printf(strchr(special, *text) != NULL ? "\\%c" : "%c", *text);
    }
}

int main(int count, char **words) {
    for (size_t index = 0; count == 2 && index < sizeof formats / sizeof *formats; index++) {
        if (strcmp(words[1], formats[index].name) == 0) {
            formats[index].print();
            return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    }
    fputs("Usage: write_reference man|markdown|bash|zsh|fish\n", stderr);
    return EXIT_FAILURE;
}
