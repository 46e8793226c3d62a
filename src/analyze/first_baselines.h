/* The first release saved summaries whose steps ended with the work of their last launch, were the
 * same on every device, and knew of no clock offset. They must still serve as baselines. */
#pragma once

#include "model/job.h"

/* Whether steps of today's rule can be compared with those. They can if each rule put the same
 * share of the work into steps. */
bool steps_match_first_rule(const rank_list *first, const rank_list *today);

/* Of the amount by which today's idle time a step exceeds such a baseline's, the part that the
 * clock offset explains: it moves the first step's start. */
double idle_from_clock_offset(const struct rank *today, double excess_us);
