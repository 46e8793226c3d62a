/* ddr.data: one record per controller and direction, each sampling interval. */
#include "read/decode/sampling.h"

enum { DDR_BYTES = 20 };

static const struct counter_layer LAYER = {"DDR", 18, .turn = 2};

/* One unit: `earlier` sums the bytes of the sample being read, and `values` the rates so far. */
static void end_sample(struct decoding *decoding, struct unit *all)
{
    struct table *row = db_row(
        decoding, "DDR", "deviceId INTEGER, timestampNs INTEGER, read NUMERIC, write NUMERIC");
    double seconds =
        all->samples > 1
            ? all->seconds
            : (double)(all->last_time - decoding->folder->host_counter.anchor) / NS_PER_SECOND;
    add_device(row, decoding);
    add_instant(row, all->last_time);
    for (int is_write = 0; is_write < 2; is_write++) {
        double rate = ratio(all->earlier[is_write], seconds);
        all->earlier[is_write] = 0;
        all->values[is_write] += rate / BYTES_PER_MB;
        add_whole(row, rate);
        plot(curve_named(decoding, &LAYER, "DDR/%s", is_write ? "Write" : "Read"), all->last_time,
             is_write ? "Write(MB/s)" : "Read(MB/s)", rate / BYTES_PER_MB);
    }
}

static void read_sample(struct decoding *decoding, struct cursor in)
{
    uint32_t microseconds = read_u32(&in), beats = read_u32(&in), direction = read_u32(&in);
    instant time;
    if (direction > 1) {
        skip_damaged(decoding, "junk in place of a record");
    } else if (relative_instant(decoding, microseconds, &time)) {
        struct unit *all = unit_of(decoding, 0);
        if (all->samples && time != all->last_time)
            end_sample(decoding, all);
        advance(all, time);
        all->earlier[direction] += (double)beats * decoding->setup->chip->ddr_beat_bytes;
    }
}

static void summarise(struct decoding *decoding)
{
    array_each (all, &decoding->units) {
        end_sample(decoding, all);
        struct table *row = csv_row(decoding, "ddr", "Device_id,Metric,Read(MB/s),Write(MB/s)");
        add_text(row, "Average");
        add_real(row, all->values[0] / (double)all->samples, 3);
        add_real(row, all->values[1] / (double)all->samples, 3);
    }
}

const struct kind DDR = {{"ddr.data"},
                         ON_DEVICE,
                         "DDR samples are missing",
                         PLAIN_RECORDS(DDR_BYTES),
                         read_sample,
                         .finish = summarise,
                         .csvs = "ddr"};
