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
// clang-format on

#define DECLARE_OUTPUT(name) extern const struct text_output name;
EACH_TEXT_OUTPUT(DECLARE_OUTPUT)
