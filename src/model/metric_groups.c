/* The values of --aic-metrics, and the events behind each figure. */
#include "model/metrics.h"

enum { ANY = 0, CUBE = 1 << CORE_CUBE, VECTOR = 1 << CORE_VECTOR };

#define METRIC(text, how, where, in, ...)                                                          \
    {                                                                                              \
        .name = (text), .unit = (in), .formula = (how), .cores = (where), .terms = { __VA_ARGS__ } \
    }
#define PIPE(time, ratio, cores, ...)                                                              \
    METRIC(time, FORMULA_BUSY_TIME, cores, UNIT_NANOSECONDS, __VA_ARGS__),                         \
        SHARE(ratio, cores, __VA_ARGS__)
#define SHARE(name, cores, ...) METRIC(name, FORMULA_SHARE, cores, UNIT_RATIO, __VA_ARGS__)
#define QUOTIENT(name, cores, ...) METRIC(name, FORMULA_QUOTIENT, cores, UNIT_RATIO, __VA_ARGS__)
#define SUM(name, cores, ...) METRIC(name, FORMULA_SUM, cores, UNIT_COUNT, __VA_ARGS__)
#define KILOBYTES(name, ...) METRIC(name, FORMULA_SUM, ANY, UNIT_KILOBYTES, __VA_ARGS__)
#define BANDWIDTH(name, cores, ...)                                                                \
    METRIC(name, FORMULA_BANDWIDTH, cores, UNIT_GIGABYTES_PER_SECOND, __VA_ARGS__)
#define ICACHE_MISSES QUOTIENT("icache_miss_rate", ANY, {0x55, 1}, {0x54, 1})

static const struct metric PIPES[] = {
    PIPE("vec_time", "vec_ratio", VECTOR, {0x8, 1}),
    PIPE("mac_time", "mac_ratio", CUBE, {0xa, 1}),
    PIPE("scalar_time", "scalar_ratio", ANY, {0x9, 1}),
    PIPE("mte1_time", "mte1_ratio", CUBE, {0xb, 1}),
    PIPE("mte2_time", "mte2_ratio", ANY, {0xc, 1}),
    PIPE("mte3_time", "mte3_ratio", ANY, {0xd, 1}),
    ICACHE_MISSES,
    {0},
};

static const struct metric CUBE_PIPES[] = {
    PIPE("mac_time", "mac_ratio", CUBE, {0x416, 1}, {0x417, 1}),
    PIPE("scalar_time", "scalar_ratio", ANY, {0x9, 1}),
    PIPE("mte1_time", "mte1_ratio", CUBE, {0x302, 1}),
    PIPE("mte2_time", "mte2_ratio", ANY, {0xc, 1}),
    PIPE("fixpipe_time", "fixpipe_ratio", CUBE, {0x303, 1}),
    ICACHE_MISSES,
    {0},
};

static const struct metric EXECUTING_PIPES[] = {
    PIPE("vec_exe_time", "vec_exe_ratio", ANY, {0x12c, 1}),
    PIPE("mac_exe_time", "mac_exe_ratio", ANY, {0x49, 1}, {0x4a, 1}),
    PIPE("scalar_exe_time", "scalar_exe_ratio", ANY, {0x9, 1}),
    PIPE("mte1_exe_time", "mte1_exe_ratio", ANY, {0x302, 1}),
    PIPE("mte2_exe_time", "mte2_exe_ratio", ANY, {0xc, 1}),
    PIPE("mte3_exe_time", "mte3_exe_ratio", ANY, {0xd, 1}),
    PIPE("fixpipe_exe_time", "fixpipe_exe_ratio", ANY, {0x303, 1}),
    {0},
};

static const struct metric ARITHMETIC[] = {
    SHARE("mac_fp16_ratio", CUBE, {0x49, 1}),
    SHARE("mac_int8_ratio", CUBE, {0x4a, 1}),
    SHARE("vec_fp32_ratio", VECTOR, {0x4b, 1}),
    SHARE("vec_fp16_ratio", VECTOR, {0x4c, 1}, {0x4d, 1}),
    SHARE("vec_int32_ratio", VECTOR, {0x4e, 1}),
    SHARE("vec_misc_ratio", VECTOR, {0x4f, 1}),
    SUM("cube_fops", CUBE, {0x49, 8192}, {0x4a, 16384}),
    SUM("vector_fops", VECTOR, {0x4c, 128}, {0x4d, 64}, {0x4b, 64}, {0x4e, 64}, {0x4f, 32}),
    {0},
};

static const struct metric MEMORY[] = {
    BANDWIDTH("ub_read_bw", VECTOR, {0x15, 1024}),
    BANDWIDTH("ub_write_bw", VECTOR, {0x16, 1024}),
    BANDWIDTH("l1_read_bw", CUBE, {0x31, 4096}),
    BANDWIDTH("l1_write_bw", CUBE, {0x32, 1024}),
    BANDWIDTH("main_mem_read_bw", ANY, {0x12, 64}),
    BANDWIDTH("main_mem_write_bw", ANY, {0x13, 64}),
    BANDWIDTH("l2_read_bw", ANY, {0xf, 2048}),
    BANDWIDTH("l2_write_bw", ANY, {0x10, 2048}),
    {0},
};

static const struct metric MEMORY_L0[] = {
    BANDWIDTH("l0a_read_bw", CUBE, {0x1b, 4096}),
    BANDWIDTH("l0a_write_bw", CUBE, {0x1c, 4096}),
    BANDWIDTH("l0b_read_bw", CUBE, {0x21, 4096}),
    BANDWIDTH("l0b_write_bw", CUBE, {0x22, 2048}),
    BANDWIDTH("l0c_read_bw", VECTOR, {0x27, 2048}),
    BANDWIDTH("l0c_write_bw", VECTOR, {0x29, 2048}),
    BANDWIDTH("l0c_read_bw_cube", CUBE, {0x28, 8192}),
    BANDWIDTH("l0c_write_bw_cube", CUBE, {0x2a, 8192}),
    {0},
};

static const struct metric MEMORY_UB[] = {
    BANDWIDTH("ub_read_bw_vector", VECTOR, {0x43, 256}),
    BANDWIDTH("ub_write_bw_vector", VECTOR, {0x44, 256}),
    BANDWIDTH("ub_read_bw_scalar", ANY, {0x37, 128}),
    BANDWIDTH("ub_write_bw_scalar", ANY, {0x38, 128}),
    {0},
};

static const struct metric MEMORY_ACCESS[] = {
    KILOBYTES("read_main_memory_datas", {0x50d, 0.125}, {0x50e, 0.125}),
    KILOBYTES("write_main_memory_datas", {0x50c, 0.125}),
    KILOBYTES("GM_to_L1_datas", {0x32, 0.25}, {0x206, -0.25}),
    KILOBYTES("L0C_to_L1_datas", {0x206, 0.125}),
    KILOBYTES("L0C_to_GM_datas", {0x20c, 0.125}, {0x206, -0.125}),
    KILOBYTES("GM_to_UB_datas", {0x3e, 0.125}),
    KILOBYTES("UB_to_GM_datas", {0x3d, 0.125}),
    {0},
};

static const struct metric CONFLICTS[] = {
    SHARE("vec_bankgroup_cflt_ratio", VECTOR, {0x64, 1}),
    SHARE("vec_bank_cflt_ratio", VECTOR, {0x65, 1}),
    SHARE("vec_resc_cflt_ratio", VECTOR, {0x66, 1}),
    {0},
};

static const struct metric L2_CACHE[] = {
    SUM("write_cache_hit", ANY, {0x500, 1}),
    SUM("write_cache_miss_allocate", ANY, {0x502, 1}),
    SUM("r0_read_cache_hit", ANY, {0x504, 1}),
    SUM("r0_read_cache_miss_allocate", ANY, {0x506, 1}),
    SUM("r1_read_cache_hit", ANY, {0x508, 1}),
    SUM("r1_read_cache_miss_allocate", ANY, {0x50a, 1}),
    {0},
};

static const struct metric MEMORY_OLDER[] = {
    BANDWIDTH("ub_read_bw", VECTOR, {0x15, 1024}),
    BANDWIDTH("ub_write_bw", VECTOR, {0x16, 1024}),
    BANDWIDTH("l1_read_bw", CUBE, {0x31, 4096}),
    BANDWIDTH("l1_write_bw", CUBE, {0x32, 2048}),
    BANDWIDTH("main_mem_read_bw", ANY, {0x12, 64}),
    BANDWIDTH("main_mem_write_bw", ANY, {0x13, 64}),
    {0},
};

static const struct metric MEMORY_L0_OLDER[] = {
    BANDWIDTH("l0a_read_bw", CUBE, {0x1b, 4096}),
    BANDWIDTH("l0a_write_bw", CUBE, {0x1c, 4096}),
    BANDWIDTH("l0b_read_bw", CUBE, {0x21, 2048}),
    BANDWIDTH("l0b_write_bw", CUBE, {0x22, 2048}),
    BANDWIDTH("l0c_read_bw", VECTOR, {0x27, 2048}),
    BANDWIDTH("l0c_write_bw", VECTOR, {0x29, 2048}),
    BANDWIDTH("l0c_read_bw_cube", CUBE, {0x28, 2048}),
    BANDWIDTH("l0c_write_bw_cube", CUBE, {0x2a, 2048}),
    {0},
};

static const struct metric ARITHMETIC_310P[] = {
    SHARE("mac_fp16_ratio", CUBE, {0x49, 1}),
    SHARE("mac_int8_ratio", CUBE, {0x4a, 1}),
    SHARE("vec_fp32_ratio", VECTOR, {0x4b, 1}),
    SHARE("vec_fp16_ratio", VECTOR, {0x4c, 1}, {0x4d, 1}),
    SHARE("vec_int32_ratio", VECTOR, {0x4e, 1}),
    SHARE("vec_misc_ratio", VECTOR, {0x4f, 1}),
    SUM("cube_fops", CUBE, {0x49, 8192}, {0x4a, 16384}),
    SUM("vector_fops", VECTOR, {0x4c, 128}, {0x4d, 64}, {0x4b, 64}, {0x4e, 16}, {0x4f, 16}),
    {0},
};

static const struct metric PIPES_950[] = {
    PIPE("vec_time", "vec_ratio", VECTOR, {0x501, 1}),
    PIPE("mac_time", "mac_ratio", CUBE, {0x301, 1}),
    PIPE("scalar_time", "scalar_ratio", ANY, {0x1, 1}),
    PIPE("mte1_time", "mte1_ratio", CUBE, {0x701, 1}),
    PIPE("mte2_time", "mte2_ratio", ANY, {0x202, 1}),
    PIPE("mte3_time", "mte3_ratio", ANY, {0x203, 1}),
    PIPE("fixpipe_time", "fixpipe_ratio", CUBE, {0x714, 1}),
    QUOTIENT("icache_miss_rate", ANY, {0x35, 1}, {0x34, 1}),
    {0},
};

static const struct metric ARITHMETIC_950[] = {
    SHARE("mac_fp16_ratio", CUBE, {0x323, 1}),
    SHARE("mac_int8_ratio", CUBE, {0x324, 1}),
    SUM("cube_fops", CUBE, {0x323, 8192}, {0x324, 16384}),
    {0},
};

static const struct metric MEMORY_950[] = {
    BANDWIDTH("ub_read_bw", VECTOR, {0x56f, 1024}, {0x571, 1024}),
    BANDWIDTH("ub_write_bw", VECTOR, {0x570, 1024}, {0x572, 1024}),
    BANDWIDTH("l1_read_bw", CUBE, {0x707, 4096}),
    BANDWIDTH("l1_write_bw", CUBE, {0x709, 2048}),
    BANDWIDTH("main_mem_read_bw", ANY, {0x400, 64}),
    BANDWIDTH("main_mem_write_bw", ANY, {0x401, 64}),
    {0},
};

static const struct metric MEMORY_L0_950[] = {
    BANDWIDTH("l0a_read_bw", CUBE, {0x304, 4096}),
    BANDWIDTH("l0a_write_bw", CUBE, {0x703, 4096}),
    BANDWIDTH("l0b_read_bw", CUBE, {0x306, 2048}),
    BANDWIDTH("l0b_write_bw", CUBE, {0x705, 2048}),
    BANDWIDTH("l0c_read_bw", VECTOR, {0x712, 2048}),
    BANDWIDTH("l0c_read_bw_cube", CUBE, {0x30a, 2048}),
    BANDWIDTH("l0c_write_bw_cube", CUBE, {0x308, 2048}),
    {0},
};

static const struct metric MEMORY_UB_950[] = {
    BANDWIDTH("ub_read_bw_vector", VECTOR, {0x571, 256}),
    BANDWIDTH("ub_write_bw_vector", VECTOR, {0x572, 128}),
    BANDWIDTH("ub_read_bw_scalar", ANY, {0x3, 128}),
    BANDWIDTH("ub_write_bw_scalar", ANY, {0x5, 128}),
    BANDWIDTH("fixp2ub_write_bw", ANY, {0x70c, 2048}),
    {0},
};

static const struct metric CONFLICTS_950[] = {
    SHARE("vec_bank_cflt_ratio", VECTOR, {0x540, 1}, {0x556, 1}),
    QUOTIENT("vec_resc_cflt_ratio", VECTOR, {0x528, 1}, {0x502, 1}),
    {0},
};

static const struct metric L2_CACHE_950[] = {
    SUM("read_local_l2_hit", ANY, {0x424, 1}),
    SUM("read_local_l2_miss", ANY, {0x425, 1}),
    SUM("read_local_l2_victim", ANY, {0x426, 1}),
    SUM("write_local_l2_hit", ANY, {0x42a, 1}),
    SUM("write_local_l2_miss", ANY, {0x42b, 1}),
    SUM("write_local_l2_victim", ANY, {0x42c, 1}),
    {0},
};

static const struct {
    const char *name;
    const struct metric *by_set[METRICS_950 + 1];
} GROUPS[] = {
    {"PipeUtilization", {PIPES, PIPES, PIPES, PIPES_950}},
    {"PipeUtilizationExct", {CUBE_PIPES, CUBE_PIPES}},
    {"PipelineExecuteUtilization", {EXECUTING_PIPES, EXECUTING_PIPES}},
    {"ArithmeticUtilization", {ARITHMETIC, ARITHMETIC, ARITHMETIC_310P, ARITHMETIC_950}},
    {"Memory", {MEMORY, MEMORY_OLDER, MEMORY_OLDER, MEMORY_950}},
    {"MemoryL0", {MEMORY_L0, MEMORY_L0_OLDER, MEMORY_L0_OLDER, MEMORY_L0_950}},
    {"MemoryUB", {MEMORY_UB, MEMORY_UB, MEMORY_UB, MEMORY_UB_950}},
    {"MemoryAccess", {MEMORY_ACCESS}},
    {"ResourceConflictRatio", {CONFLICTS, CONFLICTS, CONFLICTS, CONFLICTS_950}},
    {"L2Cache", {L2_CACHE, L2_CACHE, L2_CACHE, L2_CACHE_950}},
};

static const struct metric *custom_group(const struct event_list *events)
{
    struct metric *metrics = memory_zeroed(events->count + 1, sizeof *metrics);
    for (unsigned i = 0; i < events->count; i++)
        metrics[i] =
            (struct metric)SUM(format_text("r%x", events->codes[i]), ANY, {events->codes[i], 1});
    return metrics;
}

const struct metric *find_metric_group(const struct chip *chip, const char *name,
                                       const struct event_list *events)
{
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++)
        if (same_text(GROUPS[i].name, name))
            return GROUPS[i].by_set[chip->metrics];
    return starts_with(name, "Custom") ? custom_group(events) : NULL;
}

const struct metric *given_metric(const char *name)
{
    if (same_text(name, TOTAL_TIME.name) || same_text(name, TOTAL_CYCLES.name))
        return same_text(name, TOTAL_TIME.name) ? &TOTAL_TIME : &TOTAL_CYCLES;
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++)
        for (size_t set = 0; set < COUNT_OF(GROUPS[i].by_set); set++)
            for (const struct metric *known = GROUPS[i].by_set[set]; known && known->name; known++)
                if (same_text(known->name, name))
                    return known;
    struct metric *metric = memory_zeroed(1, sizeof *metric);
    metric->name = name;
    metric->unit = ends_with(name, "_time")                                ? UNIT_NANOSECONDS
                   : ends_with(name, "_ratio") || ends_with(name, "_rate") ? UNIT_RATIO
                                                                           : UNIT_COUNT;
    return metric;
}
