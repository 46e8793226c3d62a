#include "read/decode/system/proc.h"

bool parse_stat(const char *line, struct process_stat *stat)
{
    enum { USER = 10, SYSTEM, CHILDREN_USER, CHILDREN_SYSTEM, PROCESSOR = 35, FIELDS };
    double fields[FIELDS] = {0};
    const char *rest = strrchr(line, ')'); /* the name may hold anything */
    if (!scan_unsigned(&line, &stat->pid) || !rest || strlen(rest) < strlen(") S"))
        return false;
    rest += strlen(") S");
    if (scan_numbers(&rest, fields, FIELDS) <= CHILDREN_SYSTEM)
        return false;
    stat->own_jiffies = fields[USER] + fields[SYSTEM];
    stat->children_jiffies = fields[CHILDREN_USER] + fields[CHILDREN_SYSTEM];
    stat->cpu = (uint32_t)MAX(0, MIN(fields[PROCESSOR], UINT16_MAX));
    return true;
}

bool read_time_line(struct decoding *decoding, const char *line, instant *time)
{
    uint64_t nanoseconds;
    if (!starts_with(line, "time ") || !parse_unsigned(line + strlen("time "), &nanoseconds))
        return false;
    monotonic_instant(decoding, nanoseconds, time);
    return true;
}
