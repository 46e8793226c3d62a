#include "read/decode/sampling.h"

void keep_sample(struct decoding *decoding, const struct sampled_kind *kind, instant time,
                 struct data_channel channel, const double *values)
{
    struct series *own = NULL;
    array_each (series, &decoding->series)
        own = series->kind == kind ? series : own;
    if (!own)
        own = array_add(&decoding->series, (struct series){kind, .setup = decoding->setup});
    own->device = decoding->device ? &decoding->setup->devices.at[decoding->folder->device] : NULL;
    add_point(own, time, channel, values);
}

bool relative_instant(struct decoding *decoding, uint64_t microseconds, instant *time)
{
    const struct clock clock = {0, decoding->folder->host_counter.anchor, NS_PER_US};
    return to_instant(decoding, &clock, microseconds, time);
}

bool monotonic_instant(struct decoding *decoding, uint64_t nanoseconds, instant *time)
{
    return to_instant(decoding, &decoding->folder->monotonic, nanoseconds, time);
}

bool wall_instant(struct decoding *decoding, uint64_t nanoseconds, instant *time)
{
    instant start = decoding->folder->span.start;
    return to_instant(decoding, &(struct clock){(uint64_t)start, start, 1}, nanoseconds, time);
}

struct meter *meter_of(struct decoding *decoding, uint64_t id)
{
    return map_element(&decoding->meter_of_id, id, &decoding->meters, (struct meter){.id = id});
}

double advance(struct meter *meter, instant time)
{
    if (!meter->samples)
        meter->last_time = time;
    if (!meter->samples || time != meter->last_time) {
        meter->seconds = MAX(0, (double)(time - meter->last_time) / NS_PER_SECOND);
        meter->last_time = time;
        meter->samples++;
    }
    return meter->seconds;
}

double info_number(const struct decoding *decoding, const char *key)
{
    double value = 0;
    setting_real(&decoding->folder->info, key, &value);
    return value;
}

bool has_version_2(const struct setup *setup, const struct folder *folder)
{
    (void)setup;
    return setting_is(&folder->info, "version", "2.0");
}

bool has_version_1(const struct setup *setup, const struct folder *folder)
{
    return !has_version_2(setup, folder);
}

size_t scan_numbers(const char **text, double *numbers, size_t most)
{
    size_t count = 0;
    for (; count < most && scan_real(text, &numbers[count]); count++)
        *text += **text == '%';
    return count;
}

bool read_stamped_line(struct decoding *decoding, const char *line, instant *time, double *numbers,
                       size_t count)
{
    uint64_t seconds, nanoseconds;
    const char *at = line;
    if (scan_unsigned(&at, &seconds) && *at++ == ':' && scan_unsigned(&at, &nanoseconds) &&
        scan_numbers(&at, numbers, count) == count)
        return monotonic_instant(
            decoding, MIN(seconds, UINT32_MAX) * NS_PER_SECOND + MIN(nanoseconds, NS_PER_SECOND),
            time);
    if (*line && !(strchr(line, ' ') && !strpbrk(line, "0123456789")))
        skip_damaged(decoding, "a line is not a sample");
    return false;
}
