/* Commands that a page gives its reader, for what it leaves out. */
#pragma once

#include "pipeline/inputs.h"

/* The options with which a command reads what this one did, with a space before each. */
const char *options_of(const struct inputs *inputs, bool with_window);
/* "msprof-parse", the command, all the paths, those options and `rest`. */
const char *command_on_all(const struct inputs *inputs, const char *command, const char *rest);
