/* nic.data and roce.data: a line for each port, each sampling interval. */
#include <math.h>

#include "read/decode/sampling.h"

/* A line has the link's Mbit/s, these for receiving and for sending, and the port. */
enum { PACKET_RATE, BYTE_RATE, PACKETS, BYTES, ERRORS, DROPPED, PER_DIRECTION };
enum { NUMBERS = 2 * PER_DIRECTION + 2, PORT = NUMBERS - 1, BITS_PER_BYTE = 8 };

struct port_kind {
    struct counter_layer layer;
    const char *csv, *table;
};

static const struct port_kind NIC_PORTS = {{"NIC", 21, .turn = 5}, "nic", "NIC"};
static const struct port_kind ROCE_PORTS = {{"RoCE", 22, .turn = 6}, "roce", "ROCE"};

struct state {
    const struct port_kind *kind;
    ARRAY(double) megabits; /* by unit */
};

static void plot_direction(struct curve *curve, instant time, bool sends, const double *counts,
                           double megabits)
{
    plot(curve, time, sends ? "Tx Bandwidth Efficiency" : "Rx Bandwidth Efficiency",
         round_to(ratio(counts[BYTE_RATE] * BITS_PER_BYTE, megabits * BYTES_PER_MB), 3));
    plot(curve, time, sends ? "Tx Packets" : "Rx Packets", counts[PACKET_RATE]);
    plot(curve, time, sends ? "Tx Error Rate" : "Rx Error Rate",
         ratio(counts[ERRORS], counts[PACKETS]));
    plot(curve, time, sends ? "Tx Dropped Rate" : "Rx Dropped Rate",
         ratio(counts[DROPPED], counts[PACKETS]));
}

/* A port's `earlier` keeps its first line, and `values` its last. */
static void read_port(struct decoding *decoding, const struct port_kind *kind, const char *line)
{
    struct state *state = decoding->state;
    double numbers[NUMBERS], *counts = numbers + 1;
    instant time;
    if (!read_stamped_line(decoding, line, &time, numbers, NUMBERS))
        return;
    uint32_t id = (uint32_t)MAX(0, MIN(numbers[PORT], UINT32_MAX));
    struct unit *port = unit_of(decoding, id);
    if (!port->samples) {
        memcpy(port->earlier, counts, sizeof *counts * 2 * PER_DIRECTION);
        array_push(&state->megabits, numbers[0]);
    }
    memcpy(port->values, counts, sizeof *counts * 2 * PER_DIRECTION);
    advance(port, time);
    state->kind = kind;
    plot_direction(curve_named(decoding, &kind->layer, "Port %u/Rx", id), time, false, counts,
                   numbers[0]);
    plot_direction(curve_named(decoding, &kind->layer, "Port %u/Tx", id), time, true,
                   counts + PER_DIRECTION, numbers[0]);
    struct table *row =
        db_row(decoding, kind->table,
               "deviceId INTEGER, timestampNs INTEGER, bandwidth INTEGER, rxPacketRate NUMERIC, "
               "rxByteRate NUMERIC, rxPackets INTEGER, rxBytes INTEGER, rxErrors INTEGER, "
               "rxDropped INTEGER, txPacketRate NUMERIC, txByteRate NUMERIC, txPackets INTEGER, "
               "txBytes INTEGER, txErrors INTEGER, txDropped INTEGER, funcId INTEGER");
    add_device(row, decoding);
    add_instant(row, time);
    add_whole(row, numbers[0] * BYTES_PER_MB);
    for (size_t i = 1; i < NUMBERS; i++)
        add_whole(row, numbers[i]);
}

static void summarise(struct decoding *decoding)
{
    const struct state *state = decoding->state;
    array_each (port, &decoding->units) {
        double seconds = (double)(port->last_time - port->first_time) / NS_PER_SECOND;
        double capacity =
            state->megabits.at[array_index(&decoding->units, port)] * 1e6 / BITS_PER_BYTE;
        struct table *row =
            csv_row(decoding, state->kind->csv,
                    "Device_id,Timestamp(us),Bandwidth(MB/s),Rx Bandwidth "
                    "efficiency(%),rxPacket/s,rxError rate(%),rxDropped rate(%),Tx Bandwidth "
                    "efficiency(%),txPacket/s,txError rate(%),txDropped rate(%),funcId");
        add_instant(row, port->first_time);
        add_real(row, capacity / BYTES_PER_MB, 3);
        for (size_t first = 0; first <= PER_DIRECTION; first += PER_DIRECTION) {
            double grown[PER_DIRECTION];
            for (size_t i = 0; i < PER_DIRECTION; i++)
                grown[i] = fmax(0, port->values[first + i] - port->earlier[first + i]);
            add_real(row, 100 * ratio(grown[BYTES], seconds * capacity), 3);
            add_real(row, ratio(grown[PACKETS], seconds), 3);
            add_real(row, 100 * ratio(grown[ERRORS], grown[PACKETS]), 3);
            add_real(row, 100 * ratio(grown[DROPPED], grown[PACKETS]), 3);
        }
        add_integer(row, (int64_t)port->id);
    }
}

static void read_nic(struct decoding *decoding, char *line, size_t length)
{
    (void)length;
    read_port(decoding, &NIC_PORTS, line);
}

static void read_roce(struct decoding *decoding, char *line, size_t length)
{
    (void)length;
    read_port(decoding, &ROCE_PORTS, line);
}

const struct kind NIC = {
    {"nic.data"},          ON_DEVICE,           "NIC samples are missing",
    .read_line = read_nic, .finish = summarise, .state_bytes = sizeof(struct state),
    .csvs = "nic"};
const struct kind ROCE = {
    {"roce.data"},          ON_DEVICE,           "RoCE samples are missing",
    .read_line = read_roce, .finish = summarise, .state_bytes = sizeof(struct state),
    .csvs = "roce"};
