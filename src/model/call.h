/* API calls on the host. */
#pragma once

#include "base/texts.h"
#include "base/time.h"

/* What all calls of one function share. */
struct call_kind {
    uint16_t level;
    text_id mode; /* the family of an ACL function; at other levels, the function */
    text_id name;
    bool numbered_item; /* `item` is a model id or a step tag, not a text */
    bool marks_step, loads_model, orders_streams, on_main_stream;
};

enum call_flags {
    CALL_HIDDEN = 1,      /* ended before profiling began; it only names tasks */
    CALL_STARTS_FLOW = 2, /* an arrow leads from it to the device */
    CALL_IN_TREE = 4,     /* it can own records and tasks */
};

/* What many calls share; interned, so it has no padding. */
struct call_site {
    uint32_t thread, kind, item;
};

/* A call's index in the profile is its connection id. Nothing is more numerous, so it is packed. */
struct call {
    instant start;
    picoseconds duration;
    uint32_t site;
    uint8_t flags;
    int8_t end_rounding; /* so that the end is the same instant as a record made at that tick */
} __attribute__((packed, aligned(2)));

typedef ARRAY(struct call) call_list;
typedef ARRAY(struct call_kind) call_kind_list;

static inline instant call_end(const struct call *call)
{
    return call->start + call->duration / PS_PER_NS + call->end_rounding;
}
