/* The machine's totals as tables, in full and as rankings, and the device gaps that it explains. */
#pragma once

#include "base/diagnostics.h"
#include "tools/hosttrace/problems.h"

/* `grouping` is by thread, by name, or by thread and CPU. */
void add_usage_table(struct answer *answer, const char *name, struct machine *machine,
                     unsigned grouping, const total_list *totals, const struct limits *limits);
void add_cpu_table(struct answer *answer, struct machine *machine);
void add_interrupt_tables(struct answer *answer, struct machine *machine);

#define CPU_TIME_COLUMNS "cpu,span_us,running_us,hard_irq_us,soft_irq_us,idle_us,busy_percent"
/* Appends those cells. */
void add_cpu_time(struct table *table, const struct machine *machine, const struct total *total);

/* Short tables for the screen and for charts. They repeat what the full tables hold. */
void add_rankings(struct answer *answer, struct machine *machine, const total_list *threads,
                  const total_list *names);
/* For a machine that has replayed the trace while it watched stalls. */
void explain_stalls(struct answer *answer, struct machine *machine, uint32_t most, const char *file,
                    diagnostic_list *diagnostics);
