#include "model/chip.h"

#include "base/array.h"

#define STARS_L2_REQUESTS .requests = {2, {{0xfb, 1}, {0xfc, 1}}}, .victims = {1, {{0x9c, 1}}}

static const struct chip CHIPS[] = {
    {5, "Atlas A2/A3", "Ascend910B", LOG_STARS, DIALECT_CPP, 50, .separate_cores = true,
     .scales_frequency = true, .l2 = {STARS_L2_REQUESTS}},
    {7, "Ascend 310B", "Ascend310B", LOG_STARS, DIALECT_PYTHON, 48, .scales_frequency = true,
     .l2 = {STARS_L2_REQUESTS, .hits = {2, {{0x90, 1}, {0x91, 1}}}}},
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
    static const struct chip UNKNOWN = {
        -1, "unknown", "UNKNOWN", LOG_STARS, DIALECT_CPP, 50, .separate_cores = true};
    return &UNKNOWN;
}
