/* What sampling the device's own CPUs found, summed over the capture. */
#pragma once

#include "base/texts.h"

enum device_cpu { CPU_AI, CPU_CONTROL, CPU_SCHEDULER, DEVICE_CPUS };

enum { EVENT_CPU_CYCLES = 0x11 };

struct cpu_function {
    text_id name, module; /* the scheduler's firmware has no symbols: its names are addresses */
    uint64_t cycles;
};

struct cpu_event {
    uint64_t code, count; /* the code is Arm's */
};

/* Both are in the order in which they were met. */
struct cpu_profile {
    ARRAY(struct cpu_function) functions;
    ARRAY(struct cpu_event) events;
};
