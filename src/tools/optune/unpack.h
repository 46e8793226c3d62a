/* Writes the blocks and timelines of operators as files of their own. */
#pragma once

#include "tools/optune/tuning.h"

/* The files of one operator appear together or not at all. False after adding an error. */
bool unpack_tuning(const struct tuning *tuning, const char *folder, diagnostic_list *diagnostics);
/* False, after adding an error, if writing there would replace one of the inputs. */
bool spares_inputs(const struct tuning *tuning, const char *path, diagnostic_list *diagnostics);
