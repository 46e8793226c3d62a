/* One gzip stream made of pieces that are compressed apart, and so in parallel. */
#pragma once

#include "base/buffer.h"
#include "io/fingerprint.h"

struct gzip_piece {
    struct buffer packed;
    struct fingerprint plain;
};

/* Replaces the piece's contents. */
void gzip_compress(struct gzip_piece *piece, const struct buffer *plain);
/* Call for each piece, in the order in which they are written. */
void gzip_count(struct fingerprint *totals, const struct gzip_piece *piece);
void put_gzip_header(struct buffer *out);
void put_gzip_trailer(struct buffer *out, const struct fingerprint *totals);
