/* The CPU and memory use of a whole system and of each of its processes, on the host or on a
 * device's own CPUs. Each sample is three header lines and a copy of a file in /proc. */
#include "base/sort.h"
#include "io/escape.h"
#include "read/decode/system/proc.h"

enum { USER, NICE, SYSTEM, IDLE, IO_WAIT, IRQ, SOFT_IRQ, CPU_STATES = 10, ALL_STATES = CPU_STATES };

enum { STATM_FIELDS = 3 };

/* Each has one sample a channel, for the whole capture. Memory is a mean. */
static const struct sampled_kind CPUS =
    SAMPLED_KIND("system_cpu", {"user", "%"}, {"system", "%"}, {"io_wait", "%"}, {"irq", "%"},
                 {"soft_irq", "%"}, {"idle", "%"});
static const struct sampled_kind MEMORY =
    SAMPLED_KIND("system_memory", {"total", "KiB"}, {"free", "KiB"}, {"buffers", "KiB"},
                 {"cached", "KiB"}, {"shared", "KiB"}, {"commit_limit", "KiB"},
                 {"committed", "KiB"}, {"huge_total", "pages"}, {"huge_free", "pages"});
static const struct sampled_kind PROCESS_CPUS = SAMPLED_KIND("process_cpu", {"usage", "%"});
static const struct sampled_kind PROCESS_PAGES =
    SAMPLED_KIND("process_memory", {"size", "pages"}, {"resident", "pages"}, {"shared", "pages"});

static bool is_header(const char *line)
{
    return !*line || starts_with(line, "TimeStamp:") || starts_with(line, "Index:") ||
           starts_with(line, "DataLen:");
}

static void skip_line(struct decoding *decoding)
{
    skip_damaged(decoding, "a line is not part of a sample");
}

/* "cpu[N] JIFFIES...". The line without a number is the total, and gives NO_INDEX. */
static bool parse_cpu_line(const char *line, uint32_t *cpu, double jiffies[CPU_STATES + 1])
{
    uint64_t number = NO_INDEX;
    if (!starts_with(line, "cpu"))
        return false;
    line += strlen("cpu");
    if ((*line != ' ' && !scan_unsigned(&line, &number)) ||
        scan_numbers(&line, jiffies, CPU_STATES) < CPU_STATES)
        return false;
    *cpu = (uint32_t)number;
    jiffies[ALL_STATES] = 0;
    for (size_t i = 0; i < CPU_STATES; i++)
        jiffies[ALL_STATES] += jiffies[i];
    return true;
}

static bool is_listed(const struct decoding *decoding, const char *key, uint32_t cpu)
{
    const char *list = setting_text(&decoding->folder->info, key);
    for (uint64_t number; list && scan_unsigned(&list, &number); list += *list == ',')
        if (number == cpu)
            return true;
    return false;
}

/* The counters run from boot. A meter's `earlier` keeps their first values, and `values` the last.
 */
static void count_up(struct meter *meter, const double *counters, size_t count)
{
    if (!meter->samples++)
        memcpy(meter->earlier, counters, count * sizeof *counters);
    memcpy(meter->values, counters, count * sizeof *counters);
}

/* With a single sample, only the time since boot is known. */
static double grown(const struct meter *meter, size_t counter)
{
    return meter->values[counter] - (meter->samples > 1 ? meter->earlier[counter] : 0);
}

static void read_system_cpu(struct decoding *decoding, char *line, size_t length)
{
    double jiffies[CPU_STATES + 1];
    uint32_t cpu;
    if (parse_cpu_line(line, &cpu, jiffies))
        count_up(meter_of(decoding, cpu), jiffies, COUNT_OF(jiffies));
    else if (starts_with(line, "cpu") ||
             !is_valid_text(line, length)) /* /proc/stat has other lines too */
        skip_line(decoding);
}

/* `key` lists the CPUs of that type in info.json; NULL stands for all. */
static void add_cpu_type(struct decoding *decoding, const char *type, const char *key)
{
    static const size_t SHOWN[] = {USER, SYSTEM, IO_WAIT, IRQ, SOFT_IRQ, IDLE};
    double jiffies[CPU_STATES + 1] = {0}, shares[COUNT_OF(SHOWN)];
    bool present = false;
    array_each (cpu, &decoding->meters) {
        if (cpu->id == NO_INDEX || (key && !is_listed(decoding, key, (uint32_t)cpu->id)))
            continue;
        present = true;
        for (size_t i = 0; i <= CPU_STATES; i++)
            jiffies[i] += grown(cpu, i);
    }
    for (size_t i = 0; i < COUNT_OF(SHOWN); i++)
        shares[i] = 100 * ratio(jiffies[SHOWN[i]], jiffies[ALL_STATES]);
    if (present)
        keep_sample(decoding, &CPUS, NO_INSTANT, (struct data_channel){UNNUMBERED, type}, shares);
}

static void summarise_system_cpu(struct decoding *decoding)
{
    if (decoding->device) {
        add_cpu_type(decoding, "aicpu", "DeviceInfo.ai_cpu");
        add_cpu_type(decoding, "ctrlcpu", "DeviceInfo.ctrl_cpu");
    } else {
        add_cpu_type(decoding, "host", NULL);
    }
}

static const char *const MEMORY_KEYS[] = {
    "MemTotal:",    "MemFree:",      "Buffers:",         "Cached:",        "Shmem:",
    "CommitLimit:", "Committed_AS:", "HugePages_Total:", "HugePages_Free:"};

/* `earlier` counts the samples of each value. */
static void read_system_memory(struct decoding *decoding, char *line, size_t length)
{
    (void)length;
    for (size_t i = 0; i < COUNT_OF(MEMORY_KEYS); i++) {
        if (!starts_with(line, MEMORY_KEYS[i]))
            continue;
        const char *at = line + strlen(MEMORY_KEYS[i]);
        double value;
        if (!scan_real(&at, &value))
            break;
        meter_of(decoding, 0)->values[i] += value;
        meter_of(decoding, 0)->earlier[i]++;
        return;
    }
    if (*line && !strchr(line, ':'))
        skip_line(decoding);
}

static void summarise_system_memory(struct decoding *decoding)
{
    array_each (memory, &decoding->meters) {
        for (size_t i = 0; i < COUNT_OF(MEMORY_KEYS); i++)
            memory->values[i] = ratio(memory->values[i], memory->earlier[i]);
        keep_sample(decoding, &MEMORY, NO_INSTANT, ONLY_CHANNEL, memory->values);
    }
}

/* The process that the file is named after; NULL if the line was its name or a header. */
static struct meter *process_of(struct decoding *decoding, const char *line)
{
    static const char NAME[] = "ProcessName:";
    const char *stem = decoding->reader.stream->stem;
    uint64_t pid = 0;
    scan_unsigned(&stem, &pid);
    struct meter *process = meter_of(decoding, (uint32_t)pid);
    if (!starts_with(line, NAME))
        return is_header(line) ? NULL : process;
    if (!process->name)
        process->name = format_text("%s", line + strlen(NAME));
    return NULL;
}

/* The state is the process's jiffies, until the line with the system's comes. */
static void read_process_cpu(struct decoding *decoding, char *line, size_t length)
{
    struct meter *process = process_of(decoding, line);
    struct process_stat stat;
    double jiffies[CPU_STATES + 1];
    uint32_t cpu;
    (void)length;
    if (!process)
        return;
    if (parse_stat(line, &stat)) {
        *(double *)decoding->state = stat.own_jiffies + stat.children_jiffies;
    } else if (parse_cpu_line(line, &cpu, jiffies)) {
        count_up(process, (double[]){*(double *)decoding->state, jiffies[ALL_STATES]}, 2);
    } else {
        skip_line(decoding);
    }
}

static void read_process_memory(struct decoding *decoding, char *line, size_t length)
{
    struct meter *process = process_of(decoding, line);
    const char *at = line;
    double pages[STATM_FIELDS];
    (void)length;
    if (!process)
        return;
    if (scan_numbers(&at, pages, COUNT_OF(pages)) < COUNT_OF(pages)) {
        skip_line(decoding);
        return;
    }
    process->samples++;
    for (size_t i = 0; i < COUNT_OF(pages); i++)
        process->values[i] += pages[i];
}

DEFINE_ORDER(uses_more, struct meter, a->values[0] > b->values[0])

/* The largest user first. */
static void list_processes(struct decoding *decoding, const struct sampled_kind *kind)
{
    array_sort(&decoding->meters, uses_more);
    array_each (process, &decoding->meters)
        if (process->samples)
            keep_sample(
                decoding, kind, NO_INSTANT,
                (struct data_channel){(int64_t)process->id, process->name ? process->name : "N/A"},
                process->values);
}

static void summarise_process_cpu(struct decoding *decoding)
{
    array_each (process, &decoding->meters)
        process->values[0] = 100 * ratio(grown(process, 0), grown(process, 1));
    list_processes(decoding, &PROCESS_CPUS);
}

static void summarise_process_memory(struct decoding *decoding)
{
    array_each (process, &decoding->meters)
        for (size_t i = 0; i < STATM_FIELDS; i++)
            process->values[i] = floor(ratio(process->values[i], (double)process->samples));
    list_processes(decoding, &PROCESS_PAGES);
}

#define USAGE(...) SAMPLES_OF("usage", ON_HOST | ON_DEVICE, __VA_ARGS__)

const struct kind SYSTEM_CPU = {USAGE("host_sys_cpu.data", "SystemCpuUsage.data"),
                                .read_line = read_system_cpu, .finish = summarise_system_cpu};
const struct kind SYSTEM_MEMORY = {USAGE("host_sys_mem.data", "Memory.data"),
                                   .read_line = read_system_memory,
                                   .finish = summarise_system_memory};
const struct kind EACH_PROCESS_CPU = {USAGE("*-CpuUsage.data"), .read_line = read_process_cpu,
                                      .finish = summarise_process_cpu,
                                      .state_bytes = sizeof(double)};
const struct kind EACH_PROCESS_MEMORY = {USAGE("*-Memory.data"), .read_line = read_process_memory,
                                         .finish = summarise_process_memory};
