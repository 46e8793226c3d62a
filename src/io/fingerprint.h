/* Tells whether a file still holds what was written to it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zeros is that of no bytes. */
struct fingerprint {
    uint64_t bytes;
    uint32_t crc32;
};

void fingerprint_add(struct fingerprint *print, const void *bytes, size_t size);
/* As adding the bytes that `next` was made from. */
void fingerprint_join(struct fingerprint *print, struct fingerprint next);
/* False if the file cannot be read. */
bool fingerprint_file(const char *path, struct fingerprint *print);
uint32_t checksum_of(const char *text);

static inline bool same_fingerprint(struct fingerprint a, struct fingerprint b)
{
    return a.bytes == b.bytes && a.crc32 == b.crc32;
}
