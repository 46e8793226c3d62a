/* The CSVs that only a switch brings: of sampled kinds, and of reports that are no samples. */
#pragma once

#include "model/profile.h"

/* Three cells: the device, the stream and the task. */
void add_task_ids(struct table *table, const struct device *device, struct task_id id);

void list_optional_csvs(name_list *names);

/* By one of those names. NULL if it was not recorded; a window may leave it without rows. */
struct table *optional_csv(const struct profile *profile, const char *name);
