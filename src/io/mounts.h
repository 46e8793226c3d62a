/* An archive that has been unpacked stands for a folder: "job.zip/rank_0/host" is a path like any
 * other, in messages too. Only the system must be given another, and located() tells which.
 *
 * Mounts belong to the scope that made the first, and are seen by the scopes created in it. They
 * may change only while no other thread is at work. */
#pragma once

#include <sys/stat.h>

#include "base/names.h"

struct mount {
    const char *folder; /* with what was unpacked */
    name_list damaged;  /* entries that are cut or lost; "" if that could be any */
};

/* What keeps the unpacked files: zeroed at first, and given to `remove` when the mounts end. */
void *mount_place(size_t size, void (*remove)(void *place));
void mount_archive(const char *path, struct mount mount);
/* Removes all that was unpacked, as the end of the scope would. */
void unmount_archives(void);

/* The path to give to the system, for reading. */
const char *located(const char *path);
/* As stat and realpath, through archives. The latter gives back a path that leads nowhere. */
int path_status(const char *path, struct stat *status);
const char *resolved_path(const char *path);

bool is_in_archive(const char *path);
/* Whether something at or below the folder did not come whole out of its archive. */
bool lost_in_archive(const char *folder);
/* Where the outputs of a path go: itself, or its like in a folder beside its archive. */
const char *writable_place(const char *path);

/* Searches pass over a folder that only repeats another, and over the outputs of an archive. */
void pass_over(const char *folder);
void pass_over_nothing(void);
bool is_passed_over(const char *folder, unsigned depth);
