/* Writes JSON without building a tree. A key is NULL inside an array and at the top. */
#pragma once

#include "io/files.h"

struct json {
    struct buffer *out;
    unsigned open_depth; /* containers nested deeper than this stay on one line */
    unsigned depth;
    bool has_member;
};

void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);
/* For a value that the caller puts into the buffer that this returns. */
struct buffer *json_member(struct json *json, const char *key);
/* A NULL text, and a real that is not finite, are null. */
void json_text(struct json *json, const char *key, const char *text);
void json_texts(struct json *json, const char *key, const name_list *texts);
void json_real(struct json *json, const char *key, double value, unsigned decimals);
void json_integer(struct json *json, const char *key, int64_t value);
void json_unsigned(struct json *json, const char *key, uint64_t value);
void json_bool(struct json *json, const char *key, bool value);
/* Nanoseconds as a number of microseconds. */
void json_microseconds(struct json *json, const char *key, int64_t nanoseconds);
