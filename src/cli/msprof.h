/* The drop-in for msprof. */
#pragma once

#include <stdbool.h>

/* Whether the word is a flag that only msprof has, for parsing or for collecting. */
bool is_msprof_flag(const char *word);
