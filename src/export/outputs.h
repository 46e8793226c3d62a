/* Every kind of text output. To add one, write its file and name it here. */
#pragma once

#include "export/exporter.h"

// clang-format off
#define EACH_TEXT_OUTPUT(X) \
    X(TIMELINE) \
    X(OP_SUMMARY) \
    X(OP_STATISTIC) \
    X(API_STATISTIC) \
    X(TASK_TIME) \
    X(COMMUNICATION_STATISTIC) \
    X(STEP_TRACE) \
    X(L2_CACHE_RATES) \
    X(MSPROF_TX) \
    X(OS_RUNTIME_STATISTIC)

/* Those of ASCEND_PROFILER_OUTPUT. */
#define EACH_RUN_OUTPUT(X) \
    X(TRACE_VIEW) \
    X(KERNEL_DETAILS) \
    X(OPERATOR_DETAILS) \
    X(FOLDED_STACKS) \
    X(STEP_TRACE_TIME) \
    X(MEMORY_RECORD) \
    X(OPERATOR_MEMORY_BLOCKS) \
    X(MODULE_MEMORY_IN_MB) \
    X(STEP_COMMUNICATION) \
    X(STEP_LINKS) \
    X(OP_STATISTIC) \
    X(API_STATISTIC) \
    X(TASK_TIME) \
    X(L2_CACHE_RATES)
// clang-format on

#define DECLARE_OUTPUT(name) extern const struct text_output name;
EACH_TEXT_OUTPUT(DECLARE_OUTPUT)
EACH_RUN_OUTPUT(DECLARE_OUTPUT)
DECLARE_OUTPUT(PERFETTO)

/* The device, the step's number as text, and nine durations. */
struct table *step_time_table(const struct exporter *exporter, bool of_database);
