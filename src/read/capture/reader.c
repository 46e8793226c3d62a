#include "read/capture/reader.h"

#include <errno.h>
#include <inttypes.h>

#include "base/number.h"
#include "base/sort.h"
#include "io/lines.h"

enum { BLOCK_BYTES = 128 << 10, LARGEST_DONE_FILE = 4096 };

static const char *slice_file(const struct folder *folder, const struct slice *slice)
{
    return format_text("%s/data/%s", folder->name, slice->name);
}

const char *stream_file(const struct folder *folder, const struct data_stream *stream)
{
    return slice_file(folder, &stream->slices.at[0]);
}

/* Counts a recurrence and returns true, or notes that the next diagnostic is for this cause. */
static bool recurs(struct reader *reader, const char *cause, uint64_t count)
{
    for (unsigned i = 0; i < reader->reported_count; i++) {
        if (reader->reported[i].cause == cause) {
            reader->diagnostics->at[reader->reported[i].diagnostic].count += count;
            return true;
        }
    }
    if (reader->reported_count < COUNT_OF(reader->reported)) {
        reader->reported[reader->reported_count].cause = cause;
        reader->reported[reader->reported_count++].diagnostic = reader->diagnostics->count;
    }
    return false;
}

static void report_slice(struct reader *reader, const struct slice *slice, const char *cause)
{
    diagnose(reader->diagnostics, SEVERITY_WARNING, slice_file(reader->folder, slice),
             format_text("%s; %s", cause, reader->loss));
}

DEFINE_ORDER(position_before, uint64_t, *a < *b)

void reader_report(struct reader *reader, enum severity severity, const char *cause, uint64_t count)
{
    if (recurs(reader, cause, count))
        return;
    struct diagnostic *said =
        array_add(reader->diagnostics, (struct diagnostic){.severity = severity,
                                                           .file = reader->file,
                                                           .offset = (int64_t)reader->position,
                                                           .count = count});
    said->cause = severity == SEVERITY_NOTE ? cause : format_text("%s; %s", cause, reader->loss);
    if (!reader->stream)
        return;
    size_t slice = sort_rank((const char *)reader->slice_starts.at, reader->slice_starts.count,
                             sizeof(uint64_t), &reader->position, position_before) -
                   1;
    said->file = slice_file(reader->folder, &reader->stream->slices.at[slice]);
    said->offset -= (int64_t)reader->slice_starts.at[slice];
}

void reader_skip(struct reader *reader, enum severity severity, const char *cause)
{
    reader->skipped++;
    reader_report(reader, severity, cause, 1);
}

static void drain(struct framer *framer, bool last)
{
    struct buffer *pending = &framer->pending;
    size_t used = MIN(framer->to_skip, pending->size);
    framer->to_skip -= used;
    framer->pending_position += used;
    if (used < pending->size) {
        size_t framed = framer->consume(framer, pending->at + used, pending->size - used, last);
        framer->pending_position += framed;
        used += framed;
    }
    if (used)
        memmove(pending->at, pending->at + used, pending->size -= used);
}

/* Bytes are missing here: `lost` of them, or an unknown number if that is 0. */
static void break_stream(struct framer *framer, uint64_t lost)
{
    drain(framer, true);
    framer->reader->skipped += framer->pending.size > 0;
    framer->pending_position += framer->pending.size;
    framer->pending.size = 0;
    framer->written_position = lost ? framer->written_position + lost : 0;
    framer->to_skip = (framer->unit - framer->written_position % framer->unit) % framer->unit;
    framer->after_break = true;
}

bool written_size(const char *path, uint64_t *size)
{
    static const char KEY[] = "filesize:";
    struct buffer contents = {0};
    char *done = format_text("%s.done", path);
    const char *line = read_small_file(done, LARGEST_DONE_FILE, &contents)
                           ? NULL
                           : strstr(buffer_text(&contents), KEY);
    if (line)
        line += strlen(KEY);
    bool known = line && scan_unsigned(&line, size);
    buffer_release(&contents);
    memory_release(done);
    return known;
}

/* Returns 0 or an errno value. */
static int read_file(struct framer *framer, const char *path, uint64_t *got)
{
    uint64_t size;
    int descriptor = open_regular(path, &size), error = 0;
    if (descriptor < 0)
        return errno;
    struct cleanup closing;
    cleanup_push(&closing, close_descriptor, &descriptor);
    framer->reader->bytes = size;
    while (*got < size && !framer->reader->stop) {
        size_t wanted = MIN(size - *got, BLOCK_BYTES);
        ssize_t block = read_at(descriptor, buffer_room(&framer->pending, wanted), wanted, *got);
        if (block <= 0) {
            error = block < 0 ? errno : EIO;
            break;
        }
        *got += (uint64_t)block;
        framer->pending.size += (size_t)block;
        framer->written_position += (uint64_t)block;
        scope_report((size_t)block, 0);
        drain(framer, false);
    }
    cleanup_pop(&closing);
    return error;
}

static void read_slice(struct framer *framer, const struct slice *slice)
{
    struct reader *reader = framer->reader;
    char *path = format_text("%s/data/%s", reader->folder->path, slice->name);
    uint64_t written = 0, got = 0;
    bool declared = slice->has_done && written_size(path, &written);
    int error = read_file(framer, path, &got);
    memory_release(path);
    /* Text grows harmlessly, when a copy changes its line endings. */
    if (declared && got > written && framer->unit > 1 && !recurs(reader, "long", 1))
        diagnose(reader->diagnostics, SEVERITY_WARNING, slice_file(reader->folder, slice),
                 format_text("%" PRIu64 " bytes, but its .done file says %" PRIu64
                             "; it was appended to, or is from another run",
                             got, written));
    if (reader->stop || (!error && (declared ? got >= written : got > 0)))
        return;
    if (!recurs(reader, error ? "unreadable" : got ? "short" : "empty", 1)) {
        const char *inside = framer->written_position % framer->unit ? " inside a record" : "";
        report_slice(reader, slice,
                     error ? file_problem(error)
                     : !declared
                         ? "empty"
                         : format_text("%" PRIu64 " of %" PRIu64 " bytes, %s%s", got, written,
                                       got ? "cut" : "emptied", got ? inside : ""));
    }
    break_stream(framer, written > got ? written - got : 0);
}

static void report_gap(struct framer *framer, const struct slice *next, uint64_t first_missing)
{
    uint64_t count = next->number - first_missing;
    if (!recurs(framer->reader, "gap", count)) {
        const char *number = strrchr(next->name, '_') + 1;
        struct slice missing = {.name = format_text("%.*s%" PRIu64, (int)(number - next->name),
                                                    next->name, first_missing)};
        report_slice(framer->reader, &missing, "missing");
        array_last(framer->reader->diagnostics)->count = count;
    }
    break_stream(framer, 0);
}

static void read_slices(struct framer *framer)
{
    struct reader *reader = framer->reader;
    uint64_t expected = 0;
    reader->slice_starts.count = 0;
    array_each (slice, &reader->stream->slices) {
        if (reader->stop)
            break;
        if (slice->number > expected)
            report_gap(framer, slice, expected);
        expected = slice->number + 1;
        array_push(&reader->slice_starts, framer->pending_position + framer->pending.size);
        read_slice(framer, slice);
    }
}

void read_stream(struct framer *framer)
{
    struct reader *reader = framer->reader;
    uint64_t got = 0;
    if (reader->stream)
        read_slices(framer);
    else if ((reader->error = read_file(framer, reader->path, &got)))
        diagnose(reader->diagnostics, SEVERITY_WARNING, reader->file,
                 format_text("%s; %s", file_problem(reader->error), reader->loss));
    drain(framer, true);
    reader->position = framer->pending_position;
    if (framer->pending.size && !reader->stop)
        reader_skip(reader, SEVERITY_WARNING, "cut inside a record");
    buffer_release(&framer->pending);
}

struct record_framer {
    struct framer base;
    struct record_format format;
    void (*take)(void *context, struct cursor record);
    void *context;
    uint64_t junk_start, junk_bytes;
};

/* Off the records' grid one mark could be chance, so it takes two in a row. */
static bool starts_records(const struct record_format *format, const uint8_t *at, size_t left)
{
    return left >= format->size && format->is_record(at) &&
           (left == format->size ||
            (left >= 2 * format->size && format->is_record(at + format->size)));
}

/* A record that lost its tail has a good mark, but the next one starts inside it. */
static bool lost_its_tail(const struct record_format *format, const uint8_t *at, size_t left)
{
    if (left == format->size || (left >= 2 * format->size && format->is_record(at + format->size)))
        return false;
    for (size_t shift = 1; shift < format->size; shift++)
        if (starts_records(format, at + shift, left - shift))
            return true;
    return false;
}

static void end_junk(struct record_framer *framer)
{
    struct reader *reader = framer->base.reader;
    size_t size = framer->format.size;
    /* After a break, the remains of one record are part of the damage already reported. */
    if (framer->junk_bytes && !(framer->base.after_break && framer->junk_bytes < size)) {
        uint64_t count = framer->format.size_of ? 1 : (framer->junk_bytes + size - 1) / size;
        reader->position = framer->junk_start;
        reader->skipped += count;
        reader_report(reader, SEVERITY_WARNING, "junk in place of a record", count);
    }
    framer->junk_bytes = 0;
    framer->base.after_break = false;
}

static void pass_junk(struct record_framer *framer, size_t at)
{
    if (!framer->junk_bytes++)
        framer->junk_start = framer->base.pending_position + at;
}

static inline void take_record(struct record_framer *framer, size_t at, struct cursor record)
{
    if (framer->junk_bytes || framer->base.after_break)
        end_junk(framer);
    framer->base.reader->position = framer->base.pending_position + at;
    framer->base.reader->records++;
    framer->take(framer->context, record);
}

/* Junk that reaches the end takes the last bytes with it. */
static size_t finish_records(struct record_framer *framer, size_t at, size_t size, bool last)
{
    if (!last || !framer->junk_bytes)
        return at;
    framer->junk_bytes += size - at;
    end_junk(framer);
    return size;
}

static size_t consume_records(struct framer *base, char *bytes, size_t size, bool last)
{
    struct record_framer *framer = (struct record_framer *)base;
    const struct record_format *format = &framer->format;
    size_t at = 0, needed = last ? format->size : 3 * format->size;
    size_t marked = SIZE_MAX; /* where a mark is known to be */
    while (size - at >= needed && !base->reader->stop) {
        const uint8_t *record = (const uint8_t *)bytes + at;
        bool next_is_marked = format->is_record && size - at >= 2 * format->size &&
                              format->is_record(record + format->size);
        bool sound = (at == marked && next_is_marked) || !format->is_record ||
                     (framer->junk_bytes && framer->junk_bytes % base->unit
                          ? starts_records(format, record, size - at)
                          : format->is_record(record) && !lost_its_tail(format, record, size - at));
        if (!sound) {
            pass_junk(framer, at++);
            continue;
        }
        take_record(framer, at, (struct cursor){record, format->size});
        at += format->size;
        if (next_is_marked)
            marked = at;
    }
    return finish_records(framer, at, size, last);
}

/* Whether a record starts there, and ends where another starts or where the bytes do. */
static bool chains(const struct record_format *format, const uint8_t *at, size_t left)
{
    size_t size = left >= format->size ? format->size_of(at) : 0;
    return size && size <= left && (left - size < format->size || format->size_of(at + size));
}

/* A wrong length would swallow the records after it. */
static bool hides_a_record(const struct record_format *format, const uint8_t *at, size_t size,
                           size_t left)
{
    for (size_t shift = format->size; shift < MIN(size, left); shift++)
        if (chains(format, at + shift, left - shift))
            return true;
    return false;
}

static size_t consume_sized_records(struct framer *base, char *bytes, size_t size, bool last)
{
    struct record_framer *framer = (struct record_framer *)base;
    const struct record_format *format = &framer->format;
    size_t at = 0;
    while (size - at >= format->size && !base->reader->stop) {
        const uint8_t *record = (const uint8_t *)bytes + at;
        size_t left = size - at, length = format->size_of(record);
        if (!last && length + format->size > left)
            break;
        bool sound = chains(format, record, left);
        if (!sound && length && !framer->junk_bytes &&
            !hides_a_record(format, record, length, left)) {
            if (length > left)
                break;
            sound = true;
        }
        if (!sound) {
            pass_junk(framer, at++);
            continue;
        }
        take_record(framer, at, (struct cursor){record, length});
        at += length;
    }
    return finish_records(framer, at, size, last);
}

void read_records(struct reader *reader, struct record_format format,
                  void (*take)(void *context, struct cursor record), void *context)
{
    struct record_framer framer = {.base = {consume_records, reader, .unit = format.size},
                                   .format = format,
                                   .take = take,
                                   .context = context};
    if (format.size_of)
        framer.base = (struct framer){consume_sized_records, reader, .unit = 1};
    read_stream(&framer.base);
}

struct line_framer {
    struct framer base;
    void (*take)(void *context, char *line, size_t length);
    void *context;
    struct line_cutter cutter;
};

static size_t consume_lines(struct framer *base, char *bytes, size_t size, bool last)
{
    struct line_framer *framer = (struct line_framer *)base;
    struct line_cutter *cutter = &framer->cutter;
    size_t at = 0;
    uint64_t too_long = cutter->too_long;
    cutter->text = (struct bytes){bytes, size};
    for (struct bytes line; cut_line(cutter, false, &line); at = size - cutter->text.size) {
        base->reader->position = base->pending_position + at;
        if (line.at) {
            char *text = bytes + (line.at - bytes);
            text[line.size] = '\0';
            base->reader->records += line.size > 0;
            framer->take(framer->context, text, line.size);
        } else if (too_long < cutter->too_long) {
            too_long++;
            reader_skip(base->reader, SEVERITY_WARNING, "a line is longer than 16 MiB");
        }
    }
    if (last)
        cutter->searched = 0;
    return at;
}

void read_lines(struct reader *reader, void (*take)(void *context, char *line, size_t length),
                void *context)
{
    struct line_framer framer = {.base = {consume_lines, reader, .unit = 1},
                                 .take = take,
                                 .context = context,
                                 .cutter = {.longest = LONGEST_LINE, .ending = '\n'}};
    read_stream(&framer.base);
}
