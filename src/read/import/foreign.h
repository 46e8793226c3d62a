/* Files that people take for an Ascend profile, and that are not. */
#pragma once

#include "base/intern.h"

/* What a file that starts so seems to be, or NULL. */
const char *foreign_kind(struct bytes head);
