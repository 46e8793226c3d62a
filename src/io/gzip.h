/* One gzip stream made of pieces that are compressed apart, and so in parallel. */
#pragma once

#include "base/buffer.h"

struct gzip_piece {
    struct buffer packed;
    uint32_t checksum;
    uint64_t plain_size;
};

struct gzip_totals {
    uint32_t checksum;
    uint64_t plain_size;
};

/* Replaces the piece's contents. */
void gzip_compress(struct gzip_piece *piece, const struct buffer *plain);
/* Call for each piece, in the order in which they are written. */
void gzip_count(struct gzip_totals *totals, const struct gzip_piece *piece);
void put_gzip_header(struct buffer *out);
void put_gzip_trailer(struct buffer *out, const struct gzip_totals *totals);
