/* Whether timings, in the order in which they were taken, are of one thing in one state. */
#pragma once

#include <stdint.h>

/* How many at the start are slow before they settle: at most a quarter. */
uint32_t count_settling(const double *timings, uint32_t count);

/* NULL, or a clause on the groups that they fall into or on their drift. They are microseconds. */
const char *describe_populations(const double *timings, uint32_t count);
