/* The times of each step, which step_trace_time.csv and analysis.db both hold. */
#pragma once

#include "export/exporter.h"

/* The device, the step's number as text, and nine durations. */
struct table *step_time_table(const struct exporter *exporter);
