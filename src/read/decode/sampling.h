/* For decoders whose records become curves and table rows directly. */
#pragma once

#include <math.h>

#include "base/number.h"
#include "read/decode/kinds.h"

#define BYTES_PER_KB 1024.0
#define BYTES_PER_MB 1048576.0

/* The folder's curve of that name. */
struct curve *curve_named(struct decoding *decoding, const struct counter_layer *layer,
                          const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Begins a row with its Device_id, which `columns` must start with. */
struct table *csv_row(struct decoding *decoding, const char *name, const char *columns);
struct table *db_row(struct decoding *decoding, const char *name, const char *columns);
void add_device(struct table *table, const struct decoding *decoding);
/* "NPU:0" */
const char *npu_name(struct decoding *decoding, uint32_t device);
/* Without its fraction. */
void add_whole(struct table *table, double value);

/* Like to_instant: for microseconds since the device's anchor, for either side's
 * CLOCK_MONOTONIC_RAW, and for Unix time. */
bool relative_instant(struct decoding *decoding, uint64_t microseconds, instant *time);
bool monotonic_instant(struct decoding *decoding, uint64_t nanoseconds, instant *time);
bool wall_instant(struct decoding *decoding, uint64_t nanoseconds, instant *time);

/* In the order in which they were met. A unit moves when another is added. */
struct unit *unit_of(struct decoding *decoding, uint64_t id);
struct unit sum_of_units(const struct decoding *decoding);
/* Gives the seconds since the sample before; 0 for the first. Records with one time are one sample.
 */
double advance(struct unit *unit, instant time);

static inline double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

/* The first sample's interval is not known, and so neither is its rate. */
static inline double rate_over(double amount, double seconds)
{
    return seconds > 0 ? amount / seconds : NAN;
}

/* 0 if the folder's info.json lacks it. */
double info_number(const struct decoding *decoding, const char *key);
/* Whether info.json says that the folder has the newer layouts. */
bool has_version_2(const struct setup *setup, const struct folder *folder);
bool has_version_1(const struct setup *setup, const struct folder *folder);

/* Reads blank-separated numbers, which may end with %. Returns how many it found. */
size_t scan_numbers(const char **text, double *numbers, size_t most);
/* A line of "seconds:nanoseconds" on the device's clock and then `count` numbers. False for a
 * header, and for a damaged line, which is skipped. */
bool read_stamped_line(struct decoding *decoding, const char *line, instant *time, double *numbers,
                       size_t count);
