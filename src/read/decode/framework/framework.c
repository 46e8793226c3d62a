#include "read/decode/decode.h"

#include <stdlib.h>

#include "base/number.h"
#include "io/escape.h"
#include "model/credible_span.h"
#include "read/decode/framework/files.h"

/* Python's names come before the calls that use them. */
static const struct framework_file *const FILES[] = {
    &OPERATOR_RANGES,  &RECORDED_SHAPES, &QUEUE_MARKS,  &TORCH_MEMORY,
    &MINDSPORE_MEMORY, &PYTHON_NAMES,    &PYTHON_CALLS, &GARBAGE_COLLECTIONS};

static uint64_t distance_from_anchor(const struct clock *clock, uint64_t tick)
{
    instant time = clock_instant(clock, tick);
    return time == NO_INSTANT ? UINT64_MAX : (uint64_t)llabs(time - clock->anchor);
}

bool framework_instant(struct framework_decoding *decoding, uint64_t tick, instant *time)
{
    const struct clock *clock = decoding->clock, *clocks = decoding->run->clocks;
    if (!clock)
        clock = &clocks[distance_from_anchor(&clocks[1], tick) <
                        distance_from_anchor(&clocks[0], tick)];
    *time = clock_instant(clock, tick);
    if (*time == NO_INSTANT) {
        tlv_skip(&decoding->reader, "a record has an impossible time");
        return false;
    }
    decoding->clock = clock;
    widen(&decoding->span, (struct interval){*time, *time});
    return true;
}

bool framework_span(struct framework_decoding *decoding, uint64_t start, uint64_t end,
                    struct interval *span)
{
    if (end >= start)
        return framework_instant(decoding, start, &span->start) &&
               framework_instant(decoding, end, &span->end);
    tlv_skip(&decoding->reader, "a record ends before it starts");
    return false;
}

text_id field_text(struct framework_decoding *decoding, struct bytes field, text_id absent)
{
    return field.at ? text_add_bytes(decoding->texts, field.at, field.size) : absent;
}

uint32_t find_label(struct framework_decoding *decoding, const struct tlv_record *record,
                    struct bytes key, describe_fields *describe)
{
    uint32_t id = intern(&decoding->descriptions, key.at, key.size);
    if (id == decoding->described.count) {
        struct bytes fields[TLV_FIELD_IDS];
        struct described described = {decoding->framework->labels.count, false};
        split_fields(record->fields, fields);
        for (size_t i = 0; i < TLV_FIELD_IDS; i++)
            described.is_mended |= fields[i].at && !is_valid_text(fields[i].at, fields[i].size);
        struct label label = describe(decoding, record, fields);
        array_push(&decoding->framework->labels, label);
        array_push(&decoding->described, described);
    }
    if (decoding->described.at[id].is_mended)
        reader_report(&decoding->reader, SEVERITY_WARNING, "a text is not valid UTF-8", 1);
    return decoding->described.at[id].label;
}

static bool reads(const struct framework_file *file, const char *name)
{
    uint64_t rank;
    for (size_t i = 0; i < COUNT_OF(file->prefixes) && file->prefixes[i]; i++)
        if (same_text(name, file->prefixes[i]) ||
            (ends_with(file->prefixes[i], "_") && starts_with(name, file->prefixes[i]) &&
             parse_unsigned(name + strlen(file->prefixes[i]), &rank)))
            return true;
    return false;
}

/* The framework starts and stops a little apart from the capture, and the few events of memory or
 * of garbage collection may all fall there. */
static void check_same_run(struct profile *profile, const struct framework_file *file,
                           const char *path, struct interval span)
{
    bool follows_the_work =
        file == &OPERATOR_RANGES || file == &QUEUE_MARKS || file == &PYTHON_CALLS;
    if (has_capture(&profile->setup) && span.start <= span.end &&
        lie_apart(span, credible_span(&profile->setup)))
        diagnose(&profile->diagnostics, follows_the_work ? SEVERITY_WARNING : SEVERITY_NOTE, path,
                 "all its records lie outside the capture's time, and match no kernel; it is "
                 "probably from another run");
}

static void take_bare(void *context, struct cursor record)
{
    struct framework_decoding *decoding = context;
    decoding->file->read_record(decoding, &(struct tlv_record){.fixed = record});
}

/* `file` is NULL for one that is not decoded. */
static void decode_file(struct framework_decoding *decoding, struct profile *profile,
                        const struct framework_file *file, const char *name)
{
    const char *within = path_join(FRAMEWORK_FOLDER, name);
    struct reader *reader = &decoding->reader;
    *reader = (struct reader){.path = path_join(decoding->run->path, within),
                              .file = path_join(decoding->run->prefix, within),
                              .diagnostics = &profile->diagnostics};
    if (file) {
        struct interval earlier_files = decoding->span;
        decoding->span = NO_SPAN;
        reader->loss = file->loss;
        decoding->file = file;
        decoding->descriptions = (struct interner){0};
        decoding->described.count = 0;
        decoding->state = memory_zeroed(1, file->state_bytes);
        if (file->layouts)
            read_tlv(reader, file->layouts, file->read_record, decoding);
        else
            read_records(reader, (struct record_format){.size = file->bare_bytes}, take_bare,
                         decoding);
        if (!reader->bytes &&
            !reader->error) /* the frameworks create a file with its first record */
            diagnose(reader->diagnostics,
                     file == &OPERATOR_RANGES ? SEVERITY_WARNING : SEVERITY_NOTE, reader->file,
                     "empty");
        if (file->finish)
            file->finish(decoding);
        check_same_run(profile, file, reader->file, decoding->span);
        widen(&decoding->span, earlier_files);
    } else {
        diagnose(&profile->diagnostics, SEVERITY_NOTE, reader->file,
                 "a kind of data that is not decoded; it is in no output");
    }
    array_push(&profile->tallies, (struct kind_tally){FRAMEWORK_FOLDER, name, reader->bytes,
                                                      reader->records, reader->skipped, file});
}

void decode_framework(const struct run *run, struct profile *profile)
{
    struct framework_decoding decoding = {run, &profile->framework, &profile->texts,
                                          .span = NO_SPAN};
    bool *decoded = memory_zeroed(run->files.count, sizeof *decoded);
    profile->framework.kind = run->kind;
    profile->framework.level0 = run->level0;
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        array_each (name, &run->files) {
            if (!reads(FILES[i], *name))
                continue;
            decode_file(&decoding, profile, FILES[i], *name);
            decoded[array_index(&run->files, name)] = true;
        }
    }
    array_each (name, &run->files)
        if (!decoded[array_index(&run->files, name)])
            decode_file(&decoding, profile, NULL, *name);
    if (!has_capture(&profile->setup) && decoding.clock)
        profile->setup.span = decoding.span;
}
