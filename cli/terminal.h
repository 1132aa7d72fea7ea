/* Messages and progress. Results go to standard output, and all else to standard error. */
#ifndef PROSTRAD_CLI_TERMINAL_H
#define PROSTRAD_CLI_TERMINAL_H

#include <prostrad/prostrad.h>

#include <stdio.h>

typedef struct terminal {
    bool quiet;
    bool hides_notes;
    FILE *log; /* NULL, or where notes and problems go too. */
    bool logs_notes;
    bool shows_progress; /* A line of progress is on the screen. */
    double stage_start_s;
    double outer_start_s; /* Of the stage that goes on when this one ends. */
    double last_shown_s;
} terminal;

/* The listener of both is a terminal. */
void terminal_message(void *listener, prad_message_kind kind, const char *text);
void terminal_progress(void *listener, const char *stage, size_t done, size_t total);

/* `level` is one of Python's, or NULL. On a mistake it prints a message and returns false. */
bool terminal_open_log(terminal *screen, const char *path, const char *level);

/* Adds the command's failure, unless that is NULL. */
void terminal_close_log(terminal *screen, const char *failure);

void terminal_clear(terminal *screen);

void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
