/* nic.data and roce.data: a line for each port, each sampling interval. */
#include "read/decode/sampling.h"

/* A line has these, and then the port. All but the rates count up. */
static const struct quantity FIELDS[] = {
    {"link_speed", "Mbit/s"}, {"rx_packet_rate", "1/s"}, {"rx_rate", "B/s"},
    {"rx_packets", ""},       {"rx_bytes", "B"},         {"rx_errors", ""},
    {"rx_dropped", ""},       {"tx_packet_rate", "1/s"}, {"tx_rate", "B/s"},
    {"tx_packets", ""},       {"tx_bytes", "B"},         {"tx_errors", ""},
    {"tx_dropped", ""}};
enum { PORT = COUNT_OF(FIELDS) };

static const struct sampled_kind NIC_PORTS = {"nic", FIELDS, PORT},
                                 ROCE_PORTS = {"roce", FIELDS, PORT};

static void read_port(struct decoding *decoding, char *line, size_t length)
{
    bool is_nic = same_text(decoding->reader.stream->stem, NIC.stems[0]);
    double numbers[PORT + 1];
    instant time;
    (void)length;
    if (read_stamped_line(decoding, line, &time, numbers, COUNT_OF(numbers)))
        keep_sample(decoding, is_nic ? &NIC_PORTS : &ROCE_PORTS, time,
                    (struct data_channel){(uint32_t)MAX(0, MIN(numbers[PORT], UINT32_MAX)), ""},
                    numbers);
}

const struct kind NIC = {SAMPLES_OF("NIC", ON_DEVICE, "nic.data"), .read_line = read_port};
const struct kind ROCE = {SAMPLES_OF("RoCE", ON_DEVICE, "roce.data"), .read_line = read_port};
