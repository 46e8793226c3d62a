/* Small helpers over the file system. Those that return int give 0 or an errno value.
 * Those that read also take a path into an archive: see mounts.h. */
#pragma once

#include <sys/types.h>

#include "base/buffer.h"
#include "base/names.h"

char *path_join(const char *folder, const char *name);
bool is_folder(const char *path);
/* 0 if it cannot be found. */
uint64_t file_bytes(const char *path);
/* Names in byte order, without those that start with a dot unless `hidden` is set. */
int list_folder(const char *path, bool hidden, name_list *names);
int make_folders(const char *path);
/* Opens a regular file only, so that a FIFO cannot hang us. Gives -1 and sets errno otherwise. */
int open_regular(const char *path, uint64_t *size);
/* Reads at most `size` bytes. Gives their number, or -1 and errno. */
ssize_t read_start(const char *path, void *to, size_t size);
/* A cleanup for the address of a descriptor, which may be -1. */
void close_descriptor(void *descriptor);
/* As pread, but retried when interrupted. */
ssize_t read_at(int descriptor, void *to, size_t size, uint64_t offset);
int write_all(int descriptor, const void *bytes, size_t size);
int write_at(int descriptor, const void *bytes, size_t size, uint64_t offset);
/* Replaces the buffer's contents. EFBIG if the file holds more than `limit` bytes. */
int read_small_file(const char *path, size_t limit, struct buffer *contents);
/* False unless both are regular files that can be read. */
bool same_contents(const char *path, const char *other);
/* Why a file could not be opened or read, in a few words. */
const char *file_problem(int error);
