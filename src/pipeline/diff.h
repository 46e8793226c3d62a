/* `diff`: what changed between two paths. */
#pragma once

#include "analyze/diff.h"
#include "pipeline/inputs.h"

/* NULL after telling why there is nothing to compare. */
const struct diff *compare_inputs(struct inputs *inputs, struct gates gates);

/* The page lists `inputs->problems`, which is set before compare_inputs. False after telling why.
 */
bool write_diff_page(struct inputs *inputs, const struct diff *diff, struct gates gates,
                     const char *path);
