/* The reference for people: the man page, and the same in Markdown. */
#include "commands.h"
#include "formats.h"
#include "options.h"

#include <stdio.h>

/* As in "-o, --output PATH". */
static void print_spelling(const option_row *row, const char *special) {
    const char letter[] = {'-', row->letter, ',', ' ', '\0'};
    print_escaped(row->letter != 0 ? letter : "", special);
    print_escaped("--", special);
    print_escaped(row->name, special);
    if (row->value != NULL) {
        putchar(' ');
        print_escaped(row->value, special);
    }
}

void print_man_page(void) {
    puts(".TH PROSTRAD 1 \"\" \"prostrad " PRAD_VERSION "\"\n"
         ".SH NAME\nprostrad \\- " PROGRAM_SUMMARY "\n"
         ".SH SYNOPSIS\n.B prostrad\n.IR COMMAND \" ...\"\n"
         ".SH COMMANDS");
    for (const command *each = commands; each->name != NULL; each++) {
        printf(".SS prostrad %s ", each->name);
        print_escaped(each->usage, "-");
        putchar('\n');
        print_escaped(each->help, "-");
        puts(".");
        for (const option_row *row = NULL; (row = next_option(each->bit, row)) != NULL;) {
            fputs(".TP\n.B ", stdout);
            print_spelling(row, "-");
            fputs("\n\\&", stdout);
            print_escaped(row->help, "-");
            putchar('\n');
        }
    }
    puts(".SH EXIT STATUS\n" EXIT_STATUSES ".");
}

void print_markdown(void) {
    puts("# Commands and options\n\n"
         "<!-- Made from the tables in cli/ by: cmake --build build --target update_reference "
         "-->\n\n"
         "`prostrad COMMAND --help` and `man prostrad` say the same. "
         "[outputs.md](../outputs.md) describes the outputs.");
    for (const command *each = commands; each->name != NULL; each++) {
        printf("\n## %s\n\n`prostrad %s %s`\n\n%s.\n\n| Option | Meaning |\n|---|---|\n",
               each->name, each->name, each->usage, each->help);
        for (const option_row *row = NULL; (row = next_option(each->bit, row)) != NULL;) {
            fputs("| `", stdout);
            print_spelling(row, "|");
            fputs("` | ", stdout);
            print_escaped(row->help, "|*<");
            puts(" |");
        }
    }
}
