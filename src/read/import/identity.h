/* Whose run it is: the rank, host, chip and level, from the metadata beside exported files. */
#pragma once

#include "read/import/runs.h"

/* Before the files are read, which may know better. */
void read_identity(struct builder *builder, const struct exported_run *run);
/* After: fills in what is still unknown, from names and from what the profile holds. */
void complete_identity(struct builder *builder, const struct exported_run *run);
