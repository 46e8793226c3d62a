/* A cursor over part of a line. Those that return false have not moved it. */
#pragma once

#include <string.h>

#include "base/intern.h"
#include "base/number.h"

struct line_scan {
    const char *at, *end;
};

static inline struct line_scan scan_of(struct bytes text)
{
    return (struct line_scan){text.at, text.at + text.size};
}

static inline struct bytes bytes_between(const char *start, const char *end)
{
    return (struct bytes){start, (size_t)(end - start)};
}

static inline bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

static inline void skip_blanks(struct line_scan *scan)
{
    while (scan->at < scan->end && is_blank(*scan->at))
        scan->at++;
}

/* Inlined, so that the comparison with a literal becomes a few instructions. */
static inline __attribute__((always_inline)) bool take(struct line_scan *scan, const char *text)
{
    size_t size = strlen(text);
    if ((size_t)(scan->end - scan->at) < size || memcmp(scan->at, text, size) != 0)
        return false;
    scan->at += size;
    return true;
}

/* Moves past the next occurrence of the text. */
static inline bool take_through(struct line_scan *scan, const char *text)
{
    const char *found = memmem(scan->at, (size_t)(scan->end - scan->at), text, strlen(text));
    if (found)
        scan->at = found + strlen(text);
    return found;
}

static inline struct bytes take_word(struct line_scan *scan)
{
    const char *start = scan->at;
    while (scan->at < scan->end && !is_blank(*scan->at))
        scan->at++;
    return bytes_between(start, scan->at);
}

static inline bool take_count(struct line_scan *scan, uint64_t *value)
{
    enum { MOST_DIGITS = 18 };
    const char *at = scan->at;
    for (*value = 0; at < scan->end && is_digit(*at); at++) {
        if (at - scan->at == MOST_DIGITS)
            return false;
        *value = *value * 10 + (uint64_t)(*at - '0');
    }
    bool found = at != scan->at;
    scan->at = at;
    return found;
}

static inline bool take_below(struct line_scan *scan, uint32_t limit, uint32_t *value)
{
    struct line_scan ahead = *scan;
    uint64_t count;
    if (!take_count(&ahead, &count) || count >= limit)
        return false;
    *value = (uint32_t)count;
    *scan = ahead;
    return true;
}
