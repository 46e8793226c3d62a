/* qos.data: the bandwidth of up to ten streams of traffic, which sample.json names. */
#include "read/decode/sampling.h"

enum { QOS_BYTES = 64, STREAMS = 10, LONGEST_NAME = 200 };

static const struct sampled_kind SAMPLES = SAMPLED_KIND("qos", {"bandwidth", "B/s"});

static void read_sample(struct decoding *decoding, struct cursor in)
{
    const char *names = setting_text(&decoding->folder->sample, "qosEvents");
    instant time;
    skip_bytes(&in, 16); /* the head: version, marks and reserved words */
    if (!device_instant(decoding, read_u64(&in), &time))
        return;
    if (!names || !*names)
        reader_skip(&decoding->reader, SEVERITY_NOTE,
                    "sample.json names no QoS streams, so these samples are left out");
    for (size_t i = 0; i < STREAMS && names && *names; i++) {
        size_t length = strcspn(names, ",");
        char name[LONGEST_NAME + 1] = "";
        memcpy(name, names, MIN(length, LONGEST_NAME));
        names += length + (names[length] == ',');
        keep_sample(decoding, &SAMPLES, time, (struct data_channel){UNNUMBERED, name},
                    &(double){read_u32(&in) * BYTES_PER_MIB});
    }
}

const struct kind QOS = {SAMPLES_OF("QoS", ON_DEVICE, "qos.data"),
                         .format = PLAIN_RECORDS(QOS_BYTES), .read_record = read_sample};
