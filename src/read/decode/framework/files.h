/* What the decoders of the files in FRAMEWORK/ are given, and what they provide. */
#pragma once

#include "read/capture/run.h"
#include "read/capture/tlv.h"

struct described {
    uint32_t label;
    bool is_mended;
};

struct framework_decoding {
    const struct run *run;
    struct framework *framework;
    struct texts *texts;
    const struct framework_file *file;
    struct reader reader;
    const struct clock *clock; /* NULL until the first time has shown which of the run's it is */
    struct interval span;      /* of the times so far */
    struct map python_names;   /* a key's text */
    void *state;               /* the file's `state_bytes`, zeroed */
    /* Records repeat a few descriptions, so each is decoded once. */
    struct interner descriptions;
    ARRAY(struct described) described;
};

struct framework_file {
    const char *prefixes[3]; /* whole names, but a rank follows one that ends with _ */
    const char *loss;
    const struct tlv_layout *layouts; /* or NULL, for unframed records of `bare_bytes` */
    size_t bare_bytes;
    void (*read_record)(void *decoding, const struct tlv_record *record);
    void (*finish)(struct framework_decoding *decoding);
    size_t state_bytes;
};

extern const struct framework_file OPERATOR_RANGES, RECORDED_SHAPES, QUEUE_MARKS, TORCH_MEMORY,
    MINDSPORE_MEMORY, PYTHON_NAMES, PYTHON_CALLS, GARBAGE_COLLECTIONS;

/* False, with the record skipped, if the tick cannot be a time. */
bool framework_instant(struct framework_decoding *decoding, uint64_t tick, instant *time);
bool framework_span(struct framework_decoding *decoding, uint64_t start, uint64_t end,
                    struct interval *span);

typedef struct label describe_fields(struct framework_decoding *decoding,
                                     const struct tlv_record *record,
                                     const struct bytes fields[TLV_FIELD_IDS]);

/* The label for `key`: the record's fields, and any bytes before them that `describe` reads. */
uint32_t find_label(struct framework_decoding *decoding, const struct tlv_record *record,
                    struct bytes key, describe_fields *describe);

/* `absent` if the record has no such field. */
text_id field_text(struct framework_decoding *decoding, struct bytes field, text_id absent);

/* The name that MindSpore shows for a record of its 54-byte layout. */
struct packed_name {
    unsigned module, event, stage;
    bool is_graph_data, is_stage, is_stack;
};

text_id mindspore_name(struct framework_decoding *decoding, struct packed_name packed,
                       const struct bytes fields[TLV_FIELD_IDS]);
