/* The events that name and order a timeline's processes and threads. */
#pragma once

#include "export/timeline/timeline.h"

/* Each starts with a comma. */
void put_metadata(struct buffer *out, const struct timeline *timeline);
