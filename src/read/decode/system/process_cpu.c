/* host_cpu.data: each sample is a time, /proc/uptime, and a stat line for each of the profiled
 * process's threads. */
#include "read/decode/system/proc.h"

static const struct counter_layer LAYER = {"CPU Usage", .sort_index = 9};

struct core {
    uint32_t id;
    double jiffies, peak;
    bool in_sample, reported;
};

/* A unit is a thread: `samples` is the last sample that it was in. */
struct state {
    uint64_t sample;
    instant time, earlier_time;
    double uptime, earlier_uptime; /* in jiffies */
    bool expects_uptime;
    ARRAY(struct core) cores;
    struct map core_of_id;
    index_array active;
};

static void end_sample(struct decoding *decoding)
{
    struct state *state = decoding->state;
    double jiffies = state->uptime - state->earlier_uptime, total = 0;
    bool measured = state->sample > 1 && jiffies > 0 && state->earlier_time != NO_INSTANT;
    array_each (index, &state->active) {
        struct core *core = &state->cores.at[*index];
        double usage = 100 * ratio(core->jiffies, jiffies);
        total += usage;
        core->jiffies = 0;
        core->in_sample = false;
        if (!measured || usage > 100) /* threads are booked to the core that they last ran on */
            continue;
        core->reported = true;
        core->peak = MAX(core->peak, usage);
        plot(curve_named(decoding, &LAYER, "CPU %u", core->id), state->earlier_time, "Usage(%)",
             usage);
        struct table *row =
            db_row(decoding, "CPU_USAGE", "timestampNs NUMERIC, cpuId NUMERIC, usage NUMERIC");
        add_instant(row, state->earlier_time);
        add_integer(row, core->id);
        add_real(row, usage, 6);
    }
    state->active.count = 0;
    if (measured)
        plot(curve_named(decoding, &LAYER, "CPU Avg"), state->earlier_time, "Usage(%)",
             ratio(total, info_number(decoding, "cpuNums")));
}

static void add_thread(struct decoding *decoding, const struct process_stat *stat)
{
    struct state *state = decoding->state;
    struct unit *thread = unit_of(decoding, stat->pid);
    if (thread->samples && thread->samples + 1 == state->sample) {
        struct core *core = map_element(&state->core_of_id, stat->cpu, &state->cores,
                                        (struct core){.id = stat->cpu});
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
    struct state *state = decoding->state;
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

static void summarise(struct decoding *decoding)
{
    const struct state *state = decoding->state;
    int64_t occupied = 0, used = 0;
    end_sample(decoding);
    array_each (core, &state->cores) {
        occupied += core->reported;
        used += core->peak > 0;
    }
    if (!occupied)
        return;
    struct table *row =
        csv_row(decoding, "host_cpu_usage",
                "Device_id,Total Cpu Numbers,Occupied Cpu Numbers,Recommend Cpu Numbers");
    add_whole(row, info_number(decoding, "cpuNums"));
    add_integer(row, occupied);
    add_integer(row, used);
}

const struct kind PROCESS_CPU = {{"host_cpu.data"},         ON_HOST,
                                 "CPU samples are missing", .read_line = read_line,
                                 .finish = summarise,       .state_bytes = sizeof(struct state),
                                 .csvs = "host_cpu_usage"};
