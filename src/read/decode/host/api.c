/* api_event.data: one record a call, or two for a call that was reported as a pair of events. */
#include "base/sort.h"
#include "read/decode/kinds.h"

enum { API_BYTES = 40, LEVELS_APART = 500, RECENT_SITE_BITS = 10 };

#define IS_EVENT UINT64_MAX /* in place of the end time */

/* The first 16 bytes and the item, which both events of a pair share. */
struct identity {
    uint32_t level, type, thread, request;
    uint64_t item;
};

/* What a call's level, type, thread and item came to. */
struct recent_site {
    struct identity identity;
    uint32_t site;
    bool is_filled, has_unknown_name;
};

struct call_decoding {
    struct map kinds;
    struct recent_site recent[1 << RECENT_SITE_BITS];
    struct interner events;
    ARRAY(uint64_t) began; /* by event; 0 unless it is open */
};

static struct call_kind describe_kind(struct decoding *decoding, uint16_t level, uint32_t type)
{
    struct call_kind kind = {.level = level, .name = type_name(decoding, level, type)};
    kind.mode = level == LEVEL_ACL ? term_text(decoding->texts, ACL_MODES, type >> 16) : kind.name;
    /* Other decoders are adding texts, so they are compared by number and not read. */
#define IS_NAMED(text) (kind.name == text_add(decoding->texts, text))
    kind.marks_step = level == LEVEL_NODE && IS_NAMED("step_info");
    kind.loads_model = IS_NAMED("ModelLoad");
    kind.orders_streams =
        level == LEVEL_ACL && (IS_NAMED("aclrtRecordEvent") || IS_NAMED("aclrtStreamWaitEvent"));
    kind.on_main_stream = IS_NAMED("master");
    kind.numbered_item = level == LEVEL_MODEL || kind.marks_step;
    return kind;
}

static uint32_t add_site(struct decoding *decoding, const struct identity *identity)
{
    struct call_decoding *state = decoding->state;
    struct records *records = decoding->records;
    const struct call_kind *kind =
        map_element(&state->kinds, pair_key(identity->level, identity->type), &records->call_kinds,
                    describe_kind(decoding, (uint16_t)identity->level, identity->type));
    return add_call_site(&records->call_sites,
                         (struct call_site){.thread = identity->thread,
                                            .kind = array_index(&records->call_kinds, kind),
                                            .item = kind->numbered_item
                                                        ? (uint32_t)identity->item
                                                        : hashed_name(decoding, identity->item)});
}

/* A small cache saves three look-ups for nearly every call. */
static uint32_t find_site(struct decoding *decoding, const struct identity *identity)
{
    struct call_decoding *state = decoding->state;
    uint64_t mixed =
        (pair_key(identity->type, identity->thread ^ identity->level) ^ identity->item) *
        0x9E3779B97F4A7C15;
    struct recent_site *recent = &state->recent[mixed >> (64 - RECENT_SITE_BITS)];
    const struct identity *known = &recent->identity;
    if (recent->is_filled && known->level == identity->level && known->type == identity->type &&
        known->thread == identity->thread && known->item == identity->item) {
        decoding->unknown_names += recent->has_unknown_name;
        return recent->site;
    }
    uint64_t unknown_names = decoding->unknown_names;
    uint32_t site = add_site(decoding, identity);
    *recent = (struct recent_site){*identity, site, true, decoding->unknown_names > unknown_names};
    return site;
}

static void add_call(struct decoding *decoding, const struct identity *identity, uint64_t begin,
                     uint64_t end)
{
    picoseconds duration = clock_duration(&decoding->folder->host_counter, begin, end);
    instant start, ended;
    if (!host_instant(decoding, begin, &start))
        return;
    if (duration < 0) {
        skip_damaged(decoding, "a call has an impossible duration");
        return;
    }
    if (!host_instant(decoding, end, &ended))
        return;
    struct call call =
        make_call(&decoding->records->call_sites, find_site(decoding, identity), start, duration);
    int64_t rounding = ended - start - duration / PS_PER_NS + EXACT_END;
    call.end_rounding =
        (uint64_t)MAX(0, MIN(rounding, 7)) & 7U; /* beyond only far from the anchor */
    array_push(&decoding->records->calls, call);
}

static void pair_event(struct decoding *decoding, const struct identity *identity, uint64_t tick)
{
    struct call_decoding *state = decoding->state;
    uint32_t event = intern(&state->events, identity, sizeof *identity);
    if (event == state->began.count)
        array_push(&state->began, 0);
    uint64_t began = state->began.at[event];
    state->began.at[event] = began ? 0 : tick;
    if (began)
        add_call(decoding, identity, MIN(began, tick), MAX(began, tick));
}

static void read_call(struct decoding *decoding, struct cursor in)
{
    keep_first_bytes(&in, API_BYTES);
    struct report_head head = read_report_head(&in);
    uint64_t end = read_u64(&in);
    const struct identity identity = {head.level, head.type, head.thread, head.length,
                                      read_u64(&in)};
    if (!head.tick)
        reader_skip(&decoding->reader, SEVERITY_NOTE,
                    "a call that began before profiling has no duration, and is left out");
    else if (end == IS_EVENT)
        pair_event(decoding, &identity, head.tick);
    else
        add_call(decoding, &identity, head.tick, end);
}

static void expect_calls(struct decoding *decoding, uint64_t count)
{
    array_reserve(&decoding->records->calls, decoding->records->calls.count + count);
}

static struct record_place place_call(const struct decoding *decoding, struct cursor in)
{
    keep_first_bytes(&in, API_BYTES);
    struct record_place place = {.tick = read_report_head(&in).tick};
    uint64_t end = read_u64(&in);
    (void)decoding;
    place.until = place.tick ? MAX(place.tick, end) : 0;
    return place;
}

struct tied_call {
    struct call call;
    picoseconds duration;
    unsigned rank; /* of its level */
};

DEFINE_ORDER(starts_before, struct call, a->start < b->start)
DEFINE_ORDER(encloses, struct tied_call,
             a->rank != b->rank ? a->rank > b->rank : a->duration > b->duration)

/* Of calls that start together, each comes before those inside it. */
static void sort_calls(struct records *records)
{
    struct call *calls = records->calls.at;
    ARRAY(struct tied_call) tied = {0};
    array_sort(&records->calls, starts_before);
    for (uint32_t first = 0; first + 1 < records->calls.count; first++) {
        if (calls[first + 1].start != calls[first].start)
            continue;
        tied.count = 0;
        for (uint32_t i = first; i < records->calls.count && calls[i].start == calls[first].start;
             i++) {
            const struct call_site *site = interned(&records->call_sites, calls[i].site);
            array_push(&tied,
                       (struct tied_call){calls[i], duration_at_site(&calls[i], site),
                                          records->call_kinds.at[site->kind].level / LEVELS_APART});
        }
        array_sort(&tied, encloses);
        for (uint32_t i = 0; i < tied.count; i++)
            calls[first + i] = tied.at[i].call;
        first += tied.count - 1;
    }
    array_release(&tied);
}

static void finish(struct decoding *decoding)
{
    struct call_decoding *state = decoding->state;
    struct records *records = decoding->records;
    uint64_t open = 0;
    array_each (began, &state->began)
        open += *began != 0;
    diagnose_count(&decoding->diagnostics, SEVERITY_NOTE,
                   stream_file(decoding->folder, decoding->reader.stream), open,
                   "a call never ended, and is left out");
    sort_calls(records);
    records->ticks_share_instants = decoding->folder->host_counter.ns_per_tick < 1;
}

const struct kind API_CALLS = {
    .stems = {"api_event.data"},
    .sides = ON_HOST,
    .loss = "API calls, and the names of the kernels they launched, are missing",
    .format = MARKED_RECORDS(API_BYTES, is_report),
    .read_record = read_call,
    .expect = expect_calls,
    .finish = finish,
    .place = place_call,
    .state_bytes = sizeof(struct call_decoding)};
