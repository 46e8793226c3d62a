#include "io/json_writer.h"

#include <math.h>

#include "base/number.h"
#include "io/escape.h"

static void start_line(struct json *json, unsigned depth)
{
    put_char(json->out, '\n');
    while (depth--)
        put_text(json->out, "  ");
}

struct buffer *json_member(struct json *json, const char *key)
{
    if (json->has_member)
        put_char(json->out, ',');
    if (json->depth && json->depth <= json->open_depth)
        start_line(json, json->depth);
    else if (json->has_member)
        put_char(json->out, ' ');
    if (key) {
        put_json_string(json->out, key);
        put_text(json->out, ": ");
    }
    json->has_member = true;
    return json->out;
}

static void begin(struct json *json, const char *key, char bracket)
{
    put_char(json_member(json, key), bracket);
    json->depth++;
    json->has_member = false;
}

static void end(struct json *json, char bracket)
{
    if (json->has_member && json->depth <= json->open_depth)
        start_line(json, json->depth - 1);
    put_char(json->out, bracket);
    json->has_member = --json->depth > 0;
    if (!json->depth)
        put_char(json->out, '\n');
}

void json_begin_object(struct json *json, const char *key)
{
    begin(json, key, '{');
}

void json_end_object(struct json *json)
{
    end(json, '}');
}

void json_begin_array(struct json *json, const char *key)
{
    begin(json, key, '[');
}

void json_end_array(struct json *json)
{
    end(json, ']');
}

void json_text(struct json *json, const char *key, const char *text)
{
    if (text)
        put_json_string(json_member(json, key), text);
    else
        put_text(json_member(json, key), "null");
}

void json_real(struct json *json, const char *key, double value, unsigned decimals)
{
    if (isfinite(value))
        put_real(json_member(json, key), value, decimals);
    else
        json_text(json, key, NULL);
}

void json_integer(struct json *json, const char *key, int64_t value)
{
    put_signed(json_member(json, key), value);
}

void json_unsigned(struct json *json, const char *key, uint64_t value)
{
    put_unsigned(json_member(json, key), value);
}

void json_bool(struct json *json, const char *key, bool value)
{
    put_text(json_member(json, key), value ? "true" : "false");
}

void json_microseconds(struct json *json, const char *key, int64_t nanoseconds)
{
    put_thousandths(json_member(json, key), nanoseconds);
}

void json_texts(struct json *json, const char *key, const name_list *texts)
{
    json_begin_array(json, key);
    array_each (text, texts)
        json_text(json, NULL, *text);
    json_end_array(json);
}
