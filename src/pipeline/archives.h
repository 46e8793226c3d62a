/* Makes the archives among a command's paths, and below them, read as folders. */
#pragma once

#include "base/diagnostics.h"
#include "base/names.h"

/* A path may also lead into an archive. Until the next call, searches pass over what was refused,
 * and over what these paths hold unpacked as well. */
void open_archives(const name_list *paths, diagnostic_list *diagnostics);

/* Warns if the folder did not come whole out of an archive. */
void check_unpacked(const char *folder, diagnostic_list *diagnostics);

/* For the C API: a folder as it is, or the one capture in an archive. NULL after an error. */
const char *sole_capture(const char *path, diagnostic_list *diagnostics);

/* The files at or below a path that are part of no capture or run. */
name_list loose_files(const char *path);
