/* hccs.data: lines with the bytes sent and received so far. */
#include "read/decode/sampling.h"

static const struct counter_layer LAYER = {"HCCS", 20, .turn = 4};
static const char *const DIRECTIONS[] = {"Tx", "Rx"};

static void read_totals(struct decoding *decoding, char *line, size_t length)
{
    double totals[2];
    instant time;
    (void)length;
    if (!read_stamped_line(decoding, line, &time, totals, 2))
        return;
    struct unit *link = unit_of(decoding, 0);
    double seconds = advance(link, time),
           grown[] = {totals[0] - link->earlier[0], totals[1] - link->earlier[1]};
    memcpy(link->earlier, totals, sizeof totals);
    if (seconds == 0 || grown[0] < 0 || grown[1] < 0) /* the counters were reset */
        return;
    struct table *row =
        db_row(decoding, "HCCS",
               "deviceId INTEGER, timestampNs INTEGER, txThroughput NUMERIC, rxThroughput NUMERIC");
    add_device(row, decoding);
    add_instant(row, time);
    for (size_t i = 0; i < 2; i++) {
        double rate = round_to(grown[i] / seconds / BYTES_PER_MB, 3);
        add_whole(row, rate * BYTES_PER_MB);
        plot(curve_named(decoding, &LAYER, "%s", DIRECTIONS[i]), time, i ? "Rx(MB/s)" : "Tx(MB/s)",
             rate);
    }
}

static void summarise(struct decoding *decoding)
{
    array_each (curve, &decoding->samples.curves) {
        struct spread rates = spread_of(*curve);
        struct table *row = csv_row(decoding, "hccs", "Device_id,Mode,Max,Min,Average");
        add_text(row, format_text("%s (MB/s)", (*curve)->name));
        add_real(row, rates.greatest, 3);
        add_real(row, rates.least, 3);
        add_real(row, rates.mean, 3);
    }
}

const struct kind HCCS = {
    {"hccs.data"},       ON_DEVICE,     "HCCS samples are missing", .read_line = read_totals,
    .finish = summarise, .csvs = "hccs"};
