#include "model/counters.h"

static bool stays_narrow(const struct counter_reading *reading, const struct counter_values *more)
{
    uint64_t bits = reading->cycles + more->cycles, beyond = (uint64_t)more->busy;
    for (size_t i = 0; i < NARROW_EVENTS; i++)
        bits |= reading->events[i] + more->events[i];
    for (size_t i = NARROW_EVENTS; i < MOST_EVENTS; i++)
        beyond |= more->events[i];
    return !reading->is_wide && bits <= UINT32_MAX && !beyond;
}

void add_counter_values(counter_list *counters, uint32_t index, const struct counter_values *more)
{
    struct counter_reading *reading = &counters->readings.at[index];
    if (stays_narrow(reading, more)) {
        reading->cycles += (uint32_t)more->cycles;
        for (size_t i = 0; i < NARROW_EVENTS; i++)
            reading->events[i] += (uint32_t)more->events[i];
        return;
    }
    if (!reading->is_wide) {
        struct counter_values so_far = counter_values_of(counters, index);
        reading->cycles = counters->wide.count;
        reading->is_wide = true;
        array_push(&counters->wide, so_far);
    }
    struct counter_values *sum = &counters->wide.at[reading->cycles];
    sum->cycles += more->cycles;
    sum->busy += more->busy;
    for (size_t i = 0; i < MOST_EVENTS; i++)
        sum->events[i] += more->events[i];
}
