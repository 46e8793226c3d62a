#include "bundle.h"

#include <fcntl.h>

#include "io/files.h"
#include "io/fingerprint.h"
#include "io/scratch.h"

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

static struct fingerprint print_of(struct bytes bytes)
{
    struct fingerprint print = {0};
    fingerprint_add(&print, bytes.at, bytes.size);
    return print;
}

static void put_file(const char *folder, struct bytes name, struct bytes contents)
{
    if (name.size > LONGEST_PATH || memmem(name.at, name.size, "..", 2))
        return;
    const char *path = format_text("%s/%.*s", folder, (int)name.size, name.at);
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
    int descriptor = open(path, flags, 0600);
    if (descriptor < 0) {
        make_folders(format_text("%.*s", (int)(strrchr(path, '/') - path), path));
        descriptor = open(path, flags, 0600);
    }
    if (descriptor >= 0)
        write_all(descriptor, contents.at, contents.size);
    close_descriptor(&descriptor);
}

void unpack_bundle(const struct bundle *bundle, const char *folder)
{
    static struct fingerprint last_names, last_contents[MOST_BUNDLED_FILES];
    struct fingerprint names = print_of((struct bytes){FILE_MARK, strlen(FILE_MARK)});
    for (size_t i = 0; i < bundle->count; i++) {
        fingerprint_add(&names, bundle->files[i].path.at, bundle->files[i].path.size);
        fingerprint_add(&names, "\n", 1);
    }
    bool is_new = !same_fingerprint(names, last_names);
    if (is_new) {
        remove_tree(folder);
        make_folders(folder);
    }
    last_names = names;
    for (size_t i = 0; i < bundle->count; i++) {
        struct fingerprint print = print_of(bundle->files[i].contents);
        if (is_new || !same_fingerprint(print, last_contents[i]))
            put_file(folder, bundle->files[i].path, bundle->files[i].contents);
        last_contents[i] = print;
    }
}
