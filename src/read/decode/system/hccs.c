/* hccs.data: lines with the bytes sent and received so far. */
#include "read/decode/sampling.h"

static const struct sampled_kind SAMPLES =
    SAMPLED_KIND("hccs", {"sent", "B/s"}, {"received", "B/s"});

static void read_totals(struct decoding *decoding, char *line, size_t length)
{
    double totals[2];
    instant time;
    (void)length;
    if (!read_stamped_line(decoding, line, &time, totals, 2))
        return;
    struct meter *link = meter_of(decoding, 0);
    double seconds = advance(link, time),
           grown[] = {totals[0] - link->earlier[0], totals[1] - link->earlier[1]};
    memcpy(link->earlier, totals, sizeof totals);
    if (seconds == 0 || grown[0] < 0 || grown[1] < 0) /* the counters were reset */
        return;
    for (size_t i = 0; i < 2; i++) /* to the vendor's precision */
        grown[i] = round_to(grown[i] / seconds / BYTES_PER_MIB, 3) * BYTES_PER_MIB;
    keep_sample(decoding, &SAMPLES, time, ONLY_CHANNEL, grown);
}

const struct kind HCCS = {SAMPLES_OF("HCCS", ON_DEVICE, "hccs.data"), .read_line = read_totals};
