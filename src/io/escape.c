#include "io/escape.h"

/* Copies the characters, and passes `special` each ASCII or stray byte (length 0) first. */
static void put_each(struct buffer *out, const char *bytes, size_t size,
                     bool (*special)(struct buffer *out, const unsigned char *at, size_t length))
{
    for (size_t at = 0; at < size;) {
        size_t length = character_length(bytes + at, size - at);
        if (!special(out, (const unsigned char *)bytes + at, length))
            put_bytes(out, bytes + at, length);
        at += length ? length : 1;
    }
}

static bool replace_stray(struct buffer *out, const unsigned char *at, size_t length)
{
    (void)at;
    if (!length)
        put_text(out, REPLACEMENT_CHARACTER);
    return !length;
}

static bool escape_for_json(struct buffer *out, const unsigned char *at, size_t length)
{
    if (*at < ' ') {
        put_format(out, "\\u%04x", *at);
        return true;
    }
    if (*at == '"' || *at == '\\')
        put_char(out, '\\');
    return replace_stray(out, at, length);
}

static bool escape_for_csv(struct buffer *out, const unsigned char *at, size_t length)
{
    if (*at == '"')
        put_char(out, '"');
    return replace_stray(out, at, length);
}

static bool escape_for_terminal(struct buffer *out, const unsigned char *at, size_t length)
{
    bool c1_control = length == 2 && at[0] == 0xC2 && at[1] < 0xA0;
    if (length && *at >= ' ' && *at != 0x7F && !c1_control)
        return false;
    put_format(out, "\\x%02x", at[c1_control]);
    return true;
}

void put_json_content(struct buffer *out, const char *text)
{
    put_each(out, text, strlen(text), escape_for_json);
}

void put_json_string(struct buffer *out, const char *text)
{
    put_char(out, '"');
    put_json_content(out, text);
    put_char(out, '"');
}

static bool is_number(const char *text)
{
    static const char DIGITS[] = "0123456789";
    text += *text == '-' || *text == '+';
    size_t whole = strspn(text, DIGITS), fraction = 0;
    text += whole;
    if (*text == '.') {
        fraction = strspn(text + 1, DIGITS);
        text += 1 + fraction;
    }
    if (*text == 'e' || *text == 'E') {
        const char *exponent = text + 1 + (text[1] == '-' || text[1] == '+');
        if (strspn(exponent, DIGITS))
            text = exponent + strspn(exponent, DIGITS);
    }
    return whole + fraction > 0 && !*text;
}

void put_csv_cell(struct buffer *out, const char *text)
{
    bool quoted = strpbrk(text, ",\"\r\n") != NULL;
    if (quoted)
        put_char(out, '"');
    if (*text && strchr("=+-@\t\r", *text) && !is_number(text))
        put_char(out, '\'');
    put_each(out, text, strlen(text), escape_for_csv);
    if (quoted)
        put_char(out, '"');
}

void put_for_terminal(struct buffer *out, const char *text)
{
    put_each(out, text, strlen(text), escape_for_terminal);
}
