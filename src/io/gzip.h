/* One gzip stream made of pieces that are compressed apart, and so in parallel. It is not several
 * members, since some readers stop after the first without a word. */
#pragma once

#include "io/deflate.h"
#include "io/fingerprint.h"

/* Between these two go the pieces, each from put_deflated. */
void put_gzip_header(struct buffer *out);
/* `plain` is that of all the pieces before compression. */
void put_gzip_trailer(struct buffer *out, struct fingerprint plain);
