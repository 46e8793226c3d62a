/* ub.data: a record for each port of the 950's unified bus, each sampling interval. */
#include "read/decode/sampling.h"

enum { UB_BYTES = 128 };

static const struct sampled_kind SAMPLES = SAMPLED_KIND("ub", {"received", "B/s"}, {"sent", "B/s"});

static void read_sample(struct decoding *decoding, struct cursor in)
{
    skip_bytes(&in, 4); /* a mark of unknown value, reserved */
    struct data_channel port = {read_u16(&in), ""};
    skip_bytes(&in, 2); /* reserved */
    uint64_t microseconds = read_u64(&in), received = read_u64(&in), sent = read_u64(&in);
    instant time;
    if (relative_instant(decoding, microseconds, &time))
        keep_sample(decoding, &SAMPLES, time, port,
                    (double[]){(double)received * BYTES_PER_MIB, (double)sent * BYTES_PER_MIB});
}

const struct kind UB = {SAMPLES_OF("UB", ON_DEVICE, "ub.data"), .format = PLAIN_RECORDS(UB_BYTES),
                        .read_record = read_sample};
