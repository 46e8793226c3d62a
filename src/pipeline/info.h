/* `info`: what each capture holds, and what is damaged. */
#pragma once

#include "model/answer.h"
#include "pipeline/inputs.h"

/* `width` is that of the terminal, or 0. */
void put_info(struct buffer *out, struct inputs *inputs, enum format format, size_t width);
