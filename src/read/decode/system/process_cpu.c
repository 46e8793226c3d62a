/* host_cpu.data: each sample is a time, /proc/uptime, and a stat line for each of the profiled
 * process's threads. */
#include "read/decode/system/proc.h"

/* Only the average says over how many CPUs it was taken. */
static const struct sampled_kind SAMPLES = SAMPLED_KIND("host_cpu", {"usage", "%"}, {"cpus", ""});

struct cpu_load {
    uint32_t id;
    double jiffies;
    bool in_sample;
};

/* A meter is a thread: `samples` is the last sample that it was in. */
struct cpu_sample {
    uint64_t sample;
    instant time, earlier_time;
    double uptime, earlier_uptime; /* in jiffies */
    bool expects_uptime;
    ARRAY(struct cpu_load) cores;
    struct map core_of_id;
    index_array active;
};

static void end_sample(struct decoding *decoding)
{
    struct cpu_sample *state = decoding->state;
    double jiffies = state->uptime - state->earlier_uptime, total = 0;
    bool measured = state->sample > 1 && jiffies > 0 && state->earlier_time != NO_INSTANT;
    array_each (index, &state->active) {
        struct cpu_load *core = &state->cores.at[*index];
        double usage = 100 * ratio(core->jiffies, jiffies);
        total += usage;
        core->jiffies = 0;
        core->in_sample = false;
        if (measured && usage <= 100) /* threads are booked to the core that they last ran on */
            keep_sample(decoding, &SAMPLES, state->earlier_time,
                        (struct data_channel){core->id, ""}, (double[]){usage, NAN});
    }
    state->active.count = 0;
    double cpus = info_number(decoding, "cpuNums");
    if (measured)
        keep_sample(decoding, &SAMPLES, state->earlier_time, AVERAGE_CHANNEL,
                    (double[]){ratio(total, cpus), cpus});
}

static void add_thread(struct decoding *decoding, const struct process_stat *stat)
{
    struct cpu_sample *state = decoding->state;
    struct meter *thread = meter_of(decoding, stat->pid);
    if (thread->samples && thread->samples + 1 == state->sample) {
        struct cpu_load *core = map_element(&state->core_of_id, stat->cpu, &state->cores,
                                            (struct cpu_load){.id = stat->cpu});
        core->jiffies += MAX(
            0, MIN(stat->own_jiffies - thread->earlier[0], state->uptime - state->earlier_uptime));
        if (!core->in_sample)
            array_push(&state->active, array_index(&state->cores, core));
        core->in_sample = true;
    }
    thread->samples = state->sample;
    thread->earlier[0] = stat->own_jiffies;
}

static void read_line(struct decoding *decoding, char *line, size_t length)
{
    struct cpu_sample *state = decoding->state;
    struct process_stat stat;
    const char *at = line;
    instant time;
    double seconds;
    if (read_time_line(decoding, line, &time)) {
        end_sample(decoding);
        state->sample++;
        state->earlier_time = state->time;
        state->earlier_uptime = state->uptime;
        state->time = time;
        state->expects_uptime = true;
    } else if (parse_stat(line, &stat)) {
        add_thread(decoding, &stat);
    } else if (state->expects_uptime && scan_real(&at, &seconds)) {
        state->uptime = round_to(seconds * info_number(decoding, "sysClockFreq"), 3);
        state->expects_uptime = false;
    } else if (length) {
        skip_damaged(decoding, "a line is not part of a sample");
    }
}

const struct kind PROCESS_CPU = {SAMPLES_OF("CPU", ON_HOST, "host_cpu.data"),
                                 .read_line = read_line, .finish = end_sample,
                                 .state_bytes = sizeof(struct cpu_sample)};
