/* The rows of op_summary: kernels and collectives of every device, in start order. */
#pragma once

#include "model/profile.h"

struct operator_run {
    uint32_t index; /* among the device's tasks, or its collectives */
    uint16_t device;
    bool is_collective;
};

typedef ARRAY(struct operator_run) operator_list;

operator_list list_operators(const struct profile *profile);
/* Nanoseconds since the device's row before this one ended; never below 0. */
int64_t operator_wait(const struct profile *profile, const operator_list *runs,
                      const struct operator_run *run);
