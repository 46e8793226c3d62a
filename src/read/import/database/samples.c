/* The tables of what was sampled, as series. */

#include "base/number.h"
#include "base/sort.h"
#include "read/import/database/reading.h"

struct sample_column {
    const char *name; /* NULL for a quantity that the table leaves out */
    struct quantity quantity;
};

struct sample_table {
    const char *name, *kind;
    const char *channel; /* the columns of its id and its name; "-" for none */
    const struct sample_column *columns;
    /* May be NULL. Mends a sample where the table differs from the series. */
    void (*adjust)(struct data_channel *channel, double *values);
    bool is_hosts;
};

// NOLINTBEGIN(readability-non-const-parameter): they share a type
static void add_total(struct data_channel *channel, double *values)
{
    (void)channel;
    values[2] = values[0] + values[1];
}

static void name_module(struct data_channel *channel, double *values)
{
    const char *name = term_name(SOFTWARE_MODULES, (uint32_t)channel->id);
    (void)values;
    channel->name = name ? name : "";
}

static void name_stream(struct data_channel *channel, double *values)
{
    (void)values;
    channel->name += starts_with(channel->name, "QoS ") ? strlen("QoS ") : 0;
}

static void number_die(struct data_channel *channel, double *values)
{
    uint64_t die;
    (void)values;
    if (starts_with(channel->name, "die ") && parse_unsigned(channel->name + strlen("die "), &die))
        *channel = (struct data_channel){(uint32_t)die, ""};
}

static void name_core(struct data_channel *channel, double *values)
{
    (void)values;
    channel->name = same_text(channel->name, "AIV") ? "vector" : "cube";
}
// NOLINTEND(readability-non-const-parameter)

static void scale_link_speed(struct data_channel *channel, double *values)
{
    (void)channel;
    values[0] /= BYTES_PER_MIB;
}

// clang-format off
#define COLUMNS(...) (const struct sample_column[]){__VA_ARGS__, {0}}
#define RATE(column, quantity) {column, {quantity, "B/s"}}
#define LEVEL(column, quantity) {column, {quantity, "level"}}
#define PERCENT(column, quantity) {column, {quantity, "%"}}
#define PORT(way) {way "PacketRate", {way "_packet_rate", "1/s"}}, RATE(way "ByteRate", way "_rate"), \
    {way "Packets", {way "_packets", ""}}, {way "Bytes", {way "_bytes", "B"}}, \
    {way "Errors", {way "_errors", ""}}, {way "Dropped", {way "_dropped", ""}}
#define PORTS COLUMNS({"bandwidth", {"link_speed", "Mbit/s"}}, PORT("rx"), PORT("tx"))
#define THREE(column, quantity, unit) {column "Min", {quantity "_least", unit}}, \
    {column "Max", {quantity "_greatest", unit}}, {column "Avg", {quantity, unit}}
#define PCIE(way) THREE(way "Post", way "_posted", "B/s"), \
    THREE(way "Nonpost", way "_non_posted", "B/s"), THREE(way "Cpl", way "_completion", "B/s")
#define SIO(way) RATE(way "Req", way "_request"), RATE(way "Rsp", way "_response"), \
    RATE(way "Snp", way "_snoop"), RATE(way "Dat", way "_data")

static const struct sample_table TABLES[] = {
    {"HBM", "hbm", "hbmId type", .columns = COLUMNS(RATE("bandwidth", "bandwidth"))},
    {"DDR", "ddr", "- -", .columns = COLUMNS(RATE("read", "read"), RATE("write", "write"))},
    {"LLC", "llc", "llcId mode",
     .columns = COLUMNS(PERCENT("hitRate", "hit_rate"), RATE("throughput", "throughput"))},
    {"NPU_MEM", "npu_memory", "- type", .adjust = add_total,
     .columns = COLUMNS({"ddr", {"ddr", "B"}}, {"hbm", {"hbm", "B"}}, {NULL, {"total", "B"}})},
    {"NPU_MODULE_MEM", "module_memory", "moduleId -", .adjust = name_module,
     .columns = COLUMNS({"totalReserved", {"reserved", "B"}})},
    {"QOS", "qos", "dieId eventName", COLUMNS(RATE("bandwidth", "bandwidth")), .adjust = name_stream},
    {"NIC", "nic", "funcId -", PORTS, .adjust = scale_link_speed},
    {"ROCE", "roce", "funcId -", PORTS, .adjust = scale_link_speed},
    {"PCIE", "pcie", "- -",
     .columns = COLUMNS(PCIE("tx"), THREE("txNonpostLatency", "tx_latency", "ns"), PCIE("rx"))},
    {"HCCS", "hccs", "- -",
     .columns = COLUMNS(RATE("txThroughput", "sent"), RATE("rxThroughput", "received"))},
    {"ACC_PMU", "accelerator", "accId -", .columns = COLUMNS(
     LEVEL("writeBwLevel", "write_bandwidth"), LEVEL("readBwLevel", "read_bandwidth"),
     LEVEL("writeOstLevel", "write_outstanding"), LEVEL("readOstLevel", "read_outstanding"))},
    {"SOC_BANDWIDTH_LEVEL", "soc", "- -", .columns = COLUMNS(
     LEVEL("l2BufferBwLevel", "l2_buffer_bandwidth"), LEVEL("mataBwLevel", "mata_bandwidth"))},
    {"SIO", "sio", "- name", COLUMNS(SIO("rx"), SIO("tx")), .adjust = number_die},
    {"SAMPLE_PMU_TIMELINE", "core", "coreId coreType", .adjust = name_core, .columns = COLUMNS(
     {"totalCycle", {"cycles", ""}}, PERCENT("usage", "utilization"), {"freq", {"frequency", "MHz"}})},
    {"CPU_USAGE", "host_cpu", "cpuId -", .is_hosts = true,
     .columns = COLUMNS(PERCENT("usage", "usage"), {NULL, {"cpus", ""}})},
    {"HOST_MEM_USAGE", "host_memory", "- -", .is_hosts = true,
     .columns = COLUMNS(PERCENT("usage", "usage"), {NULL, {"used", "B"}}, {NULL, {"total", "B"}})},
    {"HOST_DISK_USAGE", "host_disk", "- -", .is_hosts = true, .columns = COLUMNS(
     RATE("readRate", "read"), RATE("writeRate", "write"), PERCENT("usage", "io_wait"))},
    {"HOST_NETWORK_USAGE", "host_network", "- -", .is_hosts = true, .columns = COLUMNS(
     PERCENT("usage", "usage"), RATE("speed", "traffic"), RATE(NULL, "capacity"))},
};
// clang-format on

enum { TIME, DEVICE, CHANNEL_ID, CHANNEL_NAME, VALUES };

static const struct sampled_kind *select_samples(struct sql_file *file,
                                                 const struct sample_table *table)
{
    ARRAY(struct quantity) quantities = {0};
    struct buffer columns = {0};
    put_format(&columns, "timestampNs ? deviceId %s", table->channel);
    for (const struct sample_column *column = table->columns; column->quantity.name; column++) {
        put_format(&columns, " %s", column->name ? column->name : "-");
        array_push(&quantities, column->quantity);
    }
    select_rows(file, table->name, buffer_text(&columns));
    return lasting((struct sampled_kind){table->kind, quantities.at, quantities.count});
}

/* Devices move until the profile is finished, so until then a series has a copy of its own. */
static struct series *series_for(struct profile *profile, struct map *series_of_device,
                                 const struct sampled_kind *kind, const struct device *device)
{
    uint32_t place = device ? array_index(&profile->devices, device) : NO_INDEX;
    struct series *series = map_element(series_of_device, place, &profile->series,
                                        (struct series){kind, .setup = &profile->setup});
    if (device && !series->device)
        series->device = lasting(profile->setup.devices.at[place]);
    return series;
}

static void read_samples(struct database_reading *reading, const struct sample_table *table)
{
    struct sql_file *file = reading->file;
    const struct sampled_kind *kind = select_samples(file, table);
    double *values = memory_zeroed(kind->width, sizeof *values);
    struct map series_of_device = {0};
    instant time;
    while (next_row(file)) {
        const struct device *device = table->is_hosts ? NULL : device_in(reading, DEVICE);
        if ((!device && !table->is_hosts) || !instant_in(reading, TIME, &time))
            continue;
        int64_t id = integer_in(file, CHANNEL_ID, UNNUMBERED);
        struct data_channel channel = {
            id < 0 ? UNNUMBERED : id & UINT32_MAX,
            profile_text(reading->profile, name_in(reading, CHANNEL_NAME, TEXT_EMPTY))};
        for (uint32_t i = 0; i < kind->width; i++)
            values[i] = number_in(file, VALUES + (int)i);
        if (table->adjust)
            table->adjust(&channel, values);
        if (afford(file, strlen(channel.name)))
            add_point(series_for(reading->profile, &series_of_device, kind, device), time, channel,
                      values);
    }
}

static void read_frequencies(struct database_reading *reading)
{
    struct sql_file *file = reading->file;
    instant time;
    for (select_rows(file, "AICORE_FREQ", "timestampNs freq ? deviceId"); next_row(file);) {
        struct device *device = device_in(reading, 2);
        if (device && instant_in(reading, 0, &time))
            array_push(&device->frequencies,
                       (struct level_change){time, (uint32_t)integer_in(file, 1, 0)});
    }
}

void read_sample_tables(struct database_reading *reading)
{
    read_frequencies(reading);
    for (size_t i = 0; i < COUNT_OF(TABLES); i++)
        read_samples(reading, &TABLES[i]);
}
