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
    uint32_t duration_high; /* 0 for calls of under 4 ms */
};

enum { MOST_CALL_SITES = 1 << 26, EXACT_END = 3 };

/* A call's index in the profile is its connection id. Nothing is more numerous, so it is small. */
struct call {
    instant start;
    uint32_t duration_low; /* see call_duration */
    unsigned site : 26, flags : 3;
    unsigned end_rounding : 3; /* see call_end */
};

typedef ARRAY(struct call) call_list;
typedef ARRAY(struct call_kind) call_kind_list;

static inline uint32_t add_call_site(struct interner *sites, struct call_site site)
{
    if (sites->entries.count == MOST_CALL_SITES)
        scope_abandon(OUTCOME_NO_MEMORY);
    return intern(sites, &site, sizeof site);
}

static inline void set_call_site(struct call *call, uint32_t site)
{
    call->site = site & (MOST_CALL_SITES - 1U);
}

/* `site` is one of `sites`. */
static inline struct call make_call(struct interner *sites, uint32_t site, instant start,
                                    picoseconds duration)
{
    struct call call = {
        .start = start, .duration_low = (uint32_t)duration, .end_rounding = EXACT_END};
    struct call_site own = *(const struct call_site *)interned(sites, site);
    uint32_t high = (uint32_t)((uint64_t)duration >> 32);
    if (own.duration_high != high) {
        own.duration_high = high;
        site = add_call_site(sites, own);
    }
    set_call_site(&call, site);
    return call;
}

static inline picoseconds duration_at_site(const struct call *call, const struct call_site *site)
{
    return (picoseconds)((uint64_t)site->duration_high << 32 | call->duration_low);
}
