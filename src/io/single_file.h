/* One output file that appears whole or not at all, and never in place of a file of another type.
 * Both return false after adding an error. */
#pragma once

#include "base/buffer.h"
#include "base/diagnostics.h"

/* `fill` writes the empty file at `temporary`, and returns NULL or what went wrong. */
bool write_file_with(const char *path,
                     const char *(*fill)(const char *temporary, int descriptor,
                                         const void *context),
                     const void *context, diagnostic_list *diagnostics);
bool write_file(const char *path, const struct buffer *contents, diagnostic_list *diagnostics);
