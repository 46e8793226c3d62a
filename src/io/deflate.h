/* A compressor for rows and events, whose lines mostly repeat the one before. It writes RFC 1951.
 * libdeflate cannot leave a stream open for the next piece, and its fastest level takes 1.6 times
 * as long, since it also remembers every place inside a match. */
#pragma once

#include "base/buffer.h"

/* Appends blocks that end at a whole byte and leave the stream open, so that they concatenate. */
void put_deflated(struct buffer *out, const char *text, size_t size);
