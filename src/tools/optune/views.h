/* The readers of the four views. Each fills its tables and adds its sentences to the verdict. */
#pragma once

#include "tools/optune/operator.h"

struct kernel_timeline;

/* Sets the name, soc and duration, among others. Only `whole` goes on to the other blocks. */
void read_details(struct tuned_operator *op, bool whole);
/* From the first form of it that is intact. NULL if there is none. Sets a duration that is not
 * known yet. */
const struct kernel_timeline *read_timeline(struct tuned_operator *op);
/* Without blocks of its own, it uses the call stacks of the timeline, which may be NULL. */
void read_source_view(struct tuned_operator *op, const struct kernel_timeline *timeline,
                      bool with_listing);
/* After read_source_view, whose instructions tell where a miss comes from. */
void read_cache(struct tuned_operator *op);
