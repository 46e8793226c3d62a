#include "read/capture/tlv.h"

enum { HEAD_BYTES = 6, RECORD_TYPES = 16, MOST_FIELDS = 64 };

static const char JUNK[] = "junk in place of a record";

/* Places are offsets in the file. */
struct tlv_framer {
    struct framer base;
    const struct tlv_layout *layouts;
    int layout; /* -1 until a record has shown it */
    void (*take)(void *context, const struct tlv_record *record);
    void *context;
    bool starved;      /* it looked at bytes that are yet to be read */
    uint64_t searched; /* no record starts before this, in the damage that is being passed */
    uint64_t lost_at;  /* where the head was that had no body, while `is_lost` */
    bool is_lost, runs_over;
};

/* Has no `at` if the bytes are not at hand. */
static inline struct cursor view(struct tlv_framer *framer, uint64_t at, size_t size)
{
    const struct framer *base = &framer->base;
    if (at + size <= base->pending_position + base->pending.size)
        return (struct cursor){(const uint8_t *)base->pending.at + (at - base->pending_position),
                               size};
    framer->starved |= at + size <= base->reader->bytes;
    return (struct cursor){0};
}

static bool next_field(struct cursor *in, unsigned *id, struct bytes *text)
{
    if (in->left < HEAD_BYTES)
        return false;
    struct cursor ahead = *in;
    *id = read_u16(&ahead);
    *text = (struct bytes){.size = read_u32(&ahead)};
    if (*id >= TLV_FIELD_IDS || text->size > ahead.left)
        return false;
    text->at = (const char *)ahead.at;
    skip_bytes(&ahead, text->size);
    *in = ahead;
    return true;
}

void split_fields(struct bytes fields, struct bytes by_id[TLV_FIELD_IDS])
{
    struct cursor in = {(const uint8_t *)fields.at, fields.size};
    struct bytes text;
    memset(by_id, 0, TLV_FIELD_IDS * sizeof *by_id);
    for (unsigned id; next_field(&in, &id, &text);)
        by_id[id] = text;
}

static bool fits(struct tlv_layout layout, struct cursor body, bool needs_field)
{
    if (body.left < layout.fixed_bytes)
        return false;
    bool found = !needs_field || layout.required_field == NO_FIELD;
    struct bytes text;
    skip_bytes(&body, layout.fixed_bytes);
    for (unsigned id, count = 0; count < MOST_FIELDS && next_field(&body, &id, &text); count++)
        found |= (int)id == layout.required_field;
    return found && !body.left;
}

/* The body that the head there announces, if that can be a head and the file holds all of it. */
static inline struct cursor body_at(struct tlv_framer *framer, uint64_t at)
{
    struct cursor head = view(framer, at, HEAD_BYTES);
    unsigned type = read_u16(&head);
    uint32_t size = read_u32(&head);
    if (type >= RECORD_TYPES || !size || size > LONGEST_TLV)
        return (struct cursor){0};
    return view(framer, at + HEAD_BYTES, size);
}

/* The layout whose fields fill the body exactly, or -1. */
static int layout_of(const struct tlv_framer *framer, struct cursor body, bool needs_field)
{
    if (!body.at)
        return -1;
    if (framer->layout >= 0)
        return fits(framer->layouts[framer->layout], body, needs_field) ? framer->layout : -1;
    for (int i = 0; framer->layouts[i].fixed_bytes != SIZE_MAX; i++)
        if (fits(framer->layouts[i], body, true))
            return i;
    return -1;
}

static void deliver(struct tlv_framer *framer, struct cursor body)
{
    size_t fixed_bytes = framer->layouts[framer->layout].fixed_bytes;
    framer->base.reader->records++;
    framer->take(framer->context, &(struct tlv_record){(unsigned)framer->layout,
                                                       {body.at, fixed_bytes},
                                                       {(const char *)body.at + fixed_bytes,
                                                        body.left - fixed_bytes}});
}

/* A wrong length would swallow the records after it, so what it covers is searched for one.
 * Returns where to go on. */
static uint64_t pass_damage(struct tlv_framer *framer, uint64_t at, struct cursor body)
{
    struct reader *reader = framer->base.reader;
    if (!body.at) {
        struct cursor head = view(framer, at, HEAD_BYTES);
        bool is_head = read_u16(&head) < RECORD_TYPES;
        framer->runs_over = is_head && at + HEAD_BYTES + read_u32(&head) > reader->bytes;
        framer->is_lost = true;
        framer->lost_at = at;
        return at + 1;
    }
    uint64_t end = at + HEAD_BYTES + body.left;
    for (framer->searched = MAX(framer->searched, at + 1); framer->searched < end;
         framer->searched++)
        if (layout_of(framer, body_at(framer, framer->searched), true) >= 0 || framer->starved)
            break;
    if (framer->starved)
        return at;
    if (framer->searched < end) {
        tlv_skip(reader, JUNK);
    } else if (framer->layout < 0) {
        tlv_skip(reader, "a record has no known layout");
    } else if (body.left < framer->layouts[framer->layout].fixed_bytes) {
        tlv_skip(reader, "a record is shorter than its fixed part");
    } else {
        reader_report(reader, SEVERITY_WARNING, "a field runs past the end of its record", 1);
        deliver(framer, body);
    }
    return framer->searched;
}

static void report_lost(struct tlv_framer *framer, const char *if_it_runs_over)
{
    framer->base.reader->position = framer->lost_at;
    if (framer->is_lost)
        tlv_skip(framer->base.reader, framer->runs_over ? if_it_runs_over : JUNK);
    framer->is_lost = false;
}

static size_t consume_tlv(struct framer *base, char *bytes, size_t size, bool last)
{
    struct tlv_framer *framer = (struct tlv_framer *)base;
    uint64_t at = base->pending_position;
    (void)bytes, (void)last; /* the file's size tells where it ends */
    for (framer->starved = false; at < base->pending_position + size && !framer->starved;) {
        struct cursor body = body_at(framer, at);
        int layout = layout_of(framer, body, framer->is_lost);
        if (layout >= 0) {
            report_lost(framer, "a record's length runs past the end of the file");
            base->reader->position = at;
            framer->layout = layout;
            deliver(framer, body);
            at += HEAD_BYTES + body.left;
        } else if (!framer->starved) {
            base->reader->position = at;
            at = framer->is_lost ? at + 1 : pass_damage(framer, at, body);
        }
    }
    return at - base->pending_position;
}

void read_tlv(struct reader *reader, const struct tlv_layout *layouts,
              void (*take)(void *context, const struct tlv_record *record), void *context)
{
    struct tlv_framer framer = {.base = {consume_tlv, reader, .unit = 1},
                                .layouts = layouts,
                                .layout = -1,
                                .take = take,
                                .context = context};
    read_stream(&framer.base);
    report_lost(&framer, "cut inside a record");
}
