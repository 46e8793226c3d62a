#include "cli/console.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/number.h"
#include "base/texts.h"
#include "io/escape.h"
#include "io/files.h"

#define ERASE_LINE "\r\033[K"

struct progress program_progress;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t stopping;
    pthread_t ticker;
    bool quiet, ticking, progress_shown;
    int error;
    uint32_t captures;
    atomic_uint finished;
} console = {.lock = PTHREAD_MUTEX_INITIALIZER, .stopping = PTHREAD_COND_INITIALIZER};

void be_quiet(bool quiet)
{
    console.quiet = quiet;
}

bool is_quiet(void)
{
    return console.quiet;
}

static void erase_progress(void)
{
    if (console.progress_shown)
        write_all(STDERR_FILENO, ERASE_LINE, strlen(ERASE_LINE));
    console.progress_shown = false;
}

static void print_bytes(int descriptor, const char *bytes, size_t size)
{
    pthread_mutex_lock(&console.lock);
    erase_progress();
    int error = write_all(descriptor, bytes, size);
    if (descriptor == STDOUT_FILENO && !console.error)
        console.error = error;
    pthread_mutex_unlock(&console.lock);
}

static void disarm_controls(struct buffer *text)
{
    struct buffer safe = {0};
    buffer_text(text);
    for (char *at = text->at; at < text->at + text->size; at++) {
        size_t length = strcspn(at, "\n\t");
        char separator = at[length];
        at[length] = '\0';
        put_for_terminal(&safe, at);
        put_bytes(&safe, &separator, separator != '\0');
        at += length;
    }
    buffer_release(text);
    *text = safe;
}

void print_result(struct buffer *text)
{
    if (text->size && isatty(STDOUT_FILENO))
        disarm_controls(text);
    print_bytes(STDOUT_FILENO, text->at, text->size);
    buffer_release(text);
}

void print_text(const char *text)
{
    print_bytes(STDOUT_FILENO, text, strlen(text));
}

int result_error(void)
{
    return console.error;
}

static size_t size_or(unsigned short of_terminal, const char *variable)
{
    const char *text = getenv(variable);
    uint64_t size;
    return !of_terminal && text && parse_unsigned(text, &size) && size <= UINT16_MAX ? size
                                                                                     : of_terminal;
}

static struct winsize terminal_size(void)
{
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size : (struct winsize){0};
}

size_t result_width(void)
{
    return size_or(terminal_size().ws_col, "COLUMNS");
}

size_t result_height(void)
{
    return size_or(terminal_size().ws_row, "LINES");
}

static bool can_draw(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && same_text(terminal, "dumb"));
}

void print_problem(enum severity severity, const char *text)
{
    static const char *const COLOURS[] = {"36", "1;33", "1;31"};
    if (severity == SEVERITY_NOTE && console.quiet)
        return;
    const char *no_colour = getenv("NO_COLOR");
    struct buffer line = {0};
    if (can_draw() && !(no_colour && *no_colour))
        put_format(&line, "\033[%sm%s:\033[0m ", COLOURS[severity], severity_name(severity));
    else
        put_format(&line, "%s: ", severity_name(severity));
    put_for_terminal(&line, text);
    put_char(&line, '\n');
    print_bytes(STDERR_FILENO, line.at, line.size);
    buffer_release(&line);
}

static void draw_progress(void)
{
    char line[160];
    int length =
        snprintf(line, sizeof line, ERASE_LINE "%" PRIu64 " MB read, %" PRIu64 " MB written",
                 program_progress.bytes_read / 1000000, program_progress.bytes_written / 1000000);
    if (console.captures > 1)
        length += snprintf(line + length, sizeof line - (size_t)length, ", %u of %u captures done",
                           console.finished, console.captures);
    write_all(STDERR_FILENO, line, (size_t)length);
    console.progress_shown = true;
}

static void *tick(void *unused)
{
    enum { INTERVAL_NS = 250000000, SECOND_NS = 1000000000 };
    pthread_mutex_lock(&console.lock);
    while (console.ticking) {
        struct timespec due;
        clock_gettime(CLOCK_REALTIME, &due);
        due.tv_sec += (due.tv_nsec + INTERVAL_NS) / SECOND_NS;
        due.tv_nsec = (due.tv_nsec + INTERVAL_NS) % SECOND_NS;
        if (pthread_cond_timedwait(&console.stopping, &console.lock, &due) != 0)
            draw_progress();
    }
    erase_progress();
    pthread_mutex_unlock(&console.lock);
    return unused;
}

static void stop_progress(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&console.lock);
    bool ticking = console.ticking;
    console.ticking = false;
    pthread_cond_signal(&console.stopping);
    pthread_mutex_unlock(&console.lock);
    if (ticking)
        pthread_join(console.ticker, NULL);
}

static void start_progress(struct cleanup *stop, uint32_t captures)
{
    console.captures = captures;
    console.finished = 0;
    console.ticking = !console.quiet && can_draw();
    if (console.ticking && pthread_create(&console.ticker, NULL, tick, NULL) != 0)
        console.ticking = false;
    cleanup_push(stop, stop_progress, NULL);
}

static void count_finished_capture(void)
{
    console.finished++;
}

const struct listener CONSOLE = {.progress = &program_progress,
                                 .hear = print_problem,
                                 .begin = start_progress,
                                 .count_capture = count_finished_capture};
