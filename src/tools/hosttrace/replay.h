/* Plays events on the machine, and charges each stretch of time to whoever had it. Time that the
 * events do not prove is charged to nobody. */
#pragma once

#include "tools/hosttrace/machine.h"

/* The event happens at the machine's present, which the caller has moved up to it. */
void replay_event(struct machine *machine, const struct trace_event *event);
/* Events of this CPU are missing between its last one and its next. */
void replay_loss(struct machine *machine, uint32_t cpu);
/* Charges the stretches that are still open. */
void replay_end(struct machine *machine);
