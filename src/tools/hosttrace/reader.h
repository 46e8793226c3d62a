/* From a file to a machine that has replayed it, with a count of what could not be used. */
#pragma once

#include "base/diagnostics.h"
#include "tools/hosttrace/machine.h"

struct line_count {
    uint64_t count, first; /* the number of the first such line */
};

struct trace_counts {
    uint64_t bytes, lines, events;
    struct line_count foreign;      /* lines that are not events */
    struct line_count damaged;      /* lines that seem to be events that we need */
    struct line_count out_of_order; /* by more than the CPUs' clocks explain */
    uint64_t too_long;
    uint64_t losses, lost_events; /* a loss need not say how many it took */
    uint64_t overwritten_events;
    struct interner other_names; /* of the events that are only counted */
    ARRAY(uint64_t) other_counts;
};

static inline uint64_t lines_not_understood(const struct trace_counts *reading)
{
    return reading->foreign.count + reading->damaged.count + reading->too_long;
}

/* What messages call the input. */
const char *trace_name(const char *path);
/* Start `reading` from all zeros. False if there is nothing to analyse; an error then says why. */
bool read_trace(const char *path, struct machine *machine, struct trace_counts *reading,
                diagnostic_list *diagnostics);
