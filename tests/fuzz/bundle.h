/* One fuzz input that stands for several files: a few bytes of options, then each file as
 * "\n==> PATH\n" and its contents. */
#pragma once

#include "base/intern.h"

#define FILE_MARK "\n==> "

enum { MOST_BUNDLED_FILES = 128 };

struct bundle {
    struct bytes options;
    size_t count;
    struct {
        struct bytes path, contents;
    } files[MOST_BUNDLED_FILES];
};

void split_bundle(struct bytes input, struct bundle *bundle);
/* Makes the folder hold just these files, but for those whose path could lead out of it. It must be
 * the same folder each time, since only what differs from the last bundle is written. */
void unpack_bundle(const struct bundle *bundle, const char *folder);
