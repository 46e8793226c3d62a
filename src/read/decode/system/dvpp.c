/* dvpp.data: a line for each media engine, each sampling interval. */
#include "read/decode/sampling.h"

enum { DVPP_UNIT, ENGINE_TYPE, ENGINE, BUSY_US, FRAMES, UTILIZATION, NUMBERS };

/* The time and the frames count up. */
static const struct sampled_kind SAMPLES =
    SAMPLED_KIND("dvpp", {"dvpp", ""}, {"engine", ""}, {"busy_time", "us"}, {"frames", ""},
                 {"utilization", "%"});
static const struct term TYPES[] = {{0, "VDEC"}, {1, "JPEGD"}, {2, "PNGD"}, {3, "JPEGE"},
                                    {4, "VPC"},  {5, "VENC"},  {6, "SCD"},  {0}};

static void read_engine(struct decoding *decoding, char *line, size_t length)
{
    double numbers[NUMBERS];
    uint64_t id = 0;
    instant time;
    (void)length;
    if (!read_stamped_line(decoding, line, &time, numbers, NUMBERS))
        return;
    for (size_t i = 0; i < BUSY_US; i++)
        id = id << 16 | (uint16_t)MAX(0, MIN(numbers[i], UINT16_MAX));
    struct meter *engine = meter_of(decoding, id);
    if (!engine->name)
        engine->name = term_or_number(TYPES, (uint16_t)(id >> 16));
    numbers[ENGINE_TYPE] = numbers[DVPP_UNIT]; /* the type is in the channel's name */
    keep_sample(decoding, &SAMPLES, time,
                (struct data_channel){array_index(&decoding->meters, engine), engine->name},
                &numbers[ENGINE_TYPE]);
}

const struct kind DVPP = {SAMPLES_OF("DVPP", ON_DEVICE, "dvpp.data"), .read_line = read_engine};
