/* Much data in little of a page: JSON, then bytes that it points into, deflated, in base64.
 * web/packed.js reads it. */
#pragma once

#include "io/json_writer.h"

struct pack {
    struct buffer text, bytes;
    struct json json; /* inside the outermost object */
};

void begin_pack(struct pack *pack);
/* Gives the base64, and releases the rest. */
struct buffer end_pack(struct pack *pack);

/* A member for `count` whole numbers, which the caller then gives to pack_number. Small ones take
 * one byte. */
void begin_numbers(struct pack *pack, const char *key, size_t count);
void pack_number(struct pack *pack, int64_t number);
/* A member for JSON that is parsed only when it is needed. */
void pack_json(struct pack *pack, const char *key, const struct buffer *json);
