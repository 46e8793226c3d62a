#include "io/scratch.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/texts.h"
#include "io/files.h"
#include "io/mounts.h"

static const char PREFIX[] = "msprof-parse-unpacked-";

struct scratch {
    const char *path; /* NULL until it is made */
    int lock_descriptor;
    uint32_t folders_made;
};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    enum { MOST_OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

const char *scratch_parent(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* A living run holds the lock on its folder from before it puts anything there. */
static void remove_if_abandoned(const char *path)
{
    name_list names = {0};
    struct stat status;
    list_folder(path, true, &names);
    int descriptor = open_folder(path);
    if (names.count && descriptor >= 0 && fstat(descriptor, &status) == 0 &&
        status.st_uid == geteuid() && flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        remove_tree(path);
    close_descriptor(&descriptor);
}

static bool scratch_create(struct scratch *scratch)
{
    /* Machines that share the folder may not share its locks, so each sees to its own. */
    char machine[HOST_NAME_MAX + 1] = "";
    gethostname(machine, sizeof machine - 1);
    const char *own = format_text("%s%s-", PREFIX, machine);
    name_list names = {0};
    list_folder(scratch_parent(), false, &names);
    array_each (name, &names)
        if (starts_with(*name, own) && strlen(*name) == strlen(own) + strlen("XXXXXX"))
            remove_if_abandoned(path_join(scratch_parent(), *name));
    scratch->path = mkdtemp(path_join(scratch_parent(), format_text("%sXXXXXX", own)));
    if (!scratch->path)
        return false;
    scratch->lock_descriptor = open_folder(scratch->path);
    flock(scratch->lock_descriptor, LOCK_EX);
    return true;
}

static void scratch_remove(void *place)
{
    struct scratch *scratch = place;
    if (!scratch->path)
        return;
    remove_tree(scratch->path);
    close_descriptor(&scratch->lock_descriptor);
}

const char *make_mount_folder(void)
{
    struct scratch *scratch = mount_place(sizeof *scratch, scratch_remove);
    if (!scratch->path && !scratch_create(scratch))
        return NULL;
    const char *folder = format_text("%s/%u", scratch->path, scratch->folders_made++);
    return mkdir(folder, 0700) == 0 ? folder : NULL;
}
