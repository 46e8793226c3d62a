/* stars_soc_profile.data: six types of sample that the STARS scheduler takes. */
#include "read/decode/device/stars.h"
#include "read/decode/sampling.h"
#include "read/decode/system/qos.h"

enum { SAMPLE_BYTES = 64, SIO = 0x19, ACCELERATOR = 0x1A, CHIP_TRANSFER = 0x1B, SOC_LEVELS = 0x1C };

enum { TRAFFIC = 0x18, LOW_POWER = 0x1D };
enum { PA_LINK = 0x3F }; /* the entry type of a transfer that is not over PCIe */

static const struct sampled_kind DIES = SAMPLED_KIND(
    "sio", {"rx_request", "B/s"}, {"rx_response", "B/s"}, {"rx_snoop", "B/s"}, {"rx_data", "B/s"},
    {"tx_request", "B/s"}, {"tx_response", "B/s"}, {"tx_snoop", "B/s"}, {"tx_data", "B/s"});
static const struct sampled_kind ACCELERATORS =
    SAMPLED_KIND("accelerator", {"write_bandwidth", "level"}, {"read_bandwidth", "level"},
                 {"write_outstanding", "level"}, {"read_outstanding", "level"});
static const struct sampled_kind PA_LINKS =
    SAMPLED_KIND("pa_link", {"rx_bandwidth", "level"}, {"tx_bandwidth", "level"});
static const struct sampled_kind PCIE_PORTS =
    SAMPLED_KIND("pcie_transfer", {"write_bandwidth", "level"}, {"read_bandwidth", "level"});
static const struct sampled_kind LEVELS =
    SAMPLED_KIND("soc", {"l2_buffer_bandwidth", "level"}, {"mata_bandwidth", "level"});

static const struct sampled_kind FREQUENCIES_OF_DIES =
    SAMPLED_KIND("die_frequency", {"frequency", "MHz"});

static bool has_dies(const struct decoding *decoding)
{
    return decoding->setup->chip->task_log == LOG_STARS_WIDE;
}

static void keep_traffic(struct decoding *decoding, instant time, unsigned die, struct cursor in)
{
    skip_bytes(&in,
               has_dies(decoding) ? 16 : 8); /* reserved; on the 950, the first two streams too */
    keep_qos_rates(decoding, time, has_dies(decoding) ? (int64_t)die : UNNUMBERED, in);
}

static void keep_frequency(struct decoding *decoding, instant time, unsigned die, struct cursor in)
{
    enum { DIES_WITH_CORES = 2 };
    skip_bytes(&in, 30); /* reserved (8), the hardware's ten values, the software's second */
    if (die < DIES_WITH_CORES)
        keep_sample(decoding, &FREQUENCIES_OF_DIES, time, (struct data_channel){die, ""},
                    &(double){read_u16(&in)});
}

static void read_sample(struct decoding *decoding, struct cursor in)
{
    struct stars_head head = read_stars_head(&in);
    uint64_t tick = read_u64(&in);
    struct cursor of_die = in; /* in those two types, whose entry type is the die */
    skip_bytes(&in, 2);        /* reserved */
    struct data_channel part = {read_u16(&in), ""};
    skip_bytes(&in, 12); /* reserved */
    double values[8];
    instant time;
    if (head.function < TRAFFIC || head.function > (has_dies(decoding) ? LOW_POWER : SOC_LEVELS)) {
        skip_unknown_type(decoding);
    } else if (!device_instant(decoding, tick, &time)) {
        return;
    } else if (head.function == TRAFFIC) {
        keep_traffic(decoding, time, head.entry_type, of_die);
    } else if (head.function == LOW_POWER) {
        keep_frequency(decoding, time, head.entry_type, of_die);
    } else if (head.function == SIO) {
        double seconds = advance(meter_of(decoding, (uint64_t)part.id), time);
        for (size_t i = 0; i < DIES.width; i++)
            values[i] = rate_over(read_u32(&in), seconds);
        if (seconds > 0)
            keep_sample(decoding, &DIES, time, part, values);
    } else if (head.function == SOC_LEVELS) {
        unsigned bits = read_u16(&in);
        keep_sample(decoding, &LEVELS, time, ONLY_CHANNEL, (double[]){bits & 7, bits >> 3 & 0xFF});
    } else {
        const struct sampled_kind *kind = head.function == ACCELERATOR ? &ACCELERATORS
                                          : head.entry_type == PA_LINK ? &PA_LINKS
                                                                       : &PCIE_PORTS;
        for (size_t i = 0; i < kind->width; i++)
            values[i] = (double)read_u64(&in);
        keep_sample(decoding, kind, time, part, values);
    }
}

const struct kind SOC_PROFILE = {SAMPLES_OF("SoC", ON_DEVICE, "stars_soc_profile.data"),
                                 .format = MARKED_RECORDS(SAMPLE_BYTES, is_device_record),
                                 .read_record = read_sample};
