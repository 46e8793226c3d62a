/* For decoders whose records are samples. */
#pragma once

#include <math.h>

#include "base/number.h"
#include "read/decode/kinds.h"

/* `values` has one for each of the kind's quantities. */
void keep_sample(struct decoding *decoding, const struct sampled_kind *kind, instant time,
                 struct data_channel channel, const double *values);

/* Like to_instant: for microseconds since the device's anchor, for either side's
 * CLOCK_MONOTONIC_RAW, and for Unix time. */
bool relative_instant(struct decoding *decoding, uint64_t microseconds, instant *time);
bool monotonic_instant(struct decoding *decoding, uint64_t nanoseconds, instant *time);
bool wall_instant(struct decoding *decoding, uint64_t nanoseconds, instant *time);

enum { METER_VALUES = 11 };

/* What is kept about one stack, port or process between its samples. */
struct meter {
    uint64_t id, samples;
    instant last_time;
    double seconds; /* of the last interval */
    double values[METER_VALUES], earlier[METER_VALUES];
    const char *name;
};

/* In the order in which they were met. A meter moves when another is added. */
struct meter *meter_of(struct decoding *decoding, uint64_t id);
/* Gives the seconds since the sample before; 0 for the first. Records with one time are one sample.
 */
double advance(struct meter *meter, instant time);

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
