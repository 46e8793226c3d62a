/* ddr.data: one record per controller and direction, each sampling interval. */
#include "read/decode/sampling.h"

enum { DDR_BYTES = 20 };

static const struct sampled_kind SAMPLES = SAMPLED_KIND("ddr", {"read", "B/s"}, {"write", "B/s"});

/* One meter, whose values sum the bytes of the sample being read. */
static void end_sample(struct decoding *decoding, struct meter *all)
{
    double seconds =
        all->samples > 1
            ? all->seconds
            : (double)(all->last_time - decoding->folder->host_counter.anchor) / NS_PER_SECOND;
    keep_sample(decoding, &SAMPLES, all->last_time, ONLY_CHANNEL,
                (double[]){ratio(all->values[0], seconds), ratio(all->values[1], seconds)});
    all->values[0] = all->values[1] = 0;
}

static void read_sample(struct decoding *decoding, struct cursor in)
{
    uint32_t microseconds = read_u32(&in), beats = read_u32(&in), direction = read_u32(&in);
    instant time;
    if (direction > 1) {
        skip_damaged(decoding, "junk in place of a record");
    } else if (relative_instant(decoding, microseconds, &time)) {
        struct meter *all = meter_of(decoding, 0);
        if (all->samples && time != all->last_time)
            end_sample(decoding, all);
        advance(all, time);
        all->values[direction] += (double)beats * decoding->setup->chip->ddr_beat_bytes;
    }
}

static void finish(struct decoding *decoding)
{
    array_each (all, &decoding->meters)
        end_sample(decoding, all);
}

const struct kind DDR = {SAMPLES_OF("DDR", ON_DEVICE, "ddr.data"),
                         .format = PLAIN_RECORDS(DDR_BYTES), .read_record = read_sample,
                         .finish = finish};
