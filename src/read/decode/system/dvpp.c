/* dvpp.data: a line for each media engine, each sampling interval. */
#include "read/decode/sampling.h"

enum { DVPP_UNIT, ENGINE_TYPE, ENGINE, BUSY_US, FRAMES, UTILIZATION, NUMBERS };

/* An engine's `earlier` keeps its first line, and `values` its last. */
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
    struct unit *engine = unit_of(decoding, id);
    if (!engine->samples)
        memcpy(engine->earlier, numbers, sizeof numbers);
    memcpy(engine->values, numbers, sizeof numbers);
    advance(engine, time);
}

static void summarise(struct decoding *decoding)
{
    static const struct term TYPES[] = {{0, "VDEC"}, {1, "JPEGD"}, {2, "PNGD"}, {3, "JPEGE"},
                                        {4, "VPC"},  {5, "VENC"},  {6, "SCD"},  {0}};
    array_each (engine, &decoding->units) {
        struct table *row = csv_row(
            decoding, "dvpp",
            "Device_id,Dvpp Id,Engine Type,Engine ID,All Time(us),All Frame,All Utilization(%)");
        add_whole(row, engine->values[DVPP_UNIT]);
        add_text(row, term_or_number(TYPES, (uint16_t)(engine->id >> 16)));
        add_whole(row, engine->values[ENGINE]);
        add_whole(row, engine->values[BUSY_US] - engine->earlier[BUSY_US]);
        add_whole(row, engine->values[FRAMES] - engine->earlier[FRAMES]);
        add_whole(row, engine->values[UTILIZATION]);
    }
}

const struct kind DVPP = {
    {"dvpp.data"},       ON_DEVICE,     "DVPP samples are missing", .read_line = read_engine,
    .finish = summarise, .csvs = "dvpp"};
