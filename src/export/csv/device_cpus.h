/* The top functions and the event totals of each of a device's three kinds of CPU. */
#pragma once

#include "model/profile.h"

void list_cpu_csvs(name_list *names);
/* NULL if it was not recorded, or is not one of those names. */
struct table *cpu_csv(const struct profile *profile, const char *name);
