#include "bundle.h"

#include <fcntl.h>

#include "io/files.h"

enum { LONGEST_PATH = 200 };

/* Moves `rest` past the separator. */
static struct bytes cut_at(struct bytes *rest, const char *separator)
{
    const char *found = memmem(rest->at, rest->size, separator, strlen(separator));
    struct bytes before = {rest->at, found ? (size_t)(found - rest->at) : rest->size};
    size_t used = before.size + (found ? strlen(separator) : 0);
    *rest = (struct bytes){rest->at + used, rest->size - used};
    return before;
}

void split_bundle(struct bytes input, struct bundle *bundle)
{
    bundle->options = cut_at(&input, FILE_MARK);
    for (bundle->count = 0; input.size && bundle->count < MOST_BUNDLED_FILES; bundle->count++) {
        struct bytes file = cut_at(&input, FILE_MARK);
        bundle->files[bundle->count].path = cut_at(&file, "\n");
        bundle->files[bundle->count].contents = file;
    }
}

void unpack_bundle(const struct bundle *bundle, const char *folder)
{
    make_folders(folder);
    for (size_t i = 0; i < bundle->count; i++) {
        struct bytes name = bundle->files[i].path, contents = bundle->files[i].contents;
        if (name.size > LONGEST_PATH || memmem(name.at, name.size, "..", 2))
            continue;
        const char *path = format_text("%s/%.*s", folder, (int)name.size, name.at);
        make_folders(format_text("%.*s", (int)(strrchr(path, '/') - path), path));
        int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
        if (descriptor >= 0)
            write_all(descriptor, contents.at, contents.size);
        close_descriptor(&descriptor);
    }
}
