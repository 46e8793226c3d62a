/* One gzip stream made of pieces that are compressed apart, and so in parallel. It is not several
 * members, since some readers stop after the first without a word. */
#pragma once

#include "base/buffer.h"
#include "io/fingerprint.h"

void put_gzip_header(struct buffer *out);
/* Appends blocks that end at a whole byte and leave the stream open, so that they concatenate. The
 * same text gives the same bytes on one kind of CPU. */
void put_deflated(struct buffer *out, const char *text, size_t size);
/* `plain` is that of all the pieces before compression. */
void put_gzip_trailer(struct buffer *out, struct fingerprint plain);
