/* What the paths hold: captures, and exported results where no raw data stands behind them. */
#pragma once

#include "pipeline/inputs.h"
#include "read/capture/find.h"

/* Takes the paths, the sources and the encoding from `inputs`, and changes nothing there. A path
 * without any is an error if they are required, or if it is a file. */
capture_list find_inputs(const struct inputs *inputs, bool are_required, diagnostic_list *problems);
