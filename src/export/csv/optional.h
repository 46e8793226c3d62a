/* The CSVs that only a switch brings: of sampled kinds, the graph engine and the AI CPU. */
#pragma once

#include "model/profile.h"

void list_optional_csvs(name_list *names);

/* By one of those names. NULL if it was not recorded; a window may leave it without rows. */
struct table *optional_csv(const struct profile *profile, const char *name);
