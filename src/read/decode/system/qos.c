/* qos.data: the bandwidth of up to ten streams of traffic, which sample.json names. */
#include "read/decode/sampling.h"

enum { QOS_BYTES = 64, STREAMS = 10, NO_DIE = -1 };

static const struct counter_layer LAYER = {"QoS", 29, .turn = 14};

static void read_sample(struct decoding *decoding, struct cursor in)
{
    const char *names = setting_text(&decoding->folder->sample, "qosEvents");
    instant time;
    skip_bytes(&in, 16);
    if (!device_instant(decoding, read_u64(&in), &time))
        return;
    if (!names || !*names)
        reader_skip(&decoding->reader, SEVERITY_NOTE,
                    "sample.json names no QoS streams, so these samples are left out");
    for (size_t i = 0; i < STREAMS && names && *names; i++) {
        size_t length = strcspn(names, ",");
        uint32_t megabytes = read_u32(&in);
        struct curve *curve =
            curve_named(decoding, &LAYER, "QoS %.*s", (int)MIN(length, 200), names);
        names += length + (names[length] == ',');
        plot(curve, time, "value", megabytes);
        struct table *row = db_row(decoding, "QOS",
                                   "deviceId INTEGER, eventName NUMERIC, bandwidth NUMERIC, "
                                   "timestampNs NUMERIC, dieId NUMERIC");
        add_device(row, decoding);
        add_text(row, curve->name);
        add_whole(row, megabytes * BYTES_PER_MB);
        add_instant(row, time);
        add_integer(row, NO_DIE);
    }
}

const struct kind QOS = {{"qos.data"},
                         ON_DEVICE,
                         "QoS samples are missing",
                         PLAIN_RECORDS(QOS_BYTES),
                         .read_record = read_sample};
