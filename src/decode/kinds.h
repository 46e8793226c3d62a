/* Every kind of data that is decoded. To add one, write its file and name it here. */
#pragma once

#include "decode/decoder.h"

// clang-format off
#define EACH_KIND(X) \
    X(NAME_DICTIONARY) \
    X(TYPE_DICTIONARY) \
    X(STREAM_EXPANSION) \
    X(STARS_TASK_LOG) \
    X(API_CALLS) \
    X(STARS_COUNTERS) \
    X(COMMUNICATION_TASKS) \
    X(TENSORS) \
    X(TASK_TRACK) \
    X(NODES) \
    X(NODE_ATTRIBUTES) \
    X(CONTEXT_IDS) \
    X(COPIES) \
    X(COMMUNICATION_REQUESTS) \
    X(AICPU_GROUPS) \
    X(AICPU_REPORTS) \
    X(SCHEDULER_TRACK) \
    X(FREQUENCIES) \
    X(L2_CACHE)
// clang-format on

#define DECLARE_KIND(name) extern const struct kind name;
EACH_KIND(DECLARE_KIND)
