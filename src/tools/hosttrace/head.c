/* The part of a line that all events share. */
#include "tools/hosttrace/event.h"
#include "tools/hosttrace/scan.h"

#define NAMED(text)                                                                                \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

static const struct bytes KIND_NAMES[EVENT_KINDS] = {
    [EVENT_OTHER] = NAMED("other"),
    [EVENT_SWITCH] = NAMED("sched_switch"),
    [EVENT_WAKING] = NAMED("sched_waking"),
    [EVENT_WAKEUP] = NAMED("sched_wakeup"),
    [EVENT_WAKEUP_NEW] = NAMED("sched_wakeup_new"),
    [EVENT_MIGRATION] = NAMED("sched_migrate_task"),
    [EVENT_HARD_ENTRY] = NAMED("irq_handler_entry"),
    [EVENT_HARD_EXIT] = NAMED("irq_handler_exit"),
    [EVENT_SOFT_ENTRY] = NAMED("softirq_entry"),
    [EVENT_SOFT_EXIT] = NAMED("softirq_exit"),
};

const char *event_kind_name(enum event_kind kind)
{
    return KIND_NAMES[kind].at;
}

static const char *before_blanks(const char *start, const char *at)
{
    while (at > start && is_blank(at[-1]))
        at--;
    return at;
}

static const char *before_digits(const char *start, const char *at)
{
    while (at > start && is_digit(at[-1]))
        at--;
    return at;
}

/* Backwards from the CPU's bracket, since a name may hold anything. */
static bool parse_current(const char *start, const char *at, struct trace_event *event)
{
    at = before_blanks(start, at);
    event->tgid = 0;
    if (at > start && at[-1] == ')') {
        const char *digits = before_digits(start, --at);
        take_below(&(struct line_scan){digits, at}, PID_LIMIT, &event->tgid);
        for (at = digits; at > start && (at[-1] == '-' || is_blank(at[-1]));)
            at--;
        if (at == start || at[-1] != '(')
            return false;
        at = before_blanks(start, at - 1);
    }
    const char *digits = before_digits(start, at);
    if (digits == start || digits[-1] != '-')
        return false;
    event->current.name = bytes_between(start, digits - 1);
    return take_below(&(struct line_scan){digits, at}, PID_LIMIT, &event->current.pid);
}

static enum head parse_time(struct line_scan *scan, int64_t *time)
{
    static const uint32_t SCALES[] = {0,     100000000, 10000000, 1000000, 100000,
                                      10000, 1000,      100,      10,      1};
    uint64_t seconds, fraction;
    if (!take_count(scan, &seconds))
        return HEAD_NONE;
    if (!take(scan, ".") && !take(scan, ","))
        return take(scan, ":") ? HEAD_WITHOUT_SECONDS : HEAD_NONE;
    const char *start = scan->at;
    if (!take_count(scan, &fraction))
        return HEAD_NONE;
    size_t digits = (size_t)(scan->at - start);
    if (digits >= COUNT_OF(SCALES) || !take(scan, ":"))
        return HEAD_NONE;
    if (seconds >= LATEST_SECOND)
        return HEAD_BEYOND_LIMITS;
    *time = (int64_t)seconds * NS_PER_SECOND + (int64_t)(fraction * SCALES[digits]);
    return HEAD_READ;
}

static enum head parse_flags_and_time(struct line_scan *scan, int64_t *time)
{
    enum { MOST_FLAGS = 8 };
    skip_blanks(scan);
    struct line_scan flags = {scan->at, scan->at + MIN(MOST_FLAGS, scan->end - scan->at)};
    enum head head = parse_time(scan, time);
    if (head != HEAD_NONE)
        return head;
    take_word(&flags);
    scan->at = flags.at;
    skip_blanks(scan);
    return scan->at == flags.at ? HEAD_NONE : parse_time(scan, time);
}

static bool is_name_character(char character)
{
    return (character >= 'a' && character <= 'z') || character == '_' || is_digit(character) ||
           (character >= 'A' && character <= 'Z');
}

/* System calls and the function tracer print no event name. */
static struct bytes implied_name(struct line_scan word, struct line_scan rest)
{
    static const struct bytes ENTER = NAMED("sys_enter"), EXIT = NAMED("sys_exit"),
                              FUNCTION = NAMED("function");
    if (take(&rest, " <-"))
        return FUNCTION;
    if (take(&word, "sys_"))
        return take(&rest, "(") ? ENTER : EXIT;
    return KIND_NAMES[EVENT_OTHER];
}

static void parse_name(struct line_scan scan, struct trace_event *event)
{
    enum { LONGEST_NAME = 128 };
    skip_blanks(&scan);
    struct line_scan word = {scan.at, scan.at};
    while (word.end < scan.end && is_name_character(*word.end))
        word.end++;
    scan.at = word.end;
    event->name = bytes_between(word.at, word.end);
    event->kind = EVENT_OTHER;
    for (enum event_kind kind = EVENT_SWITCH; kind < EVENT_KINDS && !event->kind; kind++)
        if (KIND_NAMES[kind].size == event->name.size &&
            memcmp(KIND_NAMES[kind].at, word.at, event->name.size) == 0)
            event->kind = kind;
    if (!take(&scan, ":") || !event->name.size || event->name.size > LONGEST_NAME) {
        event->kind = EVENT_OTHER;
        event->name = implied_name(word, scan);
    }
    skip_blanks(&scan);
    event->fields = bytes_between(scan.at, scan.end);
}

enum head parse_head(struct bytes line, struct trace_event *event)
{
    const char *end = line.at + line.size;
    for (const char *at = line.at; (at = memchr(at, '[', (size_t)(end - at))); at++) {
        struct line_scan scan = {at + 1, end};
        uint64_t cpu;
        if (!take_count(&scan, &cpu) || !take(&scan, "]") || !parse_current(line.at, at, event))
            continue;
        enum head head = parse_flags_and_time(&scan, &event->time);
        if (head == HEAD_NONE)
            continue;
        if (head != HEAD_READ || cpu >= MOST_CPUS)
            return head == HEAD_READ ? HEAD_BEYOND_LIMITS : head;
        event->cpu = (uint32_t)cpu;
        parse_name(scan, event);
        return HEAD_READ;
    }
    return HEAD_NONE;
}
