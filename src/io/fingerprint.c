#include "io/fingerprint.h"

#include <isa-l/crc.h>
#include <zlib.h>

#include "io/files.h"

/* Every byte of an export passes here, and zlib's CRC is several times slower. */
void fingerprint_add(struct fingerprint *print, const void *bytes, size_t size)
{
    print->bytes += size;
    if (size)
        print->crc32 = crc32_gzip_refl(print->crc32, bytes, size);
}

void fingerprint_join(struct fingerprint *print, struct fingerprint next)
{
    print->crc32 = (uint32_t)crc32_combine(print->crc32, next.crc32, (z_off_t)next.bytes);
    print->bytes += next.bytes;
}

bool fingerprint_file(const char *path, struct fingerprint *print)
{
    enum { STEP = 256 << 10 };
    uint64_t size;
    *print = (struct fingerprint){0};
    int descriptor = open_regular(path, &size);
    if (descriptor < 0)
        return false;
    struct cleanup closing;
    cleanup_push(&closing, close_descriptor, &descriptor);
    struct buffer piece = {0};
    char *room = buffer_room(&piece, MIN(size, STEP));
    for (ssize_t got; print->bytes < size &&
                      (got = read_at(descriptor, room, MIN(size, STEP), print->bytes)) > 0;) {
        fingerprint_add(print, room, (size_t)got);
        scope_report(0, 0);
    }
    buffer_release(&piece);
    cleanup_pop(&closing);
    return print->bytes == size;
}

uint32_t checksum_of(const char *text)
{
    return crc32_gzip_refl(0, (const unsigned char *)text, strlen(text));
}
