/* The performance counters of tasks. They take more memory than anything else about a kernel, so
 * the usual ones are kept in 32 bits. */
#pragma once

#include "model/setup.h"

struct counter_values {
    uint64_t cycles, events[MOST_EVENTS];
    picoseconds busy; /* 0 unless the chip measures it */
};

enum { NARROW_EVENTS = 8 };

/* Of one task on one kind of core. */
struct counter_reading {
    uint32_t cycles, events[NARROW_EVENTS]; /* private: see counter_values_of */
    uint32_t partner; /* the other kind of core's share of a mixed kernel, or NO_INDEX */
    float mhz;        /* the cores' frequency at the time */
    uint16_t blocks;  /* how many per-block records are summed here; 0 for a whole task's record */
    uint8_t core;
    bool is_wide; /* `cycles` is a place among the list's wide values */
};

typedef struct {
    ARRAY(struct counter_reading) readings;
    ARRAY(struct counter_values) wide;
} counter_list;

static inline struct counter_values counter_values_of(const counter_list *counters, uint32_t index)
{
    const struct counter_reading *reading = &counters->readings.at[index];
    const uint32_t *events = reading->events;
    prefetch_after(reading);
    _Static_assert(NARROW_EVENTS == 8, "a loop would go through memory, and stall what reads it");
    return reading->is_wide ? counters->wide.at[reading->cycles]
                            : (struct counter_values){reading->cycles,
                                                      {events[0], events[1], events[2], events[3],
                                                       events[4], events[5], events[6], events[7]},
                                                      0};
}

/* Adds to the reading's cycles, events and busy time, which start from 0. */
void add_counter_values(counter_list *counters, uint32_t index, const struct counter_values *more);
