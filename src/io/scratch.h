/* A private folder in $TMPDIR, for files that last no longer than a command. */
#pragma once

/* $TMPDIR, or /tmp. */
const char *scratch_parent(void);
/* An empty folder to unpack into, which goes with the mounts. NULL and errno if there can be none.
 * The first one also removes the folders of runs that were killed. */
const char *make_mount_folder(void);
/* Needs no scope. */
void remove_tree(const char *path);
