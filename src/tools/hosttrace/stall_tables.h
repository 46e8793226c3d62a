/* The longest device gaps inside the trace, as tables and as sentences. */
#pragma once

#include "base/diagnostics.h"
#include "model/answer.h"
#include "tools/hosttrace/stalls.h"

/* For a machine that has replayed the trace while it watched stalls. */
void explain_stalls(struct answer *answer, struct machine *machine, uint32_t most, const char *file,
                    diagnostic_list *diagnostics);
