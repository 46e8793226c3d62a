/* What a file is, as far as a command that is about to replace it must know. */
#pragma once

#include <stdbool.h>

/* Whether writing the file at `fresh` over `path` would lose nothing of another type. */
bool may_replace(const char *path, const char *fresh);
