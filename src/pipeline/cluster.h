/* `cluster`: the slow ranks of a job. */
#pragma once

#include "model/answer.h"
#include "pipeline/inputs.h"

#define DEFAULT_THRESHOLD 5.0

/* NULL after telling why there is none. `threshold` is in percent. */
struct answer *answer_cluster(struct inputs *inputs, double threshold, bool fails_on_slow);
