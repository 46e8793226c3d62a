/* hbm.data: one record per stack and direction, each sampling interval. */
#include "read/decode/sampling.h"

enum { HBM_BYTES = 24, HBM_2_BYTES = 32, BEAT_BYTES = 32 };
enum { RATES = 0, COUNTS = 2 }; /* in a stack's values: for reads, then for writes */

static const struct counter_layer LAYER = {"HBM", 24, .turn = 1};

static void add_sample(struct decoding *decoding, instant time, uint64_t beats, uint32_t direction,
                       uint32_t stack)
{
    if (direction > 1) {
        skip_damaged(decoding, "junk in place of a record");
        return;
    }
    struct unit *unit = unit_of(decoding, stack);
    double rate = rate_over((double)beats * BEAT_BYTES, advance(unit, time));
    if (!isnan(rate)) {
        unit->values[RATES + direction] += rate / BYTES_PER_MB;
        unit->values[COUNTS + direction]++;
    }
    plot(curve_named(decoding, &LAYER, "HBM %u/%s", stack, direction ? "Write" : "Read"), time,
         direction ? "Write(MB/s)" : "Read(MB/s)", rate / BYTES_PER_MB);
    struct table *row = db_row(
        decoding, "HBM",
        "deviceId INTEGER, timestampNs INTEGER, bandwidth NUMERIC, hbmId INTEGER, type INTEGER");
    add_device(row, decoding);
    add_instant(row, time);
    add_whole(row, rate);
    add_integer(row, stack);
    add_text(row, direction ? "write" : "read");
}

static void read_sample(struct decoding *decoding, struct cursor in)
{
    uint64_t microseconds = read_u64(&in), beats = read_u64(&in);
    uint32_t direction = read_u32(&in), stack = read_u32(&in);
    instant time;
    if (relative_instant(decoding, microseconds, &time))
        add_sample(decoding, time, beats, direction, stack);
}

static void read_sample_2(struct decoding *decoding, struct cursor in)
{
    skip_bytes(&in, 8);
    uint32_t direction = read_u32(&in), stack = read_u32(&in);
    uint64_t beats = read_u64(&in);
    instant time;
    if (wall_instant(decoding, read_u64(&in), &time))
        add_sample(decoding, time, beats, direction, stack);
}

static void add_means(struct decoding *decoding, const char *label, const double *sums)
{
    struct table *row = csv_row(decoding, "hbm", "Device_id,Metric,Read(MB/s),Write(MB/s)");
    add_text(row, label);
    add_real(row, ratio(sums[RATES], sums[COUNTS]), 3);
    add_real(row, ratio(sums[RATES + 1], sums[COUNTS + 1]), 3);
}

static void summarise(struct decoding *decoding)
{
    if (decoding->units.count)
        add_means(decoding, "Average", sum_of_units(decoding).values);
    array_each (stack, &decoding->units)
        add_means(decoding, format_text("%u", (uint32_t)stack->id), stack->values);
}

const struct kind HBM = {
    {"hbm.data"}, ON_DEVICE,           "HBM samples are missing", PLAIN_RECORDS(HBM_BYTES),
    read_sample,  .finish = summarise, .applies = has_version_1,  .csvs = "hbm"};
const struct kind HBM_2 = {
    {"hbm.data"},  ON_DEVICE,           "HBM samples are missing", PLAIN_RECORDS(HBM_2_BYTES),
    read_sample_2, .finish = summarise, .applies = has_version_2};
