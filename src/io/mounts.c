#include "io/mounts.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/texts.h"

static const char EXPORT_SUFFIX[] = "-export";

/* Files are known by identity, so that any spelling of a path leads to the same place. */
struct mounts {
    void (*remove)(void *place);
    void *place;
    struct interner archives, passed_over;
    ARRAY(struct mount) by_archive;
};

struct file_identity {
    uint64_t device, inode;
};

static struct file_identity identity_of(const struct stat *status)
{
    return (struct file_identity){status->st_dev, status->st_ino};
}

static uint32_t find_file(const struct interner *files, const struct stat *status)
{
    struct file_identity identity = identity_of(status);
    return find_interned(files, &identity, sizeof identity);
}

static void add_file(struct interner *files, const struct stat *status)
{
    struct file_identity identity = identity_of(status);
    intern(files, &identity, sizeof identity);
}

static void release(void *argument)
{
    struct mounts *mounts = argument;
    if (mounts->place)
        mounts->remove(mounts->place);
    *mounts = (struct mounts){0};
}

void unmount_archives(void)
{
    if (scope_attachment())
        release(scope_attachment());
}

void *mount_place(size_t size, void (*remove)(void *place))
{
    if (!scope_attachment())
        scope_attach(memory_zeroed(1, sizeof(struct mounts)), release);
    struct mounts *mounts = scope_attachment();
    mounts->remove = remove;
    return mounts->place = mounts->place ? mounts->place : memory_zeroed(1, size);
}

void mount_archive(const char *path, struct mount mount)
{
    struct mounts *mounts = scope_attachment();
    struct stat status;
    if (path_status(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    add_file(&mounts->archives, &status);
    array_push(&mounts->by_archive, mount);
}

/* Cuts the path back to the file that is in its way, if there is one. False if it leads nowhere. */
static bool cut_to_existing(char *path, struct stat *status)
{
    for (char *slash; stat(path, status) != 0; *slash = '\0')
        if (errno != ENOTDIR || !(slash = strrchr(path, '/')))
            return false;
    return true;
}

/* The first archive on a path, or NULL. */
static const struct mount *mount_on(const char *path, const char **rest)
{
    const struct mounts *mounts = scope_attachment();
    char start[PATH_MAX];
    struct stat status;
    if (!mounts || strlen(path) >= sizeof start)
        return NULL;
    memcpy(start, path, strlen(path) + 1);
    uint32_t index =
        cut_to_existing(start, &status) ? find_file(&mounts->archives, &status) : NO_INDEX;
    *rest = path + strlen(start);
    return index == NO_INDEX ? NULL : &mounts->by_archive.at[index];
}

const char *located(const char *path)
{
    const char *rest;
    for (const struct mount *mount; (mount = mount_on(path, &rest));)
        path = format_text("%s%s", mount->folder, rest);
    return path;
}

int path_status(const char *path, struct stat *status)
{
    return stat(located(path), status);
}

bool is_in_archive(const char *path)
{
    const char *rest;
    return mount_on(path, &rest);
}

const char *resolved_path(const char *path)
{
    char resolved[PATH_MAX];
    const char *rest = "";
    const char *start =
        mount_on(path, &rest) ? format_text("%.*s", (int)(rest - path), path) : path;
    if (!realpath(start, resolved))
        return path;
    /* An archive holds no links, so the rest of the way is a matter of spelling. */
    char *whole = format_text("%s", resolved);
    name_list parts = split_list(start == path ? "" : rest, "/");
    array_each (part, &parts) {
        char *slash = strrchr(whole, '/');
        if (same_text(*part, "..") && slash)
            *slash = '\0';
        else if (**part && !same_text(*part, "."))
            whole = format_text("%s/%s", whole, *part);
    }
    return whole;
}

bool lost_in_archive(const char *folder)
{
    const char *rest;
    for (const struct mount *mount; (mount = mount_on(folder, &rest));) {
        const char *inside = rest + strspn(rest, "/");
        const char *start =
            !*inside || ends_with(inside, "/") ? inside : format_text("%s/", inside);
        if (array_find(entry, &mount->damaged, !**entry || starts_with(*entry, start)))
            return true;
        folder = format_text("%s%s", mount->folder, rest);
    }
    return false;
}

const char *writable_place(const char *path)
{
    const char *rest;
    return mount_on(path, &rest)
               ? format_text("%.*s%s%s", (int)(rest - path), path, EXPORT_SUFFIX, rest)
               : path;
}

void pass_over(const char *folder)
{
    struct mounts *mounts = scope_attachment();
    struct stat status;
    if (mounts && path_status(folder, &status) == 0)
        add_file(&mounts->passed_over, &status);
}

void pass_over_nothing(void)
{
    struct mounts *mounts = scope_attachment();
    if (mounts)
        mounts->passed_over = (struct interner){0};
}

bool is_passed_over(const char *folder, unsigned depth)
{
    const struct mounts *mounts = scope_attachment();
    struct stat status;
    if (!mounts || path_status(folder, &status) != 0)
        return false;
    if (find_file(&mounts->passed_over, &status) != NO_INDEX)
        return true;
    if (!depth || !ends_with(folder, EXPORT_SUFFIX))
        return false;
    const char *archive =
        format_text("%.*s", (int)(strlen(folder) - strlen(EXPORT_SUFFIX)), folder);
    return is_in_archive(archive) && path_status(archive, &status) == 0 && S_ISDIR(status.st_mode);
}
