/* A device's work by the framework's operator, the module and the line that asked for it. Each list
 * is in the order of first appearance. */
#pragma once

#include "analyze/attribution/device_work.h"
#include "analyze/callers.h"

/* For each of the framework's operators, what it launched by itself. */
struct work_sum *own_work_of_operators(const struct profile *profile,
                                       const struct device_work *work);

/* Every name in the window, even if it launched nothing. */
named_work_list work_by_operator(const struct profile *profile, const struct work_sum *own);
/* By instance, as Linear_3, or by class. */
named_work_list work_by_module(const struct profile *profile, const struct callers *callers,
                               const struct work_sum *own, bool by_class);
/* Without counts and host times, which a stack does not tell. */
named_work_list work_by_line(const struct profile *profile, const struct callers *callers,
                             const struct work_sum *own);
