/* Unpacks a tar or a zip, so that its path reads as a folder: see mounts.h. */
#pragma once

#include "base/diagnostics.h"

/* Shared by the archives of one input, so that many small bombs get no further than one. */
struct unpack_budget {
    uint64_t bytes, entries;
};

struct unpack_budget full_unpack_budget(void);

/* By its content. */
bool is_archive(const char *path);
/* The length of ".tar.gz" or its like at the end of a name, or 0. */
size_t archive_suffix_length(const char *name);
/* Whether one of the first entries has a name that `is_wanted`. Writes nothing. */
bool archive_starts_with_any(const char *path, bool (*is_wanted)(const char *name));

/* Only folders and regular files come out. Damage is a warning. False after an error: the archive
 * was refused, and is an empty folder if it is one at all. */
bool unpack_archive(const char *path, struct unpack_budget *budget, diagnostic_list *diagnostics);
