#include "io/walk.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "base/names.h"
#include "base/texts.h"
#include "io/mounts.h"

enum visit enter_folder(struct walk *walk, const char *path, unsigned depth, name_list *names)
{
    struct stat status;
    if (path_status(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return VISIT_NO_FOLDER;
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    uint32_t known = walk->visited.entries.count;
    if (intern(&walk->visited, identity, sizeof identity) < known || is_passed_over(path, depth))
        return VISIT_AGAIN;
    scope_report(0, 0);
    int error = depth > DEEPEST_SEARCH ? ELOOP : list_folder(path, false, names);
    if (error && walk->diagnostics)
        diagnose_format(walk->diagnostics, SEVERITY_WARNING, path, "not searched: %s",
                        error == ELOOP ? "nested too deeply, past the limit of 64 folders"
                                       : system_error(error));
    return VISIT_FIRST;
}

bool is_named_as_no_input(const char *path)
{
    return any_word(ends_with, path, ".log", ".txt", ".out", ".err", ".lock", ".pid", ".sh", ".py",
                    ".md", ".yaml", ".pt", ".ckpt");
}

void report_broken_link(const struct walk *walk, const char *path)
{
    char target[PATH_MAX];
    if (!walk->diagnostics || is_named_as_no_input(path) || access(located(path), F_OK) == 0)
        return;
    int error = errno;
    ssize_t length = readlink(path, target, sizeof target);
    if (length > 0)
        diagnose_format(walk->diagnostics, SEVERITY_WARNING, format_text("%s", path),
                        "a link to %.*s, which cannot be reached (%s); whatever is there is "
                        "left out",
                        (int)length, target, system_error(error));
    else if (error == EACCES)
        diagnose_format(walk->diagnostics, SEVERITY_WARNING, format_text("%s", path),
                        "not searched: %s", system_error(error));
}
