/* hbm.data: one record per stack and direction, each sampling interval. */
#include "read/decode/sampling.h"

enum { HBM_BYTES = 24, HBM_2_BYTES = 32, BEAT_BYTES = 32 };

static const struct sampled_kind SAMPLES = SAMPLED_KIND("hbm", {"bandwidth", "B/s"});

static void add_beats(struct decoding *decoding, instant time, uint64_t beats, uint32_t direction,
                      uint32_t stack)
{
    if (direction > 1) {
        skip_damaged(decoding, "junk in place of a record");
        return;
    }
    double rate = rate_over((double)beats * BEAT_BYTES, advance(meter_of(decoding, stack), time));
    keep_sample(decoding, &SAMPLES, time,
                (struct data_channel){stack, direction ? "write" : "read"}, &rate);
}

static void read_sample(struct decoding *decoding, struct cursor in)
{
    uint64_t microseconds = read_u64(&in), beats = read_u64(&in);
    uint32_t direction = read_u32(&in), stack = read_u32(&in);
    instant time;
    if (relative_instant(decoding, microseconds, &time))
        add_beats(decoding, time, beats, direction, stack);
}

static void read_sample_2(struct decoding *decoding, struct cursor in)
{
    skip_bytes(&in, 8); /* reserved */
    uint32_t direction = read_u32(&in), stack = read_u32(&in);
    uint64_t beats = read_u64(&in);
    instant time;
    if (wall_instant(decoding, read_u64(&in), &time))
        add_beats(decoding, time, beats, direction, stack);
}

const struct kind HBM = {SAMPLES_OF("HBM", ON_DEVICE, "hbm.data"),
                         .format = PLAIN_RECORDS(HBM_BYTES), .read_record = read_sample,
                         .applies = has_version_1};
const struct kind HBM_2 = {SAMPLES_OF("HBM", ON_DEVICE, "hbm.data"),
                           .format = PLAIN_RECORDS(HBM_2_BYTES), .read_record = read_sample_2,
                           .applies = has_version_2};
