/* The outputs of every sampled kind. */
#include <math.h>

#include "export/sampled/forms.h"

#define BYTES_PER_MEGABIT (1e6 / 8)

static void add_ports(struct table *table, const struct series *series)
{
    enum { BYTES, PACKETS, ERRORS, DROPPED, COUNTS };
    static const char *const NAMES[2][COUNTS] = {
        {"rx_bytes", "rx_packets", "rx_errors", "rx_dropped"},
        {"tx_bytes", "tx_packets", "tx_errors", "tx_dropped"}};
    value_ranges speeds = ranges_of(series, "link_speed", NULL), counts[2][COUNTS];
    for (size_t i = 0; i < COUNTS; i++)
        for (size_t way = 0; way < 2; way++)
            counts[way][i] = ranges_of(series, NAMES[way][i], NULL);
    for (uint32_t port = 1; port < speeds.count; port++) {
        double seconds = (double)span_length(speeds.at[port].span) / NS_PER_SECOND,
               capacity = speeds.at[port].first * BYTES_PER_MEGABIT, grown[COUNTS];
        add_integer(table, series->device->id);
        add_instant(table, speeds.at[port].span.start);
        add_real(table, capacity / BYTES_PER_MIB, 3);
        for (size_t way = 0; way < 2; way++) {
            for (size_t i = 0; i < COUNTS; i++)
                grown[i] = fmax(0, counts[way][i].at[port].last - counts[way][i].at[port].first);
            add_real(table, 100 * ratio(grown[BYTES], seconds * capacity), 3);
            add_real(table, ratio(grown[PACKETS], seconds), 3);
            add_real(table, 100 * ratio(grown[ERRORS], grown[PACKETS]), 3);
            add_real(table, 100 * ratio(grown[DROPPED], grown[PACKETS]), 3);
        }
        add_integer(table, speeds.at[port].channel.id);
    }
}

static void add_cpu_counts(struct table *table, const struct series *series)
{
    value_ranges usages = ranges_of(series, "usage", NULL);
    int64_t used = 0;
    if (usages.count == 1)
        return;
    for (uint32_t cpu = 1; cpu < usages.count; cpu++)
        used += usages.at[cpu].greatest > 0;
    add_text(table, "host");
    struct value_range cpus = ranges_of(series, "cpus", NULL).at[0];
    add_real(table, cpus.count > 0 ? cpus.last : NAN, 0);
    add_integer(table, usages.count - 1);
    add_integer(table, used);
}

// clang-format off
#define TABLE(name, ...) {name, .columns = COLUMNS(__VA_ARGS__)}
#define SUMMARY(name, which, ...) {name, COLUMNS(__VA_ARGS__), .rows = which}
#define DEVICE {"deviceId INTEGER", .from = DEVICE_ID}
#define TIME(type) {"timestampNs " #type, .from = SAMPLE_TIME}
#define SAME(name, quantity) CURVE(name, {name, .of = quantity})
#define VALUE(name, quantity, ...) {name, COLUMNS({"value", .of = quantity}), __VA_ARGS__}
#define FIGURE(heading, figure, ...) {heading, .from = figure, .decimals = 3, __VA_ARGS__}

#define PORT_CURVE(Way, way) CURVE("Port {id}/" Way, \
    {Way " Bandwidth Efficiency", .of = way "_rate", .per = "link_speed", \
     .unit = BYTES_PER_MIB / 8, .decimals = 3}, {Way " Packets", .of = way "_packet_rate"}, \
    {Way " Error Rate", .of = way "_errors", .per = way "_packets"}, \
    {Way " Dropped Rate", .of = way "_dropped", .per = way "_packets"})
#define PORT_COLUMNS(way) {way "PacketRate NUMERIC", .of = way "_packet_rate"}, \
    {way "ByteRate NUMERIC", .of = way "_rate"}, \
    {way "Packets INTEGER", .of = way "_packets"}, {way "Bytes INTEGER", .of = way "_bytes"}, \
    {way "Errors INTEGER", .of = way "_errors"}, {way "Dropped INTEGER", .of = way "_dropped"}
#define PORTS(table, csv) .curves = CURVES(PORT_CURVE("Rx", "rx"), PORT_CURVE("Tx", "tx")), \
    .tables = {TABLE(table, DEVICE, TIME(INTEGER), \
        {"bandwidth INTEGER", .of = "link_speed", .unit = 1 / BYTES_PER_MIB}, \
        PORT_COLUMNS("rx"), PORT_COLUMNS("tx"), {"funcId INTEGER", .from = CHANNEL_ID})}, \
    .csvs = {{csv, .add_rows = add_ports, .header = "Device_id,Timestamp(us),Bandwidth(MB/s)," \
        "Rx Bandwidth efficiency(%),rxPacket/s,rxError rate(%),rxDropped rate(%)," \
        "Tx Bandwidth efficiency(%),txPacket/s,txError rate(%),txDropped rate(%),funcId"}}
#define BOTH_WAYS(part, name, count) {part "Tx" name " INTEGER", .of = part "_tx_" count}, \
    {part "Rx" name " INTEGER", .of = part "_rx_" count}
#define TRAFFIC(part, Way, way) {part Way "Byte INTEGER", .of = part "_" way "_bytes"}, \
    {part Way "Bandwidth NUMERIC", .of = part "_" way "_rate", .decimals = 3}

#define PCIE_CURVE(name, type) \
    CURVE("PCIe_" name, {"Rx", .of = "rx_" type, MIB}, {"Tx", .of = "tx_" type, MIB})
#define PCIE_COLUMNS(name, quantity) {name "Min NUMERIC", .of = quantity "_least"}, \
    {name "Max NUMERIC", .of = quantity "_greatest"}, {name "Avg NUMERIC", .of = quantity}
#define PCIE_ROW(mode, quantity, in_unit) CSV_DEVICE, {"Mode", .text = mode}, \
    FIGURE("Min", MEAN_OR_LAST, .of = quantity "_least", in_unit), \
    FIGURE("Max", MEAN_OR_LAST, .of = quantity "_greatest", in_unit), \
    FIGURE("Avg", MEAN_OR_LAST, .of = quantity, in_unit)
#define HCCS_ROW(mode, quantity) CSV_DEVICE, {"Mode", .text = mode}, \
    FIGURE("Max", GREATEST, .of = quantity, MIB), FIGURE("Min", LEAST, .of = quantity, MIB), \
    FIGURE("Average", MEAN, .of = quantity, MIB)
#define SIO_CURVES(way) CURVE("req_" way, {"die {id}", .of = way "_request", MIB}), \
    CURVE("rsp_" way, {"die {id}", .of = way "_response", MIB}), \
    CURVE("snp_" way, {"die {id}", .of = way "_snoop", MIB}), \
    CURVE("dat_" way, {"die {id}", .of = way "_data", MIB})
#define SIO_COLUMNS(way) {way "Req NUMERIC", .of = way "_request", .decimals = 3}, \
    {way "Rsp NUMERIC", .of = way "_response", .decimals = 3}, \
    {way "Snp NUMERIC", .of = way "_snoop", .decimals = 3}, \
    {way "Dat NUMERIC", .of = way "_data", .decimals = 3}
#define TRANSFER(name, quantity, id, tid) \
    {name, COLUMNS({name, .of = quantity}, {id, .from = CHANNEL_ID}), .thread = tid}
#define USAGE(quantity) {"usage NUMERIC", .of = quantity, .decimals = 6}
#define PERCENT(heading, quantity) {heading "(%)", .of = quantity, .decimals = 3}
#define PEAK_AND_ADVICE(peak, advice, rate) {peak, GREATEST, .of = rate, KIB, .decimals = 6}, \
    {advice, ADVICE, .of = rate, KIB, .decimals = 6}
#define PROCESS CSV_DEVICE, {"PID", .from = CHANNEL_ID}, {"Name", .text = "{name}"}

const struct sampled_output SAMPLED_OUTPUTS[] = {
    {"hbm", {"HBM", 24, .python_order = 1},
     CURVES(CURVE("HBM {id}/{Name}", {"{Name}(MB/s)", .of = "bandwidth", MIB})),
     .tables = {TABLE("HBM", DEVICE, TIME(INTEGER), {"bandwidth NUMERIC", .of = "bandwidth"},
         {"hbmId INTEGER", .from = CHANNEL_ID}, {"type INTEGER", .text = "{name}"})},
     .csvs = {SUMMARY("hbm", ONE_FOR_ALL | ONE_FOR_EACH_ID, CSV_DEVICE, {"Metric", .text = "{id}"},
         FIGURE("Read(MB/s)", MEAN, .of = "bandwidth", .channel = "read", MIB),
         FIGURE("Write(MB/s)", MEAN, .of = "bandwidth", .channel = "write", MIB))}},
    {"ddr", {"DDR", 18, .python_order = 2},
     CURVES(CURVE("DDR/Read", {"Read(MB/s)", .of = "read", MIB}),
         CURVE("DDR/Write", {"Write(MB/s)", .of = "write", MIB})),
     .tables = {TABLE("DDR", DEVICE, TIME(INTEGER), {"read NUMERIC", .of = "read"},
         {"write NUMERIC", .of = "write"})},
     .csvs = {SUMMARY("ddr", ONE_FOR_ALL, CSV_DEVICE, {"Metric", .text = "Average"},
         FIGURE("Read(MB/s)", MEAN, .of = "read", MIB),
         FIGURE("Write(MB/s)", MEAN, .of = "write", MIB))}},
    {"llc", {"LLC", 27, .python_order = 7},
     CURVES(CURVE("LLC {id} {Name}/Hit Rate", {"Hit Rate(%)", .of = "hit_rate"}),
         CURVE("LLC {id} {Name}/Throughput", {"Throughput(MB/s)", .of = "throughput", MIB})),
     .tables = {TABLE("LLC", DEVICE, {"llcId INTEGER", .from = CHANNEL_ID}, TIME(INTEGER),
         {"hitRate REAL", .of = "hit_rate", .decimals = 1},
         {"throughput INTEGER", .of = "throughput"}, {"mode INTEGER", .text = "{name}"})},
     .csvs = {SUMMARY("llc_read_write", ONE_FOR_ALL | ONE_FOR_EACH_ID, CSV_DEVICE,
         {"Mode", .text = "{name}"}, {"Task", .text = "{id}"},
         FIGURE("Hit Rate(%)", MEAN, .of = "hit_rate"),
         FIGURE("Throughput(MB/s)", MEAN, .of = "throughput", MIB))}},
    {"npu_memory", {"NPU MEM", 17, .python_order = 12},
     CURVES(CURVE("{Name}/DDR", {"KB", .of = "ddr", KIB}),
         CURVE("{Name}/HBM", {"KB", .of = "hbm", KIB}),
         CURVE("{Name}/Memory", {"KB", .of = "total", KIB})),
     .tables = {TABLE("NPU_MEM", {"type INTEGER", .text = "{name}"}, {"ddr NUMERIC", .of = "ddr"},
         {"hbm NUMERIC", .of = "hbm"}, TIME(INTEGER), DEVICE)},
     .csvs = {TABLE("npu_mem", CSV_DEVICE, {"event", .text = "{Name}"},
         FIGURE("ddr(KB)", OF_SAMPLE, .of = "ddr", KIB),
         FIGURE("hbm(KB)", OF_SAMPLE, .of = "hbm", KIB),
         FIGURE("memory(KB)", OF_SAMPLE, .of = "total", KIB),
         {"timestamp(us)", .from = SAMPLE_TIME})}},
    {"module_memory", .tables = {TABLE("NPU_MODULE_MEM", {"moduleId INTEGER", .from = CHANNEL_ID},
         TIME(INTEGER), {"totalReserved NUMERIC", .of = "reserved"}, DEVICE)},
     .csvs = {TABLE("npu_module_mem", CSV_DEVICE, {"Component", .text = "{Name}"},
         {"Timestamp(us)", .from = SAMPLE_TIME},
         FIGURE("Total Reserved(KB)", FLOORED, .of = "reserved", KIB),
         {"Device", .text = "NPU:{device}"})}},
    {"qos", {"QoS", 29, .python_order = 14},
     CURVES(CURVE("QoS {name}", {"{die}", .of = "bandwidth", MIB})),
     .tables = {TABLE("QOS", DEVICE, {"eventName NUMERIC", .text = "QoS {name}"},
         {"bandwidth NUMERIC", .of = "bandwidth"}, TIME(NUMERIC),
         {"dieId NUMERIC", .from = CHANNEL_ID})}},
    {"nic", {"NIC", 21, .python_order = 5}, PORTS("NIC", "nic")},
    {"roce", {"RoCE", 22, .python_order = 6}, PORTS("ROCE", "roce")},
    {"netdev", .tables = {TABLE("NETDEV_STATS", DEVICE, TIME(INTEGER),
         BOTH_WAYS("mac", "PfcPkt", "pause_frames"), TRAFFIC("mac", "Tx", "tx"),
         TRAFFIC("mac", "Rx", "rx"), BOTH_WAYS("mac", "BadByte", "bad_bytes"),
         BOTH_WAYS("roce", "Pkt", "packets"), BOTH_WAYS("roce", "ErrPkt", "errors"),
         BOTH_WAYS("roce", "CnpPkt", "congestion_notices"),
         {"roceNewPktRty INTEGER", .of = "roce_retries"}, TRAFFIC("nic", "Tx", "tx"),
         TRAFFIC("nic", "Rx", "rx"))}},
    {"pcie", {"PCIe", 23, .python_order = 3},
     CURVES(PCIE_CURVE("post", "posted"), PCIE_CURVE("nonpost", "non_posted"),
         PCIE_CURVE("cpl", "completion"), CURVE("PCIe_nonpost_latency", {"Rx", .from = CONSTANT},
         {"Tx", .of = "tx_latency", .unit = NS_PER_US})),
     .tables = {TABLE("PCIE", DEVICE, TIME(INTEGER), PCIE_COLUMNS("txPost", "tx_posted"),
         PCIE_COLUMNS("txNonpost", "tx_non_posted"), PCIE_COLUMNS("txCpl", "tx_completion"),
         PCIE_COLUMNS("txNonpostLatency", "tx_latency"), PCIE_COLUMNS("rxPost", "rx_posted"),
         PCIE_COLUMNS("rxNonpost", "rx_non_posted"), PCIE_COLUMNS("rxCpl", "rx_completion"))},
     .csvs = {SUMMARY("pcie", ONE_FOR_ALL, PCIE_ROW("Tx_p_avg(MB/s)", "tx_posted", MIB),
         PCIE_ROW("Tx_np_avg(MB/s)", "tx_non_posted", MIB),
         PCIE_ROW("Tx_cpl_avg(MB/s)", "tx_completion", MIB),
         PCIE_ROW("Tx_latency_avg(us)", "tx_latency", .unit = NS_PER_US),
         PCIE_ROW("Rx_p_avg(MB/s)", "rx_posted", MIB),
         PCIE_ROW("Rx_np_avg(MB/s)", "rx_non_posted", MIB),
         PCIE_ROW("Rx_cpl_avg(MB/s)", "rx_completion", MIB))}},
    {"hccs", {"HCCS", 20, .python_order = 4},
     CURVES(CURVE("Tx", {"Tx(MB/s)", .of = "sent", MIB}),
         CURVE("Rx", {"Rx(MB/s)", .of = "received", MIB})),
     .tables = {TABLE("HCCS", DEVICE, TIME(INTEGER), {"txThroughput NUMERIC", .of = "sent"},
         {"rxThroughput NUMERIC", .of = "received"})},
     .csvs = {SUMMARY("hccs", ONE_FOR_ALL, HCCS_ROW("Tx (MB/s)", "sent"),
         HCCS_ROW("Rx (MB/s)", "received"))}},
    {"ub", {"Ub", .sort_index = 33},
     CURVES(CURVE("UB Port{000}", {"bandwidth_rx(MB/s)", .of = "received", MIB},
         {"bandwidth_tx(MB/s)", .of = "sent", MIB})),
     .tables = {TABLE("UB", {"deviceId NUMERIC", .from = DEVICE_ID},
         {"portId NUMERIC", .from = CHANNEL_ID}, TIME(NUMERIC),
         {"rxUdmaBind NUMERIC", .of = "received", MIB}, {"txUdmaBind NUMERIC", .of = "sent", MIB})},
     .csvs = {TABLE("ub", CSV_DEVICE, {"PortId", .from = CHANNEL_ID},
         {"TimeStamp", .from = SAMPLE_TIME}, {"UBRxPortBandWidth(MB/s)", .of = "received", MIB},
         {"UBTxPortBandWidth(MB/s)", .of = "sent", MIB})}},
    {"ccu_channel", .csvs = {TABLE("ccu_channel", CSV_DEVICE, {"Channel Id", .from = CHANNEL_ID},
         {"Timestamp(us)", .from = SAMPLE_TIME},
         FIGURE("Max Bandwidth(MB/s)", OF_SAMPLE, .of = "greatest_bandwidth", MIB),
         FIGURE("Min Bandwidth(MB/s)", OF_SAMPLE, .of = "least_bandwidth", MIB),
         FIGURE("Avg Bandwidth(MB/s)", OF_SAMPLE, .of = "bandwidth", MIB))}},
    {"die_frequency", {"AI Core Freq", .sort_index = 15},
     .curves = CURVES(CURVE("AI Core Freq Die {id}", {"MHz", .of = "frequency"}))},
    {"dvpp", .csvs = {SUMMARY("dvpp", ONE_FOR_EACH_ID, CSV_DEVICE, {"Dvpp Id", LAST, .of = "dvpp"},
         {"Engine Type", .text = "{name}"}, {"Engine ID", LAST, .of = "engine"},
         {"All Time(us)", GROWTH, .of = "busy_time"}, {"All Frame", GROWTH, .of = "frames"},
         {"All Utilization(%)", LAST, .of = "utilization"})}},
    {"accelerator", {"Acc PMU", 19, .python_order = 11},
     CURVES(VALUE("write_bandwidth", "write_bandwidth", .highest = true),
         VALUE("read_bandwidth", "read_bandwidth", .highest = true),
         VALUE("write_ost", "write_outstanding", .highest = true),
         VALUE("read_ost", "read_outstanding", .highest = true)),
     .tables = {TABLE("ACC_PMU", {"accId INTEGER", .from = CHANNEL_ID},
         {"readBwLevel INTEGER", .of = "read_bandwidth"},
         {"writeBwLevel INTEGER", .of = "write_bandwidth"},
         {"readOstLevel INTEGER", .of = "read_outstanding"},
         {"writeOstLevel INTEGER", .of = "write_outstanding"}, TIME(NUMERIC), DEVICE)}},
    {"soc", {"Stars Soc Info", 25, .python_order = 9},
     CURVES(SAME("L2 Buffer Bw Level", "l2_buffer_bandwidth"),
         SAME("Mata Bw Level", "mata_bandwidth")),
     .tables = {TABLE("SOC_BANDWIDTH_LEVEL",
         {"l2BufferBwLevel INTEGER", .of = "l2_buffer_bandwidth"},
         {"mataBwLevel INTEGER", .of = "mata_bandwidth"}, TIME(NUMERIC), DEVICE)}},
    {"pa_link", {"Stars Chip Trans", 26, .python_order = 10},
     .curves = CURVES(TRANSFER("PA Link Rx", "rx_bandwidth", "PA Link ID", 111111),
         TRANSFER("PA Link Tx", "tx_bandwidth", "PA Link ID", 111111))},
    {"pcie_transfer", {"Stars Chip Trans", 26, .python_order = 10},
     .curves = CURVES(TRANSFER("PCIE Write Bandwidth", "write_bandwidth", "PCIE ID", 100010),
         TRANSFER("PCIE Read Bandwidth", "read_bandwidth", "PCIE ID", 100010))},
    {"sio", {"SIO", 28, .python_order = 13},
     CURVES(SIO_CURVES("rx"), SIO_CURVES("tx")),
     .tables = {TABLE("SIO", {"deviceId NUMERIC", .from = DEVICE_ID},
         {"name NUMERIC", .text = "die {id}"}, TIME(NUMERIC), SIO_COLUMNS("rx"),
         SIO_COLUMNS("tx"))}},
    {"voltage", {"Voltage Info", 30, .python_index = 16},
     .curves = CURVES(CURVE("{Name} Voltage", {"mV", .of = "voltage"}))},
    {"core", {"AI Core Utilization", 30, .python_order = 8, .quoted = true},
     CURVES({"Core {id}", COLUMNS({"Utilization(%)", .of = "utilization"}), .channel = "cube"},
         {"Average", COLUMNS({"Utilization(%)", .of = "utilization"}), .channel = "average"}),
     .tables = {TABLE("SAMPLE_PMU_TIMELINE", DEVICE, TIME(INTEGER),
         {"totalCycle INTEGER", .of = "cycles"},
         {"usage NUMERIC", .of = "utilization", .decimals = 6},
         {"freq NUMERIC", .of = "frequency", .decimals = 3}, {"coreId INTEGER", .from = CHANNEL_ID},
         {"coreType INTEGER", .text = "{Name}"}),
         {"SAMPLE_PMU_SUMMARY", .add_rows = add_core_totals,
         .header = "deviceId INTEGER,metric INTEGER,value NUMERIC,coreId INTEGER,"
         "coreType INTEGER"}},
     .csvs = {{"ai_core_utilization", .add_rows = add_core_metrics, .header = "Device_id,Core ID"},
         {"ai_vector_core_utilization", .add_rows = add_core_metrics,
         .header = "Device_id,Core ID"}}},
    {"host_cpu", {"CPU Usage", .sort_index = 9},
     CURVES({"CPU {id}", COLUMNS({"Usage(%)", .of = "usage"}), .channel = ""},
         {"CPU Avg", COLUMNS({"Usage(%)", .of = "usage"}), .channel = "average"}),
     .tables = {TABLE("CPU_USAGE", TIME(NUMERIC), {"cpuId NUMERIC", .from = CHANNEL_ID},
         USAGE("usage"))},
     .csvs = {{"host_cpu_usage", .add_rows = add_cpu_counts,
         .header = "Device_id,Total Cpu Numbers,Occupied Cpu Numbers,Recommend Cpu Numbers"}}},
    {"host_memory", {"Memory Usage", .sort_index = 10},
     CURVES(CURVE("Memory Usage", {"Usage(%)", .of = "usage"})),
     .tables = {TABLE("HOST_MEM_USAGE", TIME(NUMERIC), USAGE("usage"))},
     .csvs = {SUMMARY("host_mem_usage", ONE_FOR_ALL, CSV_DEVICE,
         {"Total Memory(KB)", LAST, .of = "total", KIB},
         PEAK_AND_ADVICE("Peak Used Memory(KB)", "Recommend Memory(KB)", "used"))}},
    {"host_disk", {"Disk Usage", .sort_index = 12},
     CURVES(CURVE("Disk Usage", {"Usage(%)", .of = "io_wait"})),
     .tables = {TABLE("HOST_DISK_USAGE", TIME(NUMERIC),
         {"readRate NUMERIC", .of = "read", .decimals = 3},
         {"writeRate NUMERIC", .of = "write", .decimals = 3}, USAGE("io_wait"))},
     .csvs = {SUMMARY("host_disk_usage", ONE_FOR_ALL, CSV_DEVICE,
         PEAK_AND_ADVICE("Peak Disk Read(KB/s)", "Recommend Disk Read(KB/s)", "read"),
         PEAK_AND_ADVICE("Peak Disk Write(KB/s)", "Recommend Disk Write(KB/s)", "write"))}},
    {"host_network", {"Network Usage", .sort_index = 11},
     CURVES(CURVE("Network Usage", {"Usage(%)", .of = "usage"})),
     .tables = {TABLE("HOST_NETWORK_USAGE", TIME(NUMERIC), USAGE("usage"),
         {"speed NUMERIC", .of = "traffic", .decimals = 3})},
     .csvs = {SUMMARY("host_network_usage", ONE_FOR_ALL, CSV_DEVICE,
         {"Netcard Speed(KB/s)", LAST, .of = "capacity", KIB, .decimals = 6},
         PEAK_AND_ADVICE("Peak Used Speed(KB/s)", "Recommend Speed(KB/s)", "traffic"))}},
    {"system_cpu", .csvs = {TABLE("cpu_usage", CSV_DEVICE, {"Cpu Type", .text = "{name}"},
         PERCENT("User", "user"), PERCENT("Sys", "system"), PERCENT("IoWait", "io_wait"),
         PERCENT("Irq", "irq"), PERCENT("Soft", "soft_irq"), PERCENT("Idle", "idle"))}},
    {"system_memory", .csvs = {TABLE("sys_mem", CSV_DEVICE, {"Memory Total(kB)", .of = "total"},
         {"Memory Free(kB)", .of = "free"}, {"Buffers(kB)", .of = "buffers"},
         {"Cached(kB)", .of = "cached"}, {"Share Memory(kB)", .of = "shared"},
         {"Commit Limit(kB)", .of = "commit_limit"}, {"Committed AS(kB)", .of = "committed"},
         {"Huge Pages Total(pages)", .of = "huge_total"},
         {"Huge Pages Free(pages)", .of = "huge_free"})}},
    {"process_cpu", .csvs = {TABLE("process_cpu_usage", PROCESS, PERCENT("CPU", "usage"))}},
    {"process_memory", .csvs = {TABLE("process_mem", PROCESS, {"Size(pages)", .of = "size"},
         {"Resident(pages)", .of = "resident"}, {"Shared(pages)", .of = "shared"})}},
    {0}};
// clang-format on
