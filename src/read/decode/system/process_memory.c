/* host_mem.data: lines of a time and the profiled process's statm. */
#include "read/decode/system/proc.h"

enum { PAGE_BYTES = 4096 };

static const struct sampled_kind SAMPLES =
    SAMPLED_KIND("host_memory", {"usage", "%"}, {"used", "B"}, {"total", "B"});

static void read_line(struct decoding *decoding, char *line, size_t length)
{
    const char *at = line;
    uint64_t nanoseconds;
    double pages[2];
    instant time;
    if (!scan_unsigned(&at, &nanoseconds) || scan_numbers(&at, pages, 2) < 2) {
        if (length)
            skip_damaged(decoding, "a line is not a sample");
        return;
    }
    if (!monotonic_instant(decoding, nanoseconds, &time))
        return;
    struct meter *process = meter_of(decoding, 0);
    instant earlier = process->last_time;
    if (advance(process, time) == 0) /* a value is shown from the start of its interval */
        return;
    double total = info_number(decoding, "memoryTotal") * BYTES_PER_KIB;
    double usage = round_to(100 * ratio(pages[1] * PAGE_BYTES, total), 6); /* as the vendor does */
    keep_sample(decoding, &SAMPLES, earlier, ONLY_CHANNEL,
                (double[]){usage, usage * (total / 100), total});
}

const struct kind PROCESS_MEMORY = {SAMPLES_OF("memory", ON_HOST, "host_mem.data"),
                                    .read_line = read_line};
