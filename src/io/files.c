#include "io/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "base/sort.h"
#include "base/texts.h"
#include "io/mounts.h"

char *path_join(const char *folder, const char *name)
{
    bool joined = !*folder || !*name || ends_with(folder, "/");
    return format_text("%s%s%s", folder, joined ? "" : "/", name);
}

bool is_folder(const char *path)
{
    struct stat status;
    return path_status(path, &status) == 0 && S_ISDIR(status.st_mode);
}

uint64_t file_bytes(const char *path)
{
    struct stat status;
    return path_status(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

DEFINE_ORDER(name_before, const char *, strcmp(*a, *b) < 0)

static void close_folder(void *folder)
{
    closedir(folder);
}

/* Returns the error, having told the scope of one that says nothing about the file. */
static int weigh(int error)
{
    if (error == ENOMEM)
        scope_abandon(OUTCOME_NO_MEMORY);
    if (error == EIO || error == ESTALE || error == ETIMEDOUT || error == EMFILE || error == ENFILE)
        scope_note_failed_read();
    return error;
}

int list_folder(const char *path, bool hidden, name_list *names)
{
    DIR *folder = opendir(located(path));
    if (!folder)
        return weigh(errno);
    struct cleanup closing;
    cleanup_push(&closing, close_folder, folder);
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder));)
        if (entry->d_name[0] != '.' ||
            (hidden && !same_text(entry->d_name, ".") && !same_text(entry->d_name, "..")))
            array_push(names, format_text("%s", entry->d_name));
    int error = weigh(errno);
    cleanup_pop(&closing);
    array_sort(names, name_before);
    return error;
}

int make_folders(const char *path)
{
    char *partial = format_text("%s/", path);
    int error = 0;
    for (char *slash = partial; !error && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(partial, 0777) != 0) {
            error = errno == EEXIST ? ENOTDIR : errno;
            if (is_folder(partial))
                error = 0;
        }
        *slash = '/';
    }
    memory_release(partial);
    return error;
}

int open_regular(const char *path, uint64_t *size)
{
    int descriptor = open(located(path), O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) {
        weigh(errno);
        return -1;
    }
    struct stat status;
    int error = fstat(descriptor, &status) != 0 ? errno
                : S_ISREG(status.st_mode)       ? 0
                : S_ISDIR(status.st_mode)       ? EISDIR
                                                : ESPIPE;
    if (error) {
        close(descriptor);
        errno = error;
        return -1;
    }
    *size = (uint64_t)status.st_size;
    return descriptor;
}

void close_descriptor(void *descriptor)
{
    int *number = descriptor;
    if (*number >= 0)
        close(*number);
    *number = -1;
}

ssize_t read_at(int descriptor, void *to, size_t size, uint64_t offset)
{
    ssize_t got = TEMP_FAILURE_RETRY(pread(descriptor, to, size, (off_t)offset));
    if (got < 0)
        weigh(errno);
    return got;
}

ssize_t read_start(const char *path, void *to, size_t size)
{
    uint64_t whole;
    int descriptor = open_regular(path, &whole);
    ssize_t got = descriptor < 0 ? -1 : read_at(descriptor, to, size, 0);
    close_descriptor(&descriptor);
    return got;
}

int write_all(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written =
            TEMP_FAILURE_RETRY(write(descriptor, (const char *)bytes + done, size - done));
        if (written <= 0)
            return written < 0 ? errno : ENOSPC;
        done += (size_t)written;
    }
    return 0;
}

int write_at(int descriptor, const void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(
            pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done)));
        if (written <= 0)
            return written < 0 ? errno : ENOSPC;
        done += (size_t)written;
    }
    return 0;
}

int read_small_file(const char *path, size_t limit, struct buffer *contents)
{
    enum { STEP = 4096 };
    uint64_t size;
    int descriptor = open_regular(path, &size);
    if (descriptor < 0)
        return errno;
    struct cleanup closing;
    cleanup_push(&closing, close_descriptor, &descriptor);
    int error = size > limit ? EFBIG : 0;
    contents->size = 0;
    /* To the end, whatever the size: files under /proc report none. */
    while (!error) {
        size_t step = MAX(size, STEP);
        ssize_t got = read_at(descriptor, buffer_room(contents, step), step, contents->size);
        if (got <= 0) {
            error = got < 0 ? errno : 0;
            break;
        }
        contents->size += (size_t)got;
        if (contents->size > limit)
            error = EFBIG;
    }
    cleanup_pop(&closing);
    return error;
}

bool same_contents(const char *path, const char *other)
{
    enum { STEP = 1 << 16 };
    char *bytes = memory_resize(NULL, 2, STEP);
    uint64_t size = 0, other_size = 0;
    struct cleanup closing, closing_other;
    int descriptor = open_regular(path, &size);
    cleanup_push(&closing, close_descriptor, &descriptor);
    int other_descriptor = open_regular(other, &other_size);
    cleanup_push(&closing_other, close_descriptor, &other_descriptor);
    bool same = descriptor >= 0 && other_descriptor >= 0 && size == other_size;
    for (uint64_t at = 0; same && at < size; at += STEP) {
        size_t step = MIN(STEP, size - at);
        same = read_at(descriptor, bytes, step, at) == (ssize_t)step &&
               read_at(other_descriptor, bytes + STEP, step, at) == (ssize_t)step &&
               !memcmp(bytes, bytes + STEP, step);
        scope_report(step, 0);
    }
    cleanup_pop(&closing_other);
    cleanup_pop(&closing);
    memory_release(bytes);
    return same;
}

const char *file_problem(int error)
{
    return error == ENOENT   ? "missing"
           : error == ESPIPE ? "not a regular file"
                             : format_text("unreadable (%s)", system_error(error));
}
