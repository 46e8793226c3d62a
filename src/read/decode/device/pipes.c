/* instr.biu_perf_groupN_CORE: a trace of one of the 950's cores, in words of 4 bytes. Each has 16
 * bits of cycles since the word before, 12 of payload, and 4 that say what it is. */
#include "base/number.h"
#include "read/decode/kinds.h"

enum { WORD_BYTES = 4, STAMP = 14, STATE = 15, STAMP_WORDS = 4 };

#define END_WORD UINT32_C(0xEFFFFFFF)
#define FILLER_WORD UINT32_C(0xDDDDDDDD)

static const char STEM[] = "instr.biu_perf_group*";

struct trace {
    const struct data_stream *stream;
    bool is_named, is_timed;
    uint8_t group, core;
    uint32_t stamp[STAMP_WORDS], stamp_words;
    instant stamp_time;
    uint64_t cycles; /* since then */
    uint16_t block;
    unsigned busy; /* a bit for each pipe */
    instant busy_since[CORE_PIPES];
};

static void end_trace(struct decoding *decoding)
{
    const struct trace *trace = decoding->state;
    if (trace->stream)
        diagnose_count(&decoding->diagnostics, SEVERITY_NOTE,
                       stream_file(decoding->folder, trace->stream),
                       (unsigned)__builtin_popcount(trace->busy),
                       "a pipe is still busy where the trace ends; that run is left out");
}

static struct trace begin_trace(const struct data_stream *stream)
{
    static const char *const CORES[CORES_IN_GROUP] = {"_aic", "_aiv0", "_aiv1"};
    struct trace trace = {.stream = stream};
    const char *name = stream->stem + strlen(STEM) - 1;
    uint64_t group;
    if (!scan_unsigned(&name, &group) || group > UINT8_MAX)
        return trace;
    trace.group = (uint8_t)group;
    while (trace.core < CORES_IN_GROUP && !same_text(name, CORES[trace.core]))
        trace.core++;
    trace.is_named = trace.core < CORES_IN_GROUP;
    return trace;
}

/* Four words hold a tick of the device's counter, and the first two the block's number. */
static void add_to_stamp(struct decoding *decoding, struct trace *trace, uint32_t word)
{
    uint64_t tick = 0;
    trace->stamp[trace->stamp_words++] = word;
    trace->is_timed = false;
    if (trace->stamp_words < STAMP_WORDS)
        return;
    while (trace->stamp_words)
        tick = tick << 16 | (trace->stamp[--trace->stamp_words] & 0xFFFF);
    trace->block = (uint16_t)((trace->stamp[1] >> 8 & 0xFF00) | (trace->stamp[0] >> 16 & 0xFF));
    trace->cycles = 0;
    trace->is_timed = device_instant(decoding, tick, &trace->stamp_time);
}

static void keep_run(struct decoding *decoding, const struct trace *trace, unsigned pipe,
                     struct interval span)
{
    if (span.end < span.start)
        skip_damaged(decoding, "a trace goes back in time, and a pipe's run is left out");
    else if (!skip_if_early(decoding, span.end))
        array_push(&decoding->device->units.pipe_runs,
                   (struct pipe_run){span.start, span_duration(span), trace->block, trace->group,
                                     trace->core, (uint8_t)pipe});
}

static void take_event(struct decoding *decoding, struct trace *trace, uint32_t word, double mhz)
{
    unsigned what = word >> 28, busy = word >> 16 & ((1U << CORE_PIPES) - 1);
    instant now;
    trace->cycles += word & 0xFFFF;
    if (!to_instant(decoding, &(struct clock){0, trace->stamp_time, NS_PER_US / mhz}, trace->cycles,
                    &now))
        return;
    if (what < CORE_PIPES) {
        keep_run(decoding, trace, what, (struct interval){now, now});
    } else if (what != STATE) {
        skip_unknown_type(decoding);
    } else {
        for (unsigned pipe = 0; pipe < CORE_PIPES; pipe++) {
            if (!(trace->busy >> pipe & 1))
                trace->busy_since[pipe] = now;
            else if (!(busy >> pipe & 1))
                keep_run(decoding, trace, pipe, (struct interval){trace->busy_since[pipe], now});
        }
        trace->busy = busy;
    }
}

static void read_word(struct decoding *decoding, struct cursor in)
{
    struct trace *trace = decoding->state;
    double mhz = decoding->setup->devices.at[decoding->folder->device].nominal_mhz;
    uint32_t word = read_u32(&in);
    if (trace->stream != decoding->reader.stream) {
        end_trace(decoding);
        *trace = begin_trace(decoding->reader.stream);
    }
    if (word == END_WORD || word == FILLER_WORD)
        return;
    if (!trace->is_named || !(mhz >= 1)) {
        reader_skip(&decoding->reader, SEVERITY_NOTE,
                    "the core or its frequency is not known, so its trace is left out");
    } else if (word >> 28 == STAMP) {
        add_to_stamp(decoding, trace, word);
    } else if (trace->is_timed) {
        take_event(decoding, trace, word, mhz);
    } else {
        trace->stamp_words = trace->busy = 0;
        skip_damaged(decoding, "an event follows no whole time stamp");
    }
}

const struct kind PIPE_TRACES = {.stems = {STEM},
                                 .sides = ON_DEVICE,
                                 .loss = "runs of a core's pipes are missing or misplaced",
                                 .format = PLAIN_RECORDS(WORD_BYTES),
                                 .read_record = read_word,
                                 .finish = end_trace,
                                 .state_bytes = sizeof(struct trace)};
