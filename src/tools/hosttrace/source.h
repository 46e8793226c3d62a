/* The bytes of a trace, from a file or a pipe, unpacked if they are compressed. */
#pragma once

#include <zlib.h>

#include "io/files.h"

enum { SOURCE_CHUNK = 128 << 10 };

struct source {
    int descriptor;
    const char *problem; /* why it ended early, or NULL */
    bool compressed, between_members, ended;
    z_stream zlib; /* its input fields hold the unread bytes, compressed or not */
    unsigned char *chunk;
};

/* "-" is stdin. Start from all zeros, and call close_source whatever happens. */
void open_source(struct source *source, const char *path);
/* Fills `to`, unless the input ends first. */
size_t read_source(struct source *source, char *to, size_t size);
/* A cleanup. */
void close_source(void *source);
