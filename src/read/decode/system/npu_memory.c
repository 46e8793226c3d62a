/* npu_mem.app and npu_mem.data: the memory in use. npu_module_mem.data: what each module holds. */
#include "read/decode/sampling.h"

enum { USAGE_BYTES = 32, MODULE_BYTES = 24 };

static const struct sampled_kind USAGE =
    SAMPLED_KIND("npu_memory", {"ddr", "B"}, {"hbm", "B"}, {"total", "B"});
static const struct sampled_kind MODULES = SAMPLED_KIND("module_memory", {"reserved", "B"});

static void read_usage(struct decoding *decoding, struct cursor in)
{
    uint32_t microseconds = read_u32(&in), is_device = read_u32(&in);
    uint64_t stamp = read_u64(&in);
    double ddr = (double)read_u64(&in), hbm = (double)read_u64(&in);
    instant time;
    if (is_device > 1) {
        skip_damaged(decoding, "junk in place of a record");
        return;
    }
    if (has_version_2(decoding->setup, decoding->folder)
            ? wall_instant(decoding, stamp, &time)
            : relative_instant(decoding, microseconds, &time))
        keep_sample(decoding, &USAGE, time,
                    (struct data_channel){UNNUMBERED, is_device ? "device" : "app"},
                    (double[]){ddr, hbm, ddr + hbm});
}

static void read_module(struct decoding *decoding, struct cursor in)
{
    uint32_t module = read_u32(&in);
    skip_bytes(&in, 4); /* reserved */
    uint64_t tick = read_u64(&in);
    double bytes = (double)read_u64(&in);
    const char *name = term_name(SOFTWARE_MODULES, module);
    instant time;
    /* The vendor counts these from the moment at which the device's counter was read. */
    if (host_instant(decoding, tick + decoding->folder->anchor_lag, &time))
        keep_sample(decoding, &MODULES, time, (struct data_channel){module, name ? name : ""},
                    &bytes);
}

const struct kind NPU_MEMORY = {SAMPLES_OF("memory", ON_DEVICE, "npu_mem.app", "npu_mem.data"),
                                .format = PLAIN_RECORDS(USAGE_BYTES), .read_record = read_usage};
const struct kind MODULE_MEMORY = {SAMPLES_OF("memory", ON_DEVICE, "npu_module_mem.data"),
                                   .format = PLAIN_RECORDS(MODULE_BYTES),
                                   .read_record = read_module};
