#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void buffer_grow(struct buffer *buffer, size_t more)
{
    size_t capacity = 2 * (buffer->size + more) + 64;
    buffer->at = memory_resize(buffer->at, capacity, 1);
    buffer->capacity = capacity;
}

void buffer_release(struct buffer *buffer)
{
    memory_release(buffer->at);
    *buffer = (struct buffer){0};
}

const char *buffer_text(struct buffer *buffer)
{
    *buffer_room(buffer, 1) = '\0';
    return buffer->at;
}

void put_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *to = buffer_room(buffer, size + 1);
    va_start(arguments, format);
    vsnprintf(to, size + 1, format, arguments);
    va_end(arguments);
    buffer->size += size;
}
