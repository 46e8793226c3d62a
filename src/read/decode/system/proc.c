#include "read/decode/system/proc.h"

#include <math.h>

#include "base/sort.h"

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

DEFINE_ORDER(less, double, *a < *b)

void add_peak_and_advice(struct table *row, double_list *samples, double scale)
{
    const double PERCENTILE = 0.98, SAFE_LOAD = 0.8;
    array_sort(samples, less);
    size_t idle = sort_rank((const char *)samples->at, samples->count - 1, sizeof(double),
                            &(double){0}, less);
    size_t place = idle + (size_t)ceil((double)(samples->count - 1 - idle) * PERCENTILE);
    add_real(row, *array_last(samples) * scale, 6);
    add_real(row, samples->at[place] * scale / SAFE_LOAD, 6);
}
