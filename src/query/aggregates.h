/* median(x), percentile(x, 0..100) and stddev(x), also as window functions. */
#pragma once

#include <sqlite3.h>

/* Gives SQLite's result code. */
int add_aggregates(sqlite3 *connection);
