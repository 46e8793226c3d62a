/* Recognises the plain tables, whose pages we can write. */
#pragma once

#include "export/database/pages.h"

/* `columns` is as in CREATE TABLE, and `index` a statement or NULL. False for anything but names
 * with simple types, an INTEGER PRIMARY KEY, and an ordinary index. It leaves the roots 0. */
bool read_layout(const char *columns, const char *index, struct table_layout *layout);
