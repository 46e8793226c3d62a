#include "io/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/parallel.h"
#include "base/sort.h"
#include "base/texts.h"
#include "io/files.h"

static const char TEMPORARY_PREFIX[] = ".msprof-parse-";
/* Hidden, so that a search for results passes it by. */
static const char ASIDE_FOLDER[] = ".set-aside";

static void take_back_aside(struct staging *staging)
{
    array_each (file, &staging->aside) {
        struct stat here, there;
        bool never_left = lstat(file->from, &here) == 0 && lstat(file->to, &there) == 0 &&
                          here.st_ino == there.st_ino;
        if (never_left)
            unlink(file->to);
        else
            rename(file->to, file->from);
    }
    if (staging->aside_folder && rmdir(staging->aside_folder) == 0)
        rmdir(staging->aside_parent);
}

static void discard(void *argument)
{
    struct staging *staging = argument;
    take_back_aside(staging);
    array_each (file, &staging->files) {
        if ((*file)->temporary)
            unlink((*file)->temporary);
        if ((*file)->replaced)
            unlink((*file)->replaced);
    }
    close_descriptor(&staging->lock_descriptor);
}

/* Those of a killed run. Holding the lock proves that nobody is still writing them. */
static void remove_stale_files(const char *folder)
{
    name_list names = {0};
    list_folder(folder, true, &names);
    array_each (name, &names)
        if (starts_with(*name, TEMPORARY_PREFIX))
            unlink(path_join(folder, *name));
}

bool staging_open(struct staging *staging, const char *root, const char *folder)
{
    *staging = (struct staging){.root = root,
                                .temporary_folder = path_join(root, folder),
                                .advice = "; choose another folder with -o DIR",
                                .lock_descriptor = -1,
                                .mutex = PTHREAD_MUTEX_INITIALIZER};
    cleanup_push(&staging->cleanup, discard, staging);
    struct stat status;
    /* An archive could carry a link there, to have us write anywhere. */
    if (*folder && lstat(staging->temporary_folder, &status) == 0 && S_ISLNK(status.st_mode)) {
        staging_fail(staging, folder, "it is a symbolic link");
        return false;
    }
    int error = make_folders(staging->temporary_folder);
    if (error) {
        staging_fail(staging, folder, system_error(error));
        return false;
    }
    staging->lock_descriptor = open(staging->temporary_folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int locked;
    while ((locked = flock(staging->lock_descriptor, LOCK_EX)) != 0 && errno == EINTR)
        scope_report(0, 0);
    /* Some network file systems cannot lock. Files still appear whole there. */
    if (locked == 0)
        remove_stale_files(staging->temporary_folder);
    return true;
}

struct staged_file *staging_create(struct staging *staging, const char *name, const char *kind,
                                   int order, int *descriptor)
{
    static atomic_uint serial;
    struct staged_file *file =
        lasting((struct staged_file){.name = name, .kind = kind, .order = order});
    struct cleanup unlock;
    lock_until_pop(&staging->mutex, &unlock);
    array_push(&staging->files, file);
    cleanup_pop(&unlock);
    do {
        const char *path = format_text("%s/%s%d-%u", staging->temporary_folder, TEMPORARY_PREFIX,
                                       getpid(), serial++);
        *descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (*descriptor >= 0) {
            file->temporary = path;
            return file;
        }
    } while (errno == EEXIST);
    staging_fail(staging, name, system_error(errno));
    return NULL;
}

void staging_fail(struct staging *staging, const char *name, const char *cause)
{
    const char *path = path_join(staging->root, name);
    pthread_mutex_lock(&staging->mutex);
    if (!staging->failure) {
        staging->failure = cause;
        staging->failed_path = path;
    }
    pthread_mutex_unlock(&staging->mutex);
}

bool staging_failed(struct staging *staging)
{
    pthread_mutex_lock(&staging->mutex);
    bool failed = staging->failure != NULL;
    pthread_mutex_unlock(&staging->mutex);
    return failed;
}

DEFINE_ORDER(appears_before, struct staged_file *,
             (*a)->order != (*b)->order ? (*a)->order < (*b)->order
                                        : strverscmp((*a)->name, (*b)->name) < 0)

void staging_sort(struct staging *staging)
{
    array_sort(&staging->files, appears_before);
}

void staging_withdraw(struct staging *staging, const char *kind)
{
    uint32_t kept = 0;
    array_each (file, &staging->files) {
        if (same_text((*file)->kind, kind))
            unlink((*file)->temporary);
        else
            staging->files.at[kept++] = *file;
    }
    staging->files.count = kept;
}

void staging_remove(struct staging *staging, const char *name)
{
    array_push(&staging->leaving, path_join(staging->root, name));
}

static bool make_aside_folder(struct staging *staging)
{
    struct stat status;
    staging->aside_parent = path_join(staging->root, ASIDE_FOLDER);
    if (lstat(staging->aside_parent, &status) == 0 && S_ISLNK(status.st_mode)) {
        staging_fail(staging, ASIDE_FOLDER, "it is a symbolic link");
        return false;
    }
    int error = EEXIST;
    for (unsigned number = 1; error == EEXIST; number++) {
        const char *path = format_text("%s/%u", staging->aside_parent, number);
        mkdir(staging->aside_parent, 0777);
        error = mkdir(path, 0777) == 0 ? 0 : errno;
        staging->aside_folder = error ? NULL : path;
    }
    if (error)
        staging_fail(staging, ASIDE_FOLDER, system_error(error));
    return !error;
}

void staging_set_aside(struct staging *staging, const name_list *names)
{
    if (!names->count || staging->failure || !make_aside_folder(staging))
        return;
    array_each (name, names) {
        const struct aside_file *file =
            array_add(&staging->aside,
                      (struct aside_file){path_join(staging->root, *name),
                                          path_join(staging->aside_folder, basename(*name))});
        /* With a link it stays readable in its place until the commit. Not every file system can.
         */
        if (link(file->from, file->to) != 0 &&
            (errno == EEXIST || rename(file->from, file->to) != 0)) {
            staging->aside.count--;
            staging_fail(staging, ASIDE_FOLDER, system_error(errno));
            return;
        }
        staging_remove(staging, *name);
    }
}

static void finish(struct staging *staging, const name_list *written)
{
    staging->aside.count = 0;
    staging->aside_folder = NULL;
    array_each (path, &staging->leaving)
        if (!list_holds(written, *path))
            unlink(*path);
}

/* A second name for what the file will replace, by which that can be put back. */
static void prepare(struct staging *staging, struct staged_file *file, const char *path)
{
    struct stat status;
    file->is_new = lstat(path, &status) != 0;
    if (file->is_new || !file->temporary)
        return;
    const char *second_name = format_text("%s-replaced", file->temporary);
    if (S_ISDIR(status.st_mode))
        staging_fail(staging, file->name, system_error(EISDIR));
    else if (linkat(AT_FDCWD, path, AT_FDCWD, second_name, 0) == 0) /* not every file system can */
        file->replaced = second_name;
}

bool staging_commit(struct staging *staging)
{
    staging_sort(staging);
    /* Whatever can fail is done first, so that the renames follow each other at once. */
    name_list paths = {0};
    array_each (file, &staging->files)
        prepare(staging, *file, *array_add(&paths, path_join(staging->root, (*file)->name)));
    scope_report(0, 0);
    if (staging->failure)
        return false;
    uint32_t done = 0;
    for (; done < paths.count && rename(staging->files.at[done]->temporary, paths.at[done]) == 0;
         done++)
        staging->files.at[done]->temporary = NULL;
    if (done == paths.count) {
        finish(staging, &paths);
        return true;
    }
    int error = errno;
    for (uint32_t i = done; i--;) {
        const struct staged_file *file = staging->files.at[i];
        if (file->replaced)
            rename(file->replaced, paths.at[i]);
        else if (file->is_new)
            unlink(paths.at[i]);
    }
    staging_fail(staging, staging->files.at[done]->name, system_error(error));
    return false;
}

void staging_close(struct staging *staging, diagnostic_list *diagnostics)
{
    cleanup_pop(&staging->cleanup);
    if (staging->failure)
        diagnose_format(diagnostics, SEVERITY_ERROR, "", "cannot write %s: %s%s",
                        staging->failed_path, staging->failure, staging->advice);
}
