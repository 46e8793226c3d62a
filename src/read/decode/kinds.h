/* Every kind of data that is decoded. To add one, write its file and name it here. */
#pragma once

#include "read/decode/decoder.h"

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
    X(L2_CACHE) \
    X(SOC_PMU) \
    X(WIDE_TASK_LOG) \
    X(WIDE_COUNTERS) \
    X(CCU_MISSIONS) \
    X(CCU_CHANNELS) \
    X(CCU_INSTRUCTIONS) \
    X(DPU_TASKS) \
    X(DPU_TRANSFERS) \
    X(PIPE_TRACES) \
    X(HWTS_TASK_LOG) \
    X(HWTS_COUNTERS) \
    X(CORE_SAMPLES) \
    X(CAPTURED_STREAMS) \
    X(CAPTURED_STREAMS_V2) \
    X(CAPTURED_OPERATORS) \
    X(CAPTURED_OPERATORS_PADDED) \
    X(MODEL_NAMES) \
    X(LOGICAL_STREAMS) \
    X(FUSIONS) \
    X(STATIC_MEMORY) \
    X(OPERATOR_MEMORY) \
    X(MARKS) \
    X(HBM) \
    X(HBM_2) \
    X(DDR) \
    X(LLC) \
    X(LLC_2) \
    X(NPU_MEMORY) \
    X(MODULE_MEMORY) \
    X(QOS) \
    X(SOC_PROFILE) \
    X(NIC) \
    X(ROCE) \
    X(NETDEV) \
    X(PCIE) \
    X(HCCS) \
    X(UB) \
    X(DVPP) \
    X(PERF_SAMPLES) \
    X(SCHEDULER_CPU) \
    X(SCHEDULER_CPU_32) \
    X(PROCESS_CPU) \
    X(PROCESS_MEMORY) \
    X(PROCESS_DISK) \
    X(HOST_NETWORK) \
    X(OS_CALLS) \
    X(SYSTEM_CPU) \
    X(SYSTEM_MEMORY) \
    X(EACH_PROCESS_CPU) \
    X(EACH_PROCESS_MEMORY)
// clang-format on

#define DECLARE_KIND(name) extern const struct kind name;
EACH_KIND(DECLARE_KIND)
