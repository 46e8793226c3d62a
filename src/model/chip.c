#include "model/chip.h"

#include "base/array.h"

/* The vendor withholds the L2 hit rate of every chip with STARS, so none has a formula for it. */
#define STARS_L2_REQUESTS .requests = {2, {{0xfb, 1}, {0xfc, 1}}}, .victims = {1, {{0x9c, 1}}}

/* What the chips of one family share. */
#define LIKE_310P                                                                                  \
    .task_log = LOG_HWTS, .dialect = DIALECT_PYTHON, .counter_mhz = 38.4, .metrics = METRICS_310P, \
    .coarse_core_time = true, .ddr_beat_bytes = 32,                                                \
    .l2 = {{2, {{0x78, 1}, {0x79, 1}}}, {1, {{0x6a, 1}}}, {1, {{0x71, 1}}}}
#define LIKE_310B                                                                                  \
    .task_log = LOG_STARS, .dialect = DIALECT_PYTHON, .counter_mhz = 48, .metrics = METRICS_OLDER, \
    .coarse_core_time = true, .ddr_beat_bytes = 16, .l2 = {STARS_L2_REQUESTS}
#define LIKE_950                                                                                   \
    .task_log = LOG_STARS_WIDE, .dialect = DIALECT_CPP, .counter_mhz = 1000,                       \
    .separate_cores = true, .coarse_core_time = true, .metrics = METRICS_950,                      \
    .first_vector_core = 36, .ddr_beat_bytes = 16,                                                 \
    .l2 = {.requests = {1, {{0x00, 1}}}, .victims = {2, {{0x74, 1}, {0x75, 1}}}}

static const struct chip CHIPS[] = {
    {.platform = 1,
     .product = "Ascend 910A",
     .task_log = LOG_HWTS,
     .dialect = DIALECT_PYTHON,
     .counter_mhz = 100,
     .coarse_core_time = true,
     .cpu_tasks_in_track = true,
     .metrics = METRICS_OLDER,
     .ddr_beat_bytes = 32,
     .l2 = {{1, {{0x59, 1}}}, {1, {{0x5b, 1}}}, {1, {{0x5c, 1}}}}},
    {.platform = 2, .product = "Ascend 310P family (platform 2)", LIKE_310P},
    {.platform = 3, .product = "Ascend 310P family (platform 3)", LIKE_310P},
    {.platform = 4, .product = "Ascend 310P", .scales_frequency = true, LIKE_310P},
    {.platform = 5,
     .product = "Atlas A2/A3",
     .task_log = LOG_STARS,
     .dialect = DIALECT_CPP,
     .counter_mhz = 50,
     .separate_cores = true,
     .scales_frequency = true,
     .first_vector_core = 25,
     .hf32_cycles = 2,
     .fp32_cycles = 4,
     .memory_gb_per_s = 1759,
     .ddr_beat_bytes = 16,
     .l2 = {STARS_L2_REQUESTS}},
    {.platform = 7, .product = "Ascend 310B", .scales_frequency = true, LIKE_310B},
    {.platform = 8, .product = "Ascend 310B family (platform 8)", LIKE_310B},
    {.platform = 11, .product = "Ascend 310B family (platform 11)", LIKE_310B},
    {.platform = 15, .product = "Ascend 950", LIKE_950},
    {.platform = 16, .product = "Ascend 950 family (platform 16)", LIKE_950},
};

const struct chip *chip_for_platform(uint64_t platform)
{
    for (size_t i = 0; i < COUNT_OF(CHIPS); i++)
        if ((uint64_t)CHIPS[i].platform == platform)
            return &CHIPS[i];
    return NULL;
}

const struct chip *unknown_chip(void)
{
    static const struct chip UNKNOWN = {.platform = -1,
                                        .product = "unknown",
                                        .task_log = LOG_STARS,
                                        .dialect = DIALECT_CPP,
                                        .counter_mhz = 50,
                                        .separate_cores = true,
                                        .first_vector_core = 25,
                                        .ddr_beat_bytes = 16};
    return &UNKNOWN;
}
