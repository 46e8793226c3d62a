/* npu_mem.app and npu_mem.data: the memory in use. npu_module_mem.data: what each module holds. */
#include <math.h>

#include "read/decode/sampling.h"

enum { USAGE_BYTES = 32, MODULE_BYTES = 24 };

static const struct counter_layer LAYER = {"NPU MEM", 17, .turn = 12};

static void read_usage(struct decoding *decoding, struct cursor in)
{
    static const char *const PARTS[] = {"DDR", "HBM", "Memory"};
    uint32_t microseconds = read_u32(&in), is_device = read_u32(&in);
    uint64_t stamp = read_u64(&in);
    double bytes[3];
    bytes[0] = (double)read_u64(&in);
    bytes[1] = (double)read_u64(&in);
    bytes[2] = bytes[0] + bytes[1];
    instant time;
    if (is_device > 1) {
        skip_damaged(decoding, "junk in place of a record");
        return;
    }
    if (has_version_2(decoding->setup, decoding->folder)
            ? !wall_instant(decoding, stamp, &time)
            : !relative_instant(decoding, microseconds, &time))
        return;
    const char *owner = is_device ? "Device" : "APP";
    struct table *row =
        csv_row(decoding, "npu_mem", "Device_id,event,ddr(KB),hbm(KB),memory(KB),timestamp(us)");
    add_text(row, owner);
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        add_real(row, bytes[i] / BYTES_PER_KB, 3);
        plot(curve_named(decoding, &LAYER, "%s/%s", owner, PARTS[i]), time, "KB",
             bytes[i] / BYTES_PER_KB);
    }
    add_instant(row, time);
    row = db_row(decoding, "NPU_MEM",
                 "type INTEGER, ddr NUMERIC, hbm NUMERIC, timestampNs INTEGER, deviceId INTEGER");
    add_text(row, is_device ? "device" : "app");
    add_whole(row, bytes[0]);
    add_whole(row, bytes[1]);
    add_instant(row, time);
    add_device(row, decoding);
}

static void read_module(struct decoding *decoding, struct cursor in)
{
    uint32_t module = read_u32(&in);
    skip_bytes(&in, 4);
    instant time;
    /* The vendor counts these from the moment at which the device's counter was read. */
    if (!host_instant(decoding, read_u64(&in) + decoding->folder->anchor_lag, &time))
        return;
    double bytes = (double)read_u64(&in), kilobytes = bytes / BYTES_PER_KB;
    struct table *row = csv_row(decoding, "npu_module_mem",
                                "Device_id,Component,Timestamp(us),Total Reserved(KB),Device");
    add_text(row, term_or_number(SOFTWARE_MODULES, module));
    add_instant(row, time);
    add_real(row, decoding->setup->chip->dialect == DIALECT_CPP ? floor(kilobytes) : kilobytes, 3);
    add_text(row, npu_name(decoding, decoding->setup->devices.at[decoding->folder->device].id));
    row = db_row(decoding, "NPU_MODULE_MEM",
                 "moduleId INTEGER, timestampNs INTEGER, totalReserved NUMERIC, deviceId INTEGER");
    add_integer(row, module);
    add_instant(row, time);
    add_whole(row, bytes);
    add_device(row, decoding);
}

const struct kind NPU_MEMORY = {
    {"npu_mem.app", "npu_mem.data"}, ON_DEVICE,  "memory samples are missing",
    PLAIN_RECORDS(USAGE_BYTES),      read_usage, .csvs = "npu_mem"};
const struct kind MODULE_MEMORY = {
    {"npu_module_mem.data"},     ON_DEVICE,   "memory samples are missing",
    PLAIN_RECORDS(MODULE_BYTES), read_module, .csvs = "npu_module_mem"};
