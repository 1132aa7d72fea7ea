/* Each prints the commands and their options to standard output, in one format. */
#ifndef PROSTRAD_CLI_REFERENCE_FORMATS_H
#define PROSTRAD_CLI_REFERENCE_FORMATS_H

void print_man_page(void);
void print_markdown(void);
void print_bash_completion(void);
void print_zsh_completion(void);
void print_fish_completion(void);

/* Prints `text` with a backslash before each character that is in `special`. */
void print_escaped(const char *text, const char *special);

#endif
