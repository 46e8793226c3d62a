/* AI Core metrics in sample-based mode: each core's counters, each sampling interval. */
#include "read/decode/sampling.h"

enum { SAMPLE_BYTES = 96, EVENTS = 8, CYCLES = EVENTS, UTILIZATION, FREQUENCY, QUANTITIES };

/* The events are those that the setup lists for the kind of core. */
static const struct sampled_kind SAMPLES =
    SAMPLED_KIND("core", {"event_0", ""}, {"event_1", ""}, {"event_2", ""}, {"event_3", ""},
                 {"event_4", ""}, {"event_5", ""}, {"event_6", ""}, {"event_7", ""}, {"cycles", ""},
                 {"utilization", "%"}, {"frequency", "MHz"});

/* The samples of the cube cores at one time. */
struct cube_load {
    instant time;
    double usage, cores;
};

static bool is_sample(const uint8_t *record)
{
    return read_u16(&(struct cursor){record + 2, 2}) == SAMPLE_BYTES;
}

static void end_average(struct decoding *decoding)
{
    struct cube_load *state = decoding->state;
    double values[QUANTITIES];
    for (size_t i = 0; i < QUANTITIES; i++)
        values[i] = i == UTILIZATION ? ratio(state->usage, state->cores) : NAN;
    if (state->cores > 0)
        keep_sample(decoding, &SAMPLES, state->time, AVERAGE_CHANNEL, values);
    *state = (struct cube_load){0};
}

static void read_sample(struct decoding *decoding, struct cursor in)
{
    struct cube_load *state = decoding->state;
    double values[QUANTITIES], interval_ms = 0;
    instant time;
    skip_bytes(&in, 8); /* mode, rptType, bufSize, reserved (4) */
    for (size_t i = 0; i <= CYCLES; i++)
        values[i] = (double)read_u64(&in);
    if (!monotonic_instant(decoding, read_u64(&in), &time))
        return;
    skip_bytes(&in, 1); /* count_num */
    unsigned core = read_u8(&in), first_vector = decoding->setup->chip->first_vector_core;
    bool is_cube = !first_vector || core < first_vector;
    double seconds = advance(meter_of(decoding, core), time);
    if (seconds == 0 &&
        setting_real(&decoding->folder->sample, "aicore_sampling_interval", &interval_ms))
        seconds = interval_ms / 1000;
    values[FREQUENCY] = decoding->setup->devices.at[decoding->folder->device].nominal_mhz;
    values[UTILIZATION] = 100 * ratio(values[CYCLES], seconds * values[FREQUENCY] * 1e6);
    if (is_cube && time != state->time)
        end_average(decoding);
    if (is_cube)
        *state = (struct cube_load){time, state->usage + values[UTILIZATION], state->cores + 1};
    keep_sample(decoding, &SAMPLES, time, (struct data_channel){core, is_cube ? "cube" : "vector"},
                values);
}

static bool is_sample_based(const struct setup *setup, const struct folder *folder)
{
    (void)folder;
    return setup->samples_cores && setup->chip->task_log != LOG_STARS_WIDE;
}

const struct kind CORE_SAMPLES = {SAMPLES_OF("core", ON_DEVICE, "ffts_profile.data", "aicore.data"),
                                  .format = MARKED_RECORDS(SAMPLE_BYTES, is_sample),
                                  .read_record = read_sample,
                                  .finish = end_average,
                                  .state_bytes = sizeof(struct cube_load),
                                  .applies = is_sample_based};
