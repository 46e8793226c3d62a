/* The table that msprof prints for --query and --parse: a row for each model of each device. */
#pragma once

#include "model/profile.h"

void put_models(struct buffer *out, const struct profile *profile, const char *path);
