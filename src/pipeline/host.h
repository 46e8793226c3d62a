/* `host`: what holds threads back, from the trace that is the only path. */
#pragma once

#include "pipeline/inputs.h"
#include "tools/hosttrace/hosttrace.h"

/* NULL after telling why there is none. `capture` is the path whose gaps to explain, or NULL. */
struct answer *answer_host(struct inputs *inputs, const char *capture,
                           struct trace_alignment alignment, struct host_options options,
                           bool fails_on_problem);
