/* Samples of the device's CPUs: ai_ctrl_cpu.data, which is the text of `perf script`, and
 * tscpu.data, from the task scheduler's firmware. */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/files.h"
#include "read/decode/sampling.h"

struct cpu_sums {
    struct map functions[DEVICE_CPUS], events[DEVICE_CPUS];
    /* Of a sample of cycles whose innermost frame is still to come. */
    enum device_cpu cpu;
    uint64_t cycles;
};

static void add_to(uint64_t *sum, uint64_t more)
{
    *sum = MIN(*sum + MIN(more, INT64_MAX), INT64_MAX);
}

static void count_event(struct decoding *decoding, enum device_cpu cpu, uint64_t code,
                        uint64_t count)
{
    struct cpu_sums *sums = decoding->state;
    struct cpu_event *event = map_element(
        &sums->events[cpu], code, &decoding->device->cpus[cpu].events, (struct cpu_event){code, 0});
    add_to(&event->count, count);
}

static void count_cycles(struct decoding *decoding, enum device_cpu cpu, struct cpu_function spent)
{
    struct cpu_sums *sums = decoding->state;
    struct cpu_function *function = map_element(
        &sums->functions[cpu], pair_key(spent.name, spent.module),
        &decoding->device->cpus[cpu].functions, (struct cpu_function){spent.name, spent.module, 0});
    add_to(&function->cycles, spent.cycles);
}

/* perf could not unwind the sample, if no frame has taken its cycles. */
static void end_sample(struct decoding *decoding)
{
    struct cpu_sums *sums = decoding->state;
    if (sums->cycles)
        count_cycles(decoding, sums->cpu,
                     (struct cpu_function){text_add(decoding->texts, "unknown"),
                                           text_add(decoding->texts, "[unknown]"), sums->cycles});
    sums->cycles = 0;
}

/* ADDRESS SYMBOL+0xOFFSET (MODULE), where both names may hold blanks and brackets. */
static bool read_frame(struct decoding *decoding, char *text)
{
    struct cpu_sums *sums = decoding->state;
    char *address = text + strspn(text, " \t");
    char *symbol = address + strspn(address, "0123456789abcdef");
    char *end = symbol + strlen(symbol), *module = end;
    if (symbol == address || *symbol != ' ' || end[-1] != ')')
        return false;
    if (!sums->cycles)
        return true;
    long depth = 0;
    do {
        module--;
        depth += (*module == ')') - (*module == '(');
    } while (depth && module > symbol);
    if (module < symbol + 2)
        return false;
    end[-1] = module[-1] = '\0';
    char *offset = strrchr(++symbol, '+');
    if (offset && starts_with(offset, "+0x"))
        *offset = '\0';
    count_cycles(decoding, sums->cpu,
                 (struct cpu_function){
                     text_add(decoding->texts, same_text(symbol, "[unknown]") ? "unknown" : symbol),
                     text_add(decoding->texts, module + 1), sums->cycles});
    sums->cycles = 0;
    return true;
}

struct perf_sample {
    uint64_t core, period, event;
};

/* After the bracket in "COMMAND PID/TID [CORE] SECONDS: PERIOD EVENT:", where the event is r11 or
 * "raw 0x11". Returns the rest of the line, or NULL. */
static char *scan_sample(const char *at, struct perf_sample *sample)
{
    double seconds;
    char *end;
    if (!scan_unsigned(&at, &sample->core) || *at++ != ']' || !scan_real(&at, &seconds) ||
        *at++ != ':' || !scan_unsigned(&at, &sample->period))
        return NULL;
    at += strspn(at, " ");
    at += starts_with(at, "raw ") ? strlen("raw ") : *at == 'r';
    sample->event = strtoull(at, &end, 16);
    return isxdigit((unsigned char)*at) && *end == ':' ? end + strcspn(end, " ") : NULL;
}

static bool lists_core(const struct decoding *decoding, const char *key, uint64_t core)
{
    enum { MOST_CORES = 256 };
    const char *list = setting_text(&decoding->folder->info, key);
    uint64_t listed;
    for (int i = 0; list && i < MOST_CORES && scan_unsigned(&list, &listed); i++) {
        if (listed == core)
            return true;
        list += *list == ',';
    }
    return false;
}

static void read_perf_line(struct decoding *decoding, char *line, size_t length)
{
    struct cpu_sums *sums = decoding->state;
    struct perf_sample sample;
    char *rest = NULL;
    if (!length || *line == '#')
        return;
    for (const char *at = line; *line != '\t' && !rest && (at = strchr(at, '['));)
        rest = scan_sample(++at, &sample);
    if (!rest) {
        if (!read_frame(decoding, line)) {
            end_sample(decoding);
            skip_damaged(decoding, "a line is neither a sample nor a frame of its stack");
        }
        return;
    }
    end_sample(decoding);
    sums->cpu = lists_core(decoding, "DeviceInfo.ai_cpu", sample.core) ? CPU_AI : CPU_CONTROL;
    if (sums->cpu == CPU_CONTROL && !lists_core(decoding, "DeviceInfo.ctrl_cpu", sample.core)) {
        reader_skip(&decoding->reader, SEVERITY_NOTE,
                    "a sample is of a core that info.json lists as neither an AI CPU nor a control "
                    "CPU; it is in no output");
        return;
    }
    count_event(decoding, sums->cpu, sample.event, sample.period);
    sums->cycles = sample.event == EVENT_CPU_CYCLES ? sample.period : 0;
    read_frame(decoding, rest); /* without stacks, the only frame is on this line */
}

/* The firmware is a 64-bit or a 32-bit program, and only the records' spacing tells which. */
enum { WIDE_BYTES = 304, NARROW_BYTES = 184, STACK_WORDS = 20 };

static bool is_scheduler_sample(const uint8_t *record)
{
    return read_u32(&(struct cursor){record, 4}) == 0xABABABAB;
}

static void read_scheduler_sample(struct decoding *decoding, struct cursor in)
{
    size_t word = in.left == WIDE_BYTES ? 8 : 4;
    skip_bytes(&in, 8);                  /* the mark, the stack's depth */
    skip_bytes(&in, STACK_WORDS * word); /* frame pointers and return addresses */
    skip_bytes(&in, word);               /* reserved */
    char address[sizeof "0x" + 16];
    snprintf(address, sizeof address, "0x%" PRIx64, read_field(&in, word));
    skip_bytes(&in, 8); /* timestamp */
    while (in.left) {
        uint64_t event = read_u64(&in), count = read_u64(&in);
        if (event || count) /* a counter in use */
            count_event(decoding, CPU_SCHEDULER, event, count);
        if (event == EVENT_CPU_CYCLES)
            count_cycles(decoding, CPU_SCHEDULER,
                         (struct cpu_function){text_add(decoding->texts, address), TEXT_NA, count});
    }
}

/* By what follows the first mark: a narrow sample, or the end of a lone one. */
static bool has_narrow_samples(const struct setup *setup, const struct folder *folder)
{
    (void)setup;
    array_each (stream, &folder->streams) {
        if (!same_text(stream->stem, SCHEDULER_CPU.stems[0]))
            continue;
        array_each (slice, &stream->slices) {
            uint8_t start[2 * WIDE_BYTES] = {0};
            char *path = format_text("%s/data/%s", folder->path, slice->name);
            size_t size = (size_t)read_start(path, start, sizeof start);
            memory_release(path);
            for (size_t at = 0; at < WIDE_BYTES; at++)
                if (is_scheduler_sample(start + at))
                    return size == at + NARROW_BYTES ||
                           is_scheduler_sample(start + at + NARROW_BYTES);
        }
    }
    return false;
}

static bool has_wide_samples(const struct setup *setup, const struct folder *folder)
{
    return !has_narrow_samples(setup, folder);
}

const struct kind PERF_SAMPLES = {SAMPLES_OF("CPU", ON_DEVICE, "ai_ctrl_cpu.data"),
                                  .read_line = read_perf_line, .finish = end_sample,
                                  .state_bytes = sizeof(struct cpu_sums)};
const struct kind SCHEDULER_CPU = {
    SAMPLES_OF("CPU", ON_DEVICE, "tscpu.data"),
    .format = MARKED_RECORDS(WIDE_BYTES, is_scheduler_sample), .read_record = read_scheduler_sample,
    .state_bytes = sizeof(struct cpu_sums), .applies = has_wide_samples};
const struct kind SCHEDULER_CPU_32 = {SAMPLES_OF("CPU", ON_DEVICE, "tscpu.data"),
                                      .format = MARKED_RECORDS(NARROW_BYTES, is_scheduler_sample),
                                      .read_record = read_scheduler_sample,
                                      .state_bytes = sizeof(struct cpu_sums),
                                      .applies = has_narrow_samples};
