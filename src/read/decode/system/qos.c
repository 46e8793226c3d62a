/* qos.data: the bandwidth of up to ten streams of traffic, which sample.json names. */
#include "read/decode/system/qos.h"

#include "read/decode/sampling.h"

enum { QOS_BYTES = 64, LONGEST_NAME = 200 };

static const struct sampled_kind SAMPLES = SAMPLED_KIND("qos", {"bandwidth", "B/s"});

void keep_qos_rates(struct decoding *decoding, instant time, int64_t die, struct cursor rates)
{
    const char *names = setting_text(&decoding->folder->sample, "qosEvents");
    if (!names || !*names)
        reader_skip(&decoding->reader, SEVERITY_NOTE,
                    "sample.json names no QoS streams, so these samples are left out");
    while (rates.left && names && *names) {
        size_t length = strcspn(names, ",");
        char name[LONGEST_NAME + 1] = "";
        memcpy(name, names, MIN(length, LONGEST_NAME));
        names += length + (names[length] == ',');
        keep_sample(decoding, &SAMPLES, time, (struct data_channel){die, name},
                    &(double){read_u32(&rates) * BYTES_PER_MIB});
    }
}

static void read_sample(struct decoding *decoding, struct cursor in)
{
    instant time;
    skip_bytes(&in, 16); /* the head: version, marks and reserved words */
    if (device_instant(decoding, read_u64(&in), &time))
        keep_qos_rates(decoding, time, UNNUMBERED, in);
}

const struct kind QOS = {SAMPLES_OF("QoS", ON_DEVICE, "qos.data"),
                         .format = PLAIN_RECORDS(QOS_BYTES), .read_record = read_sample};
