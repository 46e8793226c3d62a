/* A saved summary as the tables that it was written from. */
#pragma once

#include "model/summary.h"

/* `json` has passed parse_summary. Each summary gets the tables and columns of `model`; what an
 * earlier version did not save is unknown. */
summary_list parse_summary_tables(const char *json, const struct summary *model);
