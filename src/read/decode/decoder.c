#include "read/decode/decoder.h"

text_id hashed_name(struct decoding *decoding, uint64_t hash)
{
    text_id name = map_get(&decoding->dictionaries->names, hash);
    if (name != NO_INDEX)
        return name;
    decoding->unknown_names += hash != 0;
    return text_add_number(decoding->texts, hash);
}

/* Without these a lost dictionary would also hide which tasks are kernels. */
static const char *essential_type(uint16_t level, uint32_t type)
{
    static const struct term RUNTIME[] = {{0, "KERNEL_AICORE"},     {1, "KERNEL_AICPU"},
                                          {5, "MEMCPY_ASYNC"},      {52, "FFTS_PLUS"},
                                          {64, "PROFILING_ENABLE"}, {65, "PROFILING_DISABLE"},
                                          {66, "KERNEL_AIVEC"},     {108, "KERNEL_MIX_AIC"},
                                          {109, "KERNEL_MIX_AIV"},  {0}};
    static const struct term NODE[] = {{5, "launch"}, {0}};
    static const struct term COMMUNICATION[] = {{0x10001, "master"}, {0x10002, "slave"}, {0}};
    return level == LEVEL_RUNTIME         ? term_name(RUNTIME, type)
           : level == LEVEL_NODE          ? term_name(NODE, type)
           : level == LEVEL_COMMUNICATION ? term_name(COMMUNICATION, type)
                                          : NULL;
}

text_id type_name(struct decoding *decoding, uint16_t level, uint32_t type)
{
    text_id name = map_get(&decoding->dictionaries->types, pair_key(level, type));
    if (name != NO_INDEX)
        return name;
    decoding->unknown_types++;
    const char *essential = essential_type(level, type);
    return essential ? text_add(decoding->texts, essential)
                     : text_add_number(decoding->texts, type);
}

void skip_damaged(struct decoding *decoding, const char *cause)
{
    reader_skip(&decoding->reader, SEVERITY_WARNING, cause);
}

void skip_unknown_type(struct decoding *decoding)
{
    reader_skip(&decoding->reader, SEVERITY_NOTE, "a record of an unknown type was skipped");
}

bool skip_if_early(struct decoding *decoding, instant end)
{
    if (end >= decoding->folder->span.start)
        return false;
    reader_skip(&decoding->reader, SEVERITY_NOTE,
                "a record is from before the capture's start, and is left out");
    return true;
}

bool is_report(const uint8_t *record)
{
    struct cursor in = {record, 4};
    uint16_t mark = read_u16(&in), level = read_u16(&in);
    return mark == REPORT_MARK && level != REPORT_MARK;
}

struct record_place place_report(const struct decoding *decoding, struct cursor in)
{
    keep_first_bytes(&in, COMPACT_BYTES);
    (void)decoding;
    return (struct record_place){.tick = read_report_head(&in).tick};
}

static bool has_stem(const struct data_stream *stream, const char *stem)
{
    size_t last = strlen(stem) - 1;
    return *stem == '*'        ? ends_with(stream->stem, stem + 1)
           : stem[last] == '*' ? strncmp(stream->stem, stem, last) == 0
                               : same_text(stem, stream->stem);
}

const char *kind_reads(const struct kind *kind, const struct setup *setup,
                       const struct folder *folder, const struct data_stream *stream)
{
    if (!stream->is_sliced || !(kind->sides & (folder->device == NO_INDEX ? ON_HOST : ON_DEVICE)))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(kind->stems) && kind->stems[i]; i++) {
        const char *stem = kind->stems[i];
        if (has_stem(stream, stem))
            return !kind->applies || kind->applies(setup, folder) ? stem : NULL;
    }
    return NULL;
}
