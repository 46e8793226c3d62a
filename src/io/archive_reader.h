/* The entries of a tar or a zip, through libarchive. */
#pragma once

#include <locale.h>
#include <zlib.h>

#include "base/scope.h"

struct archive_reader {
    struct archive *archive;
    struct archive_entry *entry;
    const char *problem; /* why the entries ended before the archive should have, or NULL */
    bool fails_checksum; /* of the whole stream, which does not tell what entry is wrong */
    uint64_t size;       /* of the file */
    int descriptor;
    gzFile gzip;
    char *block;
    locale_t utf8, outer_locale;
    struct cleanup closing;
};

/* archive_reader_close must follow. A file that is no archive has a problem, and no entries. */
void archive_reader_open(struct archive_reader *reader, const char *path);
void archive_reader_close(struct archive_reader *reader);
bool next_entry(struct archive_reader *reader);
/* Why the last call of libarchive failed. */
const char *archive_failure(struct archive_reader *reader);

bool is_zip(const struct archive_reader *reader);
/* Whether entries can be skipped without decompressing them. */
bool can_skip_entries(const struct archive_reader *reader);
