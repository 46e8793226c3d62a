/* What a capture is, what it holds and what is wrong with it: for `info` and the manifest. */
#pragma once

#include "model/profile.h"

/* "complete", "partial" or "failed". */
const char *status_name(const diagnostic_list *diagnostics);

/* One row. NULL stands for a capture that could not be loaded. */
struct table *describe_capture(const struct profile *profile);
struct table *describe_data(const struct profile *profile);
struct table *describe_diagnostics(const diagnostic_list *diagnostics);

/* The instant in UTC, in a format of strftime. */
const char *format_date(instant time, const char *format);
