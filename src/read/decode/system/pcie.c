/* pcie.data: the least, greatest and mean of seven quantities, each sampling interval. */
#include "read/decode/sampling.h"

enum { PCIE_BYTES = 96, VALUES = 21 };

// clang-format off
#define THREE(name, unit) {name "_least", unit}, {name "_greatest", unit}, {name, unit}
// clang-format on

static const struct sampled_kind SAMPLES = SAMPLED_KIND(
    "pcie", THREE("tx_posted", "B/s"), THREE("tx_non_posted", "B/s"), THREE("tx_completion", "B/s"),
    THREE("tx_latency", "ns"), THREE("rx_posted", "B/s"), THREE("rx_non_posted", "B/s"),
    THREE("rx_completion", "B/s"));

static void read_sample(struct decoding *decoding, struct cursor in)
{
    instant time;
    double values[VALUES];
    if (!monotonic_instant(decoding, read_u64(&in), &time))
        return;
    skip_bytes(&in, 4);                 /* the device */
    for (size_t i = 0; i < VALUES; i++) /* rates are recorded in bytes a microsecond */
        values[i] = read_u32(&in) * (same_text(SAMPLES.quantities[i].unit, "ns") ? 1 : 1e6);
    if (values[0] <= values[1]) /* else these are the registers of an interval without traffic */
        keep_sample(decoding, &SAMPLES, time, ONLY_CHANNEL, values);
}

const struct kind PCIE = {SAMPLES_OF("PCIe", ON_DEVICE, "pcie.data"),
                          .format = PLAIN_RECORDS(PCIE_BYTES), .read_record = read_sample};
