/* From an ftrace text to an answer. Runs inside a scope, and prints nothing. */
#pragma once

#include "io/json_writer.h"
#include "tools/hosttrace/problems.h"
#include "tools/hosttrace/stalls.h"

struct host_options {
    struct limits limits;
    struct stalls *stalls; /* the gaps of the captures to explain, or NULL */
    uint32_t most_gaps;
};

struct host_analysis {
    struct answer answer;
    uint32_t full_tables; /* the first so many; then come rankings, and these two: */
    const struct table *events, *trace;
    uint32_t problems;
};

struct host_options default_host_options(void);
/* "-" is stdin. False if there is no answer; an error among the diagnostics then says why. */
bool analyze_host_trace(const char *path, const struct host_options *options,
                        struct host_analysis *analysis, diagnostic_list *diagnostics);
/* As members of the open object. */
void json_host_analysis(struct json *json, const void *host_analysis);
