/* The frameworks' files. A record is a type, a length and a body; a body is a fixed part, then
 * text fields that are framed in the same way. */
#pragma once

#include "base/intern.h"
#include "read/capture/reader.h"

enum { LONGEST_TLV = 4 << 20, TLV_FIELD_IDS = 32, NO_FIELD = -1 };

struct tlv_layout {
    size_t fixed_bytes; /* SIZE_MAX ends a list */
    int required_field; /* by which it is recognised, or NO_FIELD */
};

struct tlv_record {
    unsigned layout; /* the place in the list; the same for the whole file */
    struct cursor fixed;
    struct bytes fields;
};

/* The first layout that a record fits is the file's. */
void read_tlv(struct reader *reader, const struct tlv_layout *layouts,
              void (*take)(void *context, const struct tlv_record *record), void *context);

/* A field that is absent has no `at`. Of two with one id, the later counts. */
void split_fields(struct bytes fields, struct bytes by_id[TLV_FIELD_IDS]);

static inline void tlv_skip(struct reader *reader, const char *cause)
{
    reader_skip(reader, SEVERITY_WARNING, cause);
}
