#include "read/decode/sampling.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static const struct device_setup *device_of(const struct decoding *decoding)
{
    return decoding->device ? &decoding->setup->devices.at[decoding->folder->device] : NULL;
}

struct curve *curve_named(struct decoding *decoding, const struct counter_layer *layer,
                          const char *format, ...)
{
    char name[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    uint32_t index = intern(&decoding->curve_names, name, strlen(name));
    if (index == decoding->samples.curves.count) {
        struct curve *curve =
            *array_add(&decoding->samples.curves, memory_zeroed(1, sizeof *curve));
        *curve = (struct curve){layer, device_of(decoding),
                                .name = interned(&decoding->curve_names, index)};
    }
    return decoding->samples.curves.at[index];
}

void add_device(struct table *table, const struct decoding *decoding)
{
    if (decoding->device)
        add_integer(table, device_of(decoding)->id);
    else
        add_text(table, "host");
}

const char *npu_name(struct decoding *decoding, uint32_t device)
{
    char name[sizeof "NPU:4294967295"];
    snprintf(name, sizeof name, "NPU:%u", device);
    return text_while_adding(decoding->texts, text_add(decoding->texts, name));
}

void add_whole(struct table *table, double value)
{
    if (fabs(value) < 0x1p63)
        add_integer(table, (int64_t)value);
    else
        add_real(table, value, 0);
}

struct table *csv_row(struct decoding *decoding, const char *name, const char *columns)
{
    struct table *table = table_named(&decoding->samples.csvs, name, columns);
    add_device(table, decoding);
    return table;
}

struct table *db_row(struct decoding *decoding, const char *name, const char *columns)
{
    return table_named(&decoding->samples.database_tables, name, columns);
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

struct unit *unit_of(struct decoding *decoding, uint64_t id)
{
    return map_element(&decoding->unit_of_id, id, &decoding->units, (struct unit){.id = id});
}

struct unit sum_of_units(const struct decoding *decoding)
{
    struct unit sum = {0};
    array_each (unit, &decoding->units) {
        sum.samples += unit->samples;
        for (size_t i = 0; i < UNIT_VALUES; i++)
            sum.values[i] += unit->values[i];
    }
    return sum;
}

double advance(struct unit *unit, instant time)
{
    if (!unit->samples)
        unit->first_time = unit->last_time = time;
    if (!unit->samples || time != unit->last_time) {
        unit->seconds = MAX(0, (double)(time - unit->last_time) / NS_PER_SECOND);
        unit->last_time = time;
        unit->samples++;
    }
    return unit->seconds;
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
