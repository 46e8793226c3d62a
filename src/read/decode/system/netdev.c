/* netdev_stats.data: each sampling interval, a line with the host's raw monotonic time and the
 * running totals of the device's network port. A sample is their growth since the line before. */
#include "read/decode/sampling.h"

/* The totals in a line's order, and then the rates of four of them. */
static const struct sampled_kind SAMPLES = SAMPLED_KIND(
    "netdev", {"mac_tx_pause_frames", ""}, {"mac_rx_pause_frames", ""}, {"mac_tx_bytes", "B"},
    {"mac_rx_bytes", "B"}, {"mac_tx_bad_bytes", "B"}, {"mac_rx_bad_bytes", "B"},
    {"roce_tx_packets", ""}, {"roce_rx_packets", ""}, {"roce_tx_errors", ""},
    {"roce_rx_errors", ""}, {"roce_tx_congestion_notices", ""}, {"roce_rx_congestion_notices", ""},
    {"roce_retries", ""}, {"nic_tx_bytes", "B"}, {"nic_rx_bytes", "B"}, {"mac_tx_rate", "B/s"},
    {"mac_rx_rate", "B/s"}, {"nic_tx_rate", "B/s"}, {"nic_rx_rate", "B/s"});

enum { MAC_TX_BYTES = 2, MAC_RX_BYTES, NIC_TX_BYTES = 13, NIC_RX_BYTES, TOTALS };

struct port_totals {
    uint64_t nanoseconds, counts[TOTALS];
};

static bool scan_totals(const char *line, struct port_totals *totals)
{
    bool is_whole = scan_unsigned(&line, &totals->nanoseconds);
    for (size_t i = 0; i < TOTALS && is_whole; i++)
        is_whole = scan_unsigned(&line, &totals->counts[i]);
    return is_whole;
}

static void read_totals(struct decoding *decoding, char *line, size_t length)
{
    static const unsigned RATED[] = {MAC_TX_BYTES, MAC_RX_BYTES, NIC_TX_BYTES, NIC_RX_BYTES};
    struct port_totals now, *before = decoding->state;
    instant time;
    if (!length)
        return;
    if (!scan_totals(line, &now)) {
        skip_damaged(decoding, "a line is not a sample");
        return;
    }
    if (now.nanoseconds <= before->nanoseconds) {
        skip_damaged(decoding, "a sample is repeated, or older than the one before it");
        return;
    }
    if (!to_instant(decoding, &(struct clock){0, decoding->setup->boot, 1}, now.nanoseconds, &time))
        return;
    double values[TOTALS + COUNT_OF(RATED)];
    double seconds = (double)(now.nanoseconds - before->nanoseconds) / NS_PER_SECOND;
    for (size_t i = 0; i < TOTALS; i++) /* a total that fell was reset, at an unknown height */
        values[i] =
            now.counts[i] < before->counts[i] ? NAN : (double)(now.counts[i] - before->counts[i]);
    for (size_t i = 0; i < COUNT_OF(RATED); i++)
        values[TOTALS + i] = values[RATED[i]] / seconds;
    if (before->nanoseconds && time >= decoding->setup->span.start)
        keep_sample(decoding, &SAMPLES, time, ONLY_CHANNEL, values);
    *before = now;
}

const struct kind NETDEV = {SAMPLES_OF("network port", ON_DEVICE, "netdev_stats.data"),
                            .read_line = read_totals, .state_bytes = sizeof(struct port_totals)};
