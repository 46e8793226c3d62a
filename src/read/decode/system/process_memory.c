/* host_mem.data: lines of a time and the profiled process's statm. */
#include "read/decode/system/proc.h"

enum { PAGE_KB = 4 };

static const struct counter_layer LAYER = {"Memory Usage", .sort_index = 10};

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
    struct unit *process = unit_of(decoding, 0);
    instant earlier = process->last_time;
    if (advance(process, time) == 0) /* a value is shown from the start of its interval */
        return;
    double usage =
        round_to(100 * ratio(pages[1] * PAGE_KB, info_number(decoding, "memoryTotal")), 6);
    array_push((double_list *)decoding->state, usage);
    plot(curve_named(decoding, &LAYER, "Memory Usage"), earlier, "Usage(%)", usage);
    struct table *row = db_row(decoding, "HOST_MEM_USAGE", "timestampNs NUMERIC, usage NUMERIC");
    add_instant(row, earlier);
    add_real(row, usage, 6);
}

static void summarise(struct decoding *decoding)
{
    double_list *usages = decoding->state;
    if (!usages->count)
        return;
    struct table *row =
        csv_row(decoding, "host_mem_usage",
                "Device_id,Total Memory(KB),Peak Used Memory(KB),Recommend Memory(KB)");
    add_whole(row, info_number(decoding, "memoryTotal"));
    add_peak_and_advice(row, usages, info_number(decoding, "memoryTotal") / 100);
}

const struct kind PROCESS_MEMORY = {{"host_mem.data"},
                                    ON_HOST,
                                    "memory samples are missing",
                                    .read_line = read_line,
                                    .finish = summarise,
                                    .state_bytes = sizeof(double_list),
                                    .csvs = "host_mem_usage"};
