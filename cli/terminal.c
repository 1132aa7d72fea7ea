#include "terminal.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Names from the user's files must not drive the terminal. */
static void print_line(FILE *stream, const char *prefix, const char *text) {
    fputs(prefix, stream);
    for (; *text != '\0'; text++) {
        fputc(iscntrl((unsigned char)*text) && *text != '\n' ? '?' : *text, stream);
    }
    fputc('\n', stream);
    fflush(stream);
}

void complain(const char *format, ...) {
    prad_error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    print_line(stderr, "prostrad: ", error.message);
}

bool terminal_open_log(terminal *screen, const char *path, const char *level) {
    static const char *const levels[] = {"CRITICAL", "ERROR", "WARNING", "INFO", "DEBUG", "NOTSET"};
    const size_t count = sizeof levels / sizeof *levels;
    size_t detail = 0;
    while (detail < count && strcmp(levels[detail], level != NULL ? level : "WARNING") != 0) {
        detail++;
    }
    if (detail == count) {
        complain("--logging-level: '%s' is not known. Choose from NOTSET, DEBUG, INFO, WARNING, "
                 "ERROR, CRITICAL",
                 level);
        return false;
    }
    if (path == NULL || detail == 0) {
        return true;
    }
    screen->logs_notes = detail > 1;
    screen->log = fopen(path, "a");
    if (screen->log == NULL) {
        complain("%s: cannot be written (%s). Check the folder", path, strerror(errno));
    }
    return screen->log != NULL;
}

void terminal_close_log(terminal *screen, const char *failure) {
    if (screen->log != NULL && failure != NULL) {
        print_line(screen->log, "prostrad: ", failure);
    }
    if (screen->log != NULL) {
        fclose(screen->log);
    }
}

void terminal_clear(terminal *screen) {
    if (screen->shows_progress) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
        screen->shows_progress = false;
    }
}

void terminal_message(void *listener, prad_message_kind kind, const char *text) {
    terminal *screen = listener;
    terminal_clear(screen);
    const bool is_note = kind == PRAD_MESSAGE_NOTE;
    const char *prefix = is_note ? "note: " : "problem: ";
    if (kind == PRAD_MESSAGE_RESULT) {
        if (!screen->quiet) {
            print_line(stdout, "", text);
        }
        return;
    }
    if (!is_note || !(screen->quiet || screen->hides_notes)) {
        print_line(stderr, prefix, text);
    }
    if (screen->log != NULL && (!is_note || screen->logs_notes)) {
        print_line(screen->log, prefix, text);
    }
}

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void terminal_progress(void *listener, const char *stage, size_t done, size_t total) {
    terminal *screen = listener;
    const double now = now_s();
    if (done == total) {
        screen->stage_start_s = screen->outer_start_s;
        return;
    }
    if (done == 0) {
        screen->outer_start_s = screen->stage_start_s;
        screen->stage_start_s = now;
        screen->last_shown_s = screen->last_shown_s > 0 ? screen->last_shown_s : now;
        return;
    }
    /* A screen redraws one line; a log gets a new one now and then. */
    const bool is_screen = isatty(STDERR_FILENO);
    if (screen->quiet || now - screen->last_shown_s < (is_screen ? 0.2 : 5)) {
        return;
    }
    const double left_s = (now - screen->stage_start_s) * (double)(total - done) / (double)done;
    terminal_clear(screen);
    fprintf(stderr, "%s: %zu%%, about %.0f %s left%s", stage, 100 * done / total,
            left_s < 120 ? left_s + 0.5 : left_s / 60, left_s < 120 ? "s" : "min",
            is_screen ? "" : "\n");
    fflush(stderr);
    screen->shows_progress = is_screen;
    screen->last_shown_s = now;
}
