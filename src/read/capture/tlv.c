#include "read/capture/tlv.h"

#include <errno.h>

#include "io/files.h"

enum { HEAD_BYTES = 6, RECORD_TYPES = 16, MOST_FIELDS = 64, BLOCK_BYTES = 256 << 10 };

/* A view of the file that only moves forward. */
struct scan {
    struct tlv_reader *reader;
    const struct tlv_layout *layouts;
    int layout; /* -1 until a record has shown it */
    int descriptor;
    uint64_t size, first; /* of the file; where `held` starts in it */
    struct buffer held;
    void (*take)(void *context, const struct tlv_record *record);
    void *context;
};

void tlv_flaw(struct tlv_reader *reader, const char *cause)
{
    array_each (problem, &reader->problems) {
        if (problem->cause == cause) {
            problem->count++;
            return;
        }
    }
    array_push(&reader->problems, (struct diagnostic){SEVERITY_WARNING, reader->file,
                                                      (int64_t)reader->position, 1, cause});
}

void tlv_skip(struct tlv_reader *reader, const char *cause)
{
    reader->skipped++;
    tlv_flaw(reader, cause);
}

static void refill(struct scan *scan, uint64_t keep_from, uint64_t end)
{
    struct buffer *held = &scan->held;
    size_t dropped = MIN(keep_from - scan->first, held->size);
    if (dropped >= held->size / 2 && dropped) {
        memmove(held->at, held->at + dropped, held->size -= dropped);
        scan->first += dropped;
    }
    for (uint64_t next; (next = scan->first + held->size) < MIN(end, scan->size);) {
        size_t wanted = MIN(scan->size - next, BLOCK_BYTES);
        ssize_t got = read_at(scan->descriptor, buffer_room(held, wanted), wanted, next);
        if (got <= 0) {
            diagnose(scan->reader->diagnostics, SEVERITY_WARNING, scan->reader->file,
                     format_text("%s; %s", file_problem(got ? errno : EIO), scan->reader->loss));
            scan->size = next;
            return;
        }
        held->size += (size_t)got;
        scope_report((size_t)got, 0);
    }
}

/* Has no `at` if the file ends before them. Bytes before `keep_from` may be forgotten. */
static inline struct cursor view(struct scan *scan, uint64_t keep_from, uint64_t at, size_t size)
{
    if (at + size > scan->first + scan->held.size && at + size <= scan->size)
        refill(scan, keep_from, at + size);
    if (at + size > scan->size)
        return (struct cursor){0};
    return (struct cursor){(const uint8_t *)scan->held.at + (at - scan->first), size};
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
static inline struct cursor body_at(struct scan *scan, uint64_t keep_from, uint64_t at)
{
    struct cursor head = view(scan, keep_from, at, HEAD_BYTES);
    unsigned type = read_u16(&head);
    uint32_t size = read_u32(&head);
    if (type >= RECORD_TYPES || !size || size > LONGEST_TLV)
        return (struct cursor){0};
    return view(scan, keep_from, at + HEAD_BYTES, size);
}

/* The layout whose fields fill the body exactly, or -1. */
static int layout_of(const struct scan *scan, struct cursor body, bool needs_field)
{
    if (!body.at)
        return -1;
    if (scan->layout >= 0)
        return fits(scan->layouts[scan->layout], body, needs_field) ? scan->layout : -1;
    for (int i = 0; scan->layouts[i].fixed_bytes != SIZE_MAX; i++)
        if (fits(scan->layouts[i], body, true))
            return i;
    return -1;
}

static void deliver(struct scan *scan, struct cursor body, size_t fixed_bytes)
{
    scan->reader->records++;
    scan->take(scan->context, &(struct tlv_record){
                                  (unsigned)scan->layout,
                                  {body.at, fixed_bytes},
                                  {(const char *)body.at + fixed_bytes, body.left - fixed_bytes}});
}

/* A wrong length would swallow the records after it, so what it covers is searched for one.
 * Returns where to go on. */
static uint64_t pass_damage(struct scan *scan, uint64_t at, struct cursor body)
{
    struct tlv_reader *reader = scan->reader;
    uint64_t end = body.at ? at + HEAD_BYTES + body.left : scan->size, next = at + 1;
    struct cursor head = view(scan, at, at, HEAD_BYTES);
    bool is_head = read_u16(&head) < RECORD_TYPES;
    bool runs_over = at + HEAD_BYTES + read_u32(&head) > scan->size;
    while (next < end && layout_of(scan, body_at(scan, body.at ? at : next, next), true) < 0)
        next++;
    if (body.at && next == end)
        body = body_at(scan, at, at);
    if (!body.at || next < end) {
        tlv_skip(reader, !is_head || !runs_over ? "junk in place of a record"
                         : next < end           ? "a record's length runs past the end of the file"
                                                : "cut inside a record");
    } else if (scan->layout < 0) {
        tlv_skip(reader, "a record has no known layout");
    } else if (body.left < scan->layouts[scan->layout].fixed_bytes) {
        tlv_skip(reader, "a record is shorter than its fixed part");
    } else {
        tlv_flaw(reader, "a field runs past the end of its record");
        deliver(scan, body, scan->layouts[scan->layout].fixed_bytes);
    }
    return next;
}

static uint64_t read_framed(struct scan *scan, uint64_t at)
{
    struct cursor body = body_at(scan, at, at);
    int layout = layout_of(scan, body, false);
    if (layout < 0)
        return pass_damage(scan, at, body);
    scan->layout = layout;
    deliver(scan, body, scan->layouts[layout].fixed_bytes);
    return at + HEAD_BYTES + body.left;
}

static uint64_t read_bare(struct scan *scan, uint64_t at)
{
    size_t size = scan->layouts[0].fixed_bytes;
    struct cursor body = view(scan, at, at, size);
    if (body.at)
        deliver(scan, body, size);
    else
        tlv_skip(scan->reader, "cut inside a record");
    return at + size;
}

static void scan_file(struct scan scan, uint64_t (*read_one)(struct scan *scan, uint64_t at))
{
    struct tlv_reader *reader = scan.reader;
    scan.descriptor = open_regular(reader->path, &scan.size);
    if (scan.descriptor < 0) {
        diagnose(reader->diagnostics, SEVERITY_WARNING, reader->file,
                 format_text("%s; %s", file_problem(errno), reader->loss));
        return;
    }
    struct cleanup closing;
    cleanup_push(&closing, close_descriptor, &scan.descriptor);
    reader->bytes = scan.size;
    if (!scan.size) /* the frameworks create a file with its first record */
        diagnose(reader->diagnostics, reader->is_vital ? SEVERITY_WARNING : SEVERITY_NOTE,
                 reader->file, "empty");
    for (reader->position = 0; reader->position < scan.size;)
        reader->position = read_one(&scan, reader->position);
    cleanup_pop(&closing);
    buffer_release(&scan.held);
    array_each (problem, &reader->problems)
        array_add(reader->diagnostics, *problem)->cause =
            format_text("%s; %s", problem->cause, reader->loss);
}

void read_tlv(struct tlv_reader *reader, const struct tlv_layout *layouts,
              void (*take)(void *context, const struct tlv_record *record), void *context)
{
    scan_file((struct scan){reader, layouts, -1, .take = take, context}, read_framed);
}

void read_unframed(struct tlv_reader *reader, size_t size,
                   void (*take)(void *context, const struct tlv_record *record), void *context)
{
    const struct tlv_layout layout = {size, NO_FIELD};
    scan_file((struct scan){reader, &layout, 0, .take = take, context}, read_bare);
}
