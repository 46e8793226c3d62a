/* Bytes on their way out. All zeros is an empty buffer. */
#pragma once

#include <string.h>

#include "base/scope.h"

struct buffer {
    char *at;
    size_t size, capacity;
};

void buffer_grow(struct buffer *buffer, size_t more);
void buffer_release(struct buffer *buffer);
/* The contents as a C string, valid until the next change. */
const char *buffer_text(struct buffer *buffer);
void put_format(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Room for `more` bytes after the contents; the caller adds what it used to `size`. */
static inline char *buffer_room(struct buffer *buffer, size_t more)
{
    if (__builtin_expect(buffer->capacity - buffer->size <= more, 0))
        buffer_grow(buffer, more);
    return buffer->at + buffer->size;
}

static inline void put_bytes(struct buffer *buffer, const void *bytes, size_t size)
{
    char *to = buffer_room(buffer, size);
    buffer->size += size;
    memcpy(to, bytes, size);
}

static inline __attribute__((always_inline)) void put_text(struct buffer *buffer, const char *text)
{
    put_bytes(buffer, text, strlen(text));
}

static inline void put_char(struct buffer *buffer, char character)
{
    put_bytes(buffer, &character, 1);
}
