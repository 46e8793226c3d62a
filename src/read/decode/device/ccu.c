/* The 950's collective unit, one on each of two dies: ccuN.instr has the loops and waits that it
 * ran, and ccuN.stat the delays of its channels. */
#include "read/decode/sampling.h"

enum { MISSION_BYTES = 64, TICKS_PER_COUNT = 4 };

/* A tick of 0 says that it did not happen. */
static bool optional_instant(struct decoding *decoding, uint64_t tick, instant *time)
{
    *time = NO_INSTANT;
    return !tick || device_instant(decoding, tick, time);
}

static void read_mission(struct decoding *decoding, struct cursor in)
{
    const struct clock *clock = &decoding->folder->device_counter;
    struct ccu_mission mission = {.id.context = NO_CONTEXT};
    for (unsigned rank = CCU_PEERS; rank--;)
        mission.waits[rank] = clock_duration(clock, 0, (uint64_t)read_u16(&in) * TICKS_PER_COUNT);
    uint64_t wait_start = read_u64(&in);
    mission.wait_place = read_u16(&in);
    uint64_t loop_end = read_u64(&in), loop_start = read_u64(&in);
    mission.loop_place = read_u16(&in);
    mission.id.task = read_u32(&in);
    mission.loop = loop_start ? clock_duration(clock, loop_start, loop_end) : 0;
    if (!optional_instant(decoding, wait_start, &mission.wait_start) ||
        !optional_instant(decoding, mission.loop < 0 ? 0 : loop_start, &mission.loop_start))
        return;
    mission.loop = MAX(mission.loop, 0);
    if (!is_wait(&mission) && mission.loop_start == NO_INSTANT)
        reader_skip(&decoding->reader, SEVERITY_NOTE,
                    "a record has neither a wait nor a finished loop, and is left out");
    else if (!skip_if_early(decoding, mission_span(&mission).end))
        array_push(&decoding->device->units.missions, mission);
}

enum { CHANNELS_BYTES = 2816, CHANNELS = 128, PACKET_BYTES = 4096 };

static const struct sampled_kind SAMPLES = SAMPLED_KIND(
    "ccu_channel", {"bandwidth", "B/s"}, {"greatest_bandwidth", "B/s"}, {"least_bandwidth", "B/s"});

/* Ten rows of 256 bytes hold twelve channels each, and two of 128 hold four after a gap. */
static size_t channel_offset(size_t channel)
{
    enum { ENTRY = 20, IN_LONG_ROWS = 120, LONG_ROWS_END = 2560, GAP = 24 };
    if (channel < IN_LONG_ROWS)
        return channel / 12 * 256 + channel % 12 * ENTRY;
    return LONG_ROWS_END + (channel - IN_LONG_ROWS) / 4 * 128 + GAP + channel % 4 * ENTRY;
}

static void read_channels(struct decoding *decoding, struct cursor record)
{
    const char *die = starts_with(decoding->reader.stream->stem, "ccu0") ? "die 0" : "die 1";
    double seconds_per_tick = decoding->folder->device_counter.ns_per_tick / NS_PER_SECOND;
    for (unsigned channel = 0; channel < CHANNELS; channel++) {
        struct cursor in = record;
        skip_bytes(&in, channel_offset(channel));
        uint64_t tick = read_u64(&in);
        uint32_t delays[3]; /* of a packet: the mean, the least and the greatest */
        double rates[COUNT_OF(delays)];
        instant time;
        for (size_t i = 0; i < COUNT_OF(delays); i++) {
            delays[i] = read_u32(&in);
            rates[i] = ratio(PACKET_BYTES, delays[i] * seconds_per_tick);
        }
        if (!tick) /* not in use */
            continue;
        if (!device_instant(decoding, tick, &time))
            return;
        keep_sample(decoding, &SAMPLES, time, (struct data_channel){channel, die}, rates);
        array_push(&decoding->device->channel_delays,
                   (struct channel_delay){time, delays[0], (uint16_t)channel});
    }
}

const struct kind CCU_MISSIONS = {.stems = {"ccu0.instr", "ccu1.instr"},
                                  .sides = ON_DEVICE,
                                  .loss = "loops and waits of the CCU are missing",
                                  .format = PLAIN_RECORDS(MISSION_BYTES),
                                  .read_record = read_mission};
const struct kind CCU_CHANNELS = {SAMPLES_OF("CCU channel", ON_DEVICE, "ccu0.stat", "ccu1.stat"),
                                  .format = PLAIN_RECORDS(CHANNELS_BYTES),
                                  .read_record = read_channels};
