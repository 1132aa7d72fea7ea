/* The reference for shells. Each completes commands and options, and otherwise file names. */
#include "commands.h"
#include "formats.h"
#include "options.h"

#include <stdio.h>

static void print_command_names(void) {
    for (const command *each = commands; each->name != NULL; each++) {
        printf("%s ", each->name);
    }
}

void print_bash_completion(void) {
    fputs("_prostrad() {\n  local words=\n  if ((COMP_CWORD == 1)); then\n    words='", stdout);
    print_command_names();
    puts("--help --version'\n  elif [[ $2 == -* ]]; then\n    case ${COMP_WORDS[1]} in");
    for (const command *each = commands; each->name != NULL; each++) {
        printf("    %s) words='", each->name);
        for (const option_row *row = NULL; (row = next_option(each->bit, row)) != NULL;) {
            printf(" --%s", row->name);
        }
        puts("' ;;");
    }
    puts("    esac\n  fi\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
         "complete -o default -F _prostrad prostrad");
}

void print_zsh_completion(void) {
    fputs("#compdef prostrad\nif ((CURRENT == 2)); then\n  compadd -- ", stdout);
    print_command_names();
    puts("--help --version\n  return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in");
    for (const command *each = commands; each->name != NULL; each++) {
        printf("%s) _arguments '*:file:_files'", each->name);
        for (const option_row *row = NULL; (row = next_option(each->bit, row)) != NULL;) {
            printf(" \\\n  \"%s--%s[", row->type == OPTION_REPEATED ? "*" : "", row->name);
            print_escaped(row->help, "\"$`[]");
            printf("]%s\"", row->value != NULL ? ":value:_files" : "");
        }
        puts(" ;;");
    }
    puts("esac");
}

static void print_fish_description(const char *help) {
    fputs(" -d '", stdout);
    print_escaped(help, "'\\");
    puts("'");
}

void print_fish_completion(void) {
    for (const command *each = commands; each->name != NULL; each++) {
        printf("complete -c prostrad -f -n __fish_use_subcommand -a %s", each->name);
        print_fish_description(each->help);
        for (const option_row *row = NULL; (row = next_option(each->bit, row)) != NULL;) {
            const char letter[] = {' ', '-', 's', ' ', row->letter, '\0'};
            printf("complete -c prostrad -n '__fish_seen_subcommand_from %s' -l %s%s%s", each->name,
                   row->name, row->letter != 0 ? letter : "", row->value != NULL ? " -r" : "");
            print_fish_description(row->help);
        }
    }
}
