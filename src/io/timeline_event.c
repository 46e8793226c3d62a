#include "io/timeline_event.h"

#include "base/number.h"

#define LATEST_INSTANT (INT64_MAX / 2)
#define LONGEST_DURATION (INT64_MAX / 4)

/* The number times 10 to the `decimals`, rounded. NO_INSTANT if there is none up to `most`. */
static int64_t scaled_number(const char *text, int decimals, int64_t most)
{
    const uint64_t full = UINT64_C(1000000000000000000);
    bool is_negative = *text == '-';
    const char *at = text + is_negative;
    uint64_t value = 0;
    int shift = decimals, exponent = 0;
    if (!is_digit(*at))
        return NO_INSTANT;
    for (; is_digit(*at) && value < full; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    if (is_digit(*at))
        return NO_INSTANT;
    for (at += *at == '.'; is_digit(*at); at++) {
        if (value < full) {
            value = value * 10 + (uint64_t)(*at - '0');
            shift--;
        }
    }
    if (*at == 'e' || *at == 'E') {
        int sign = at[1] == '-' ? -1 : 1;
        for (at += 1 + (at[1] == '-' || at[1] == '+'); is_digit(*at) && exponent < 100; at++)
            exponent = exponent * 10 + (*at - '0');
        shift += sign * exponent;
    }
    for (; shift < 0 && value; shift++)
        value = (value + (shift == -1 ? 5 : 0)) / 10;
    for (; shift > 0 && value < full; shift--)
        value *= 10;
    if ((*at && at[strspn(at, " \t")]) || shift > 0 || value > (uint64_t)most)
        return NO_INSTANT;
    return is_negative ? -(int64_t)value : (int64_t)value;
}

instant parse_event_time(const char *text)
{
    instant time = scaled_number(text, 3, LATEST_INSTANT);
    return time < 0 ? NO_INSTANT : time;
}

uint64_t whole_or(const char *text, uint64_t otherwise)
{
    const char *at = text;
    uint64_t value = 0;
    for (; is_digit(*at); at++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *at - '0', &value))
            return otherwise;
    return at > text && (!*at || (*at == '.' && !at[1 + strspn(at + 1, "0")])) ? value : otherwise;
}

static int64_t track_number(const char *text)
{
    uint64_t number = whole_or(text, UINT64_MAX);
    if (number <= INT64_MAX)
        return (int64_t)number;
    uint32_t hash = 0;
    for (; *text; text++)
        hash = hash * 31 + (unsigned char)*text;
    return -1 - (int64_t)(hash >> 1);
}

bool read_timeline_event(const struct node *node, struct timeline_event *event)
{
    *event = (struct timeline_event){.name = "", .category = "", .id = "", .start = NO_INSTANT};
    if (node->kind != NODE_OBJECT)
        return false;
    for (node = node->first; node; node = node->next) {
        const char *key = node->key;
#define IS(word) (*key == *(word) && strcmp(key, word) == 0)
        if (IS("name"))
            event->name = node->text;
        else if (IS("ts"))
            event->start = parse_event_time(node->text);
        else if (IS("ph"))
            event->phase = *node->text;
        else if (IS("pid"))
            event->pid = track_number(node->text);
        else if (IS("tid"))
            event->tid = track_number(node->text);
        else if (IS("dur"))
            event->duration = scaled_number(node->text, 6, LONGEST_DURATION);
        else if (IS("args"))
            event->args = node;
        else if (IS("cat"))
            event->category = node->text;
        else if (IS("id"))
            event->id = node->text;
#undef IS
    }
    return event->phase;
}

struct stream_result stream_timeline_events(const char *path,
                                            void (*take)(void *context, const struct node *node),
                                            void *context)
{
    const struct taker takers[] = {{"", take}, {"traceEvents", take}, {0}};
    return stream_json(whole_file(path), takers, context);
}
