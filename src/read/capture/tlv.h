/* The frameworks' files. A record is a type, a length and a body; a body is a fixed part, then
 * text fields that are framed in the same way. */
#pragma once

#include "base/cursor.h"
#include "base/diagnostics.h"
#include "base/intern.h"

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

struct tlv_reader {
    const char *path, *file; /* the file is the path as messages give it */
    const char *loss;        /* what damage costs */
    diagnostic_list *diagnostics;
    bool is_vital; /* an empty file is damage */
    uint64_t bytes, records, skipped;
    /* The rest is private. */
    uint64_t position;
    ARRAY(struct diagnostic) problems;
};

/* The first layout that a record fits is the file's. */
void read_tlv(struct tlv_reader *reader, const struct tlv_layout *layouts,
              void (*take)(void *context, const struct tlv_record *record), void *context);
/* For a file of records that have one size and no frame. */
void read_unframed(struct tlv_reader *reader, size_t size,
                   void (*take)(void *context, const struct tlv_record *record), void *context);

/* A field that is absent has no `at`. Of two with one id, the later counts. */
void split_fields(struct bytes fields, struct bytes by_id[TLV_FIELD_IDS]);

/* Both are about the current record. `cause` is a literal, and is reported once, with a count. */
void tlv_skip(struct tlv_reader *reader, const char *cause);
void tlv_flaw(struct tlv_reader *reader, const char *cause);
