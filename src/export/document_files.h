/* The files of one document: its pieces in order, cut into slices. */
#pragma once

#include "export/document.h"

/* Some items of a document, ready for its file. */
struct piece {
    struct buffer bytes;
    struct fingerprint stored, plain; /* they differ by compression */
    uint32_t rows;
};

/* Once `bytes` holds the text: checksums it, and compresses it by way of `spare`. */
void seal_piece(struct piece *piece, struct buffer *spare, bool gzip);

/* For one thread at a time. Set the first three, with -1 for the descriptor. */
struct document_files {
    struct staging *staging;
    const struct document *document;
    int descriptor;
    bool failed; /* the staging has the cause */
    unsigned slice;
    struct staged_file *staged; /* the open one */
    struct fingerprint plain;
    bool has_items;
};

void write_piece(struct document_files *files, const struct piece *piece);
void end_document(struct document_files *files);
