/* Shared by the decoders of the tasks' performance counters. */
#pragma once

#include "read/decode/decoder.h"

static inline void add_reading(struct device_records *device, instant time, struct task_id id,
                               struct counter_reading reading, const struct counter_values *values)
{
    uint32_t index = device->counters.readings.count;
    reading.partner = NO_INDEX;
    array_push(&device->counters.readings, reading);
    array_push(&device->counter_origins, (struct counter_origin){time, id, index});
    add_counter_values(&device->counters, index, values);
}
