/* `report`: one page about a capture or a job. */
#pragma once

#include "model/answer.h"
#include "pipeline/inputs.h"

/* Gives what heads the page, or NULL after telling why none was written. */
struct answer *write_report(struct inputs *inputs, const char *path, double threshold);
