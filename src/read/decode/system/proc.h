/* Lines that the collector copies from /proc. */
#pragma once

#include "read/decode/sampling.h"

/* Of /proc/PID/stat. */
struct process_stat {
    uint64_t pid;
    double own_jiffies, children_jiffies;
    uint32_t cpu;
};

bool parse_stat(const char *line, struct process_stat *stat);

/* "time NANOSECONDS", which begins a sample. False for any other line; an impossible time skips
 * the line and gives NO_INSTANT. */
bool read_time_line(struct decoding *decoding, const char *line, instant *time);
