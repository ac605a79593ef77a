/* Keeps progress readable both on a terminal and in a CI log, whatever the text holds. */
#include "base/status.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { TERMINAL_PERIOD = 200000, LOG_FIRST_PERIOD = 3000000, LOG_LONGEST_PERIOD = 60000000 };

static int64_t next_time, period;
static bool on_terminal, on_screen;

bool status_due(void) {
    const int64_t now = g_get_monotonic_time();
    if (!period) {
        on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
        period = on_terminal ? TERMINAL_PERIOD : LOG_FIRST_PERIOD;
        next_time = now + period;
    }
    return now >= next_time;
}

char *status_format(const char *format, va_list arguments) {
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    char *line = g_utf8_make_valid(raw, -1);
    for (char *letter = line; *letter; letter++) {
        /* GitHub Actions and Azure Pipelines obey these anywhere in a line of their log. */
        if (g_ascii_iscntrl(*letter) || g_str_has_prefix(letter, "##[") ||
            g_str_has_prefix(letter, "##vso[")) {
            *letter = ' ';
        }
    }
    return line;
}

void status_show(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = status_format(format, arguments);
    va_end(arguments);
    if (on_terminal) {
        /* A line that wrapped could not be wiped. */
        struct winsize window = {0};
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
        const long room = (window.ws_col ? window.ws_col : 80) - 1;
        *g_utf8_offset_to_pointer(line, MIN(room, g_utf8_strlen(line, -1))) = '\0';
        fprintf(stderr, "\r%s\033[K", line);
        on_screen = true;
    } else {
        fprintf(stderr, "%s\n", line);
        period = MIN(period + period / 2, LOG_LONGEST_PERIOD);
    }
    next_time = g_get_monotonic_time() + period;
}

void status_clear(void) {
    if (on_screen) {
        fputs("\r\033[K", stderr);
        on_screen = false;
    }
}

void status_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = status_format(format, arguments);
    va_end(arguments);
    status_clear();
    fprintf(stderr, "brink: %s\n", line);
}
