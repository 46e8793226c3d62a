/* How the vendor's CSVs and databases spell tensors and metrics. */
#pragma once

#include "model/profile.h"

/* One part of each list of tensors, by tensors_id. */
const char **spell_tensors(const struct profile *profile, enum tensor_part part);

const char *metric_database_name(const struct metric_plan *plan,
                                 const struct metric_column *column);
/* NULL if only the database has it. A time is microseconds under its heading. */
const char *metric_heading(const struct metric_plan *plan, const struct metric_column *column);
