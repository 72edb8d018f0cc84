#include "common/cli/terminal.h"

#include "common/cli/options.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define PROGRESS_DELAY_S 0.5
#define PROGRESS_PERIOD_S 0.1

static bool progress_is_showing; // as there is one stderr

static bool takes_escapes(FILE *stream) {
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

const char *style_code(FILE *stream, Style style) {
    static const char *const codes[] = {"\033[0m", "\033[1m", "\033[2m", "\033[31m", "\033[32m", "\033[33m"};
    const char *no_color = getenv("NO_COLOR");
    return !(no_color && *no_color) && takes_escapes(stream) ? codes[style] : "";
}

__attribute__((format(printf, 3, 0))) static void print_escaped(FILE *stream, Style style, const char *format,
                                                                va_list arguments) {
    char *raw;
    if (vasprintf(&raw, format, arguments) < 0) abort();
    Text safe = {0};
    text_append_printable(&safe, raw);
    progress_clear();
    if (stream == stderr) fflush(stdout); // keeps the order when both go to one log
    if (style == STYLE_PLAIN)
        fputs(safe.items, stream);
    else
        fprintf(stream, "%s%s%s", style_code(stream, style), safe.items, style_code(stream, STYLE_PLAIN));
    list_free(&safe);
    free(raw);
}

void print_styled(FILE *stream, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_escaped(stream, style, format, arguments);
    va_end(arguments);
}

void print_line(FILE *stream, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_escaped(stream, style, format, arguments);
    va_end(arguments);
    fputc('\n', stream);
}

void print_error(const char *file, const Error *error) {
    print_styled(stderr, STYLE_BOLD, "%s:", file ? file : program_invocation_short_name);
    if (file && error->line) print_styled(stderr, STYLE_BOLD, "%u:", error->line);
    if (file && error->line && error->column) print_styled(stderr, STYLE_BOLD, "%u:", error->column);
    print_styled(stderr, STYLE_RED, " error:");
    print_line(stderr, STYLE_PLAIN, " %s", error->message);
}

void reserve_standard_streams(void) {
    // A folder, unlike /dev/null, can be neither read nor written. open() takes the lowest free number.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/", O_RDONLY);
}

int finish_output(int status) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    Error error;
    error_set(&error, ERROR_IO, NULL, "cannot write the output: %s", strerror(errno));
    print_error(NULL, &error);
    return status ? status : STATUS_FAILED;
}

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

Progress progress_start(void) {
    const double now = now_s();
    return (Progress){takes_escapes(stderr), now, now + PROGRESS_DELAY_S};
}

void progress_show(Progress *progress, double done, double total, const char *format, ...) {
    if (!progress->on_terminal) return;
    const double now = now_s();
    if (now < progress->next_s) return;
    progress->next_s = now + PROGRESS_PERIOD_S;

    char what[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    Text line = {0};
    text_append_printable(&line, what);
    if (total > 0 && done > 0)
        text_printf(&line, " (%.0f%%, %.0f s left)", 100 * done / total,
                    (now - progress->started_s) * (total - done) / done);

    // A line that wraps could not be redrawn.
    struct winsize size;
    const size_t columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col - 1U : 79;
    fprintf(stderr, "\r%.*s\033[K", (int)utf8_valid_length(line.items, line.count < columns ? line.count : columns),
            line.items);
    progress_is_showing = true;
    list_free(&line);
}

void progress_clear(void) {
    if (progress_is_showing) fputs("\r\033[K", stderr);
    progress_is_showing = false;
}
