/* `diff`: what changed between two paths. */
#pragma once

#include "analyze/diff.h"
#include "pipeline/inputs.h"

/* NULL after telling why there is nothing to compare. */
const struct diff *compare_inputs(struct inputs *inputs, struct gates gates);
