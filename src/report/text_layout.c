#include "report/text_layout.h"

#include <utf8proc.h>

/* Moves past one character, and gives its width. */
static size_t take_character(const char **text)
{
    utf8proc_int32_t code;
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &code);
    *text += size > 0 ? size : 1;
    return size > 1 ? (size_t)utf8proc_charwidth(code) : 1;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    while (*text)
        width += take_character(&text);
    return width;
}

/* Where the longest start that fits ends. */
static const char *end_within(const char *text, size_t width)
{
    size_t used = 0;
    for (const char *next = text; *text && (used += take_character(&next)) <= width;)
        text = next;
    return text;
}

void put_shortened(struct buffer *out, const char *text, size_t width)
{
    static const char DOTS[] = "...";
    size_t whole = text_width(text), kept = width > strlen(DOTS) ? width - strlen(DOTS) : 0;
    if (whole > width) {
        const char *head = end_within(text, kept - kept / 2);
        put_bytes(out, text, (size_t)(head - text));
        put_text(out, DOTS);
        while (whole > kept / 2)
            whole -= take_character(&text);
        text = end_within(text, 0); /* not the accents of a letter that is gone */
    }
    put_text(out, text);
}

const char *put_first_line(struct buffer *out, const char *text, size_t width)
{
    const char *end = end_within(text, width);
    const char *space = *end ? memrchr(text, ' ', (size_t)(end - text) + 1) : NULL;
    if (space && space > text)
        end = space;
    else if (*end && end == text)
        take_character(&end);
    put_bytes(out, text, (size_t)(end - text));
    return end + strspn(end, " ");
}

void end_line(struct buffer *out)
{
    while (out->size && out->at[out->size - 1] == ' ')
        out->size--;
    put_char(out, '\n');
}

void put_wrapped(struct buffer *out, const char *text, size_t width, size_t indent, bool is_begun)
{
    size_t whole = width ? width : SIZE_MAX, rest = whole > indent ? whole - indent : 1;
    text = put_first_line(out, text, is_begun ? rest : whole);
    end_line(out);
    while (*text) {
        put_format(out, "%*s", (int)indent, "");
        text = put_first_line(out, text, rest);
        end_line(out);
    }
}
