#include "io/walk.h"

#include <errno.h>
#include <sys/stat.h>

enum visit enter_folder(struct walk *walk, const char *path, unsigned depth, name_list *names)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return VISIT_NO_FOLDER;
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    uint32_t known = walk->visited.entries.count;
    if (intern(&walk->visited, identity, sizeof identity) < known)
        return VISIT_AGAIN;
    scope_report(0, 0);
    int error = depth > DEEPEST_SEARCH ? ELOOP : list_folder(path, false, names);
    if (error && walk->diagnostics)
        diagnose(walk->diagnostics, SEVERITY_WARNING, path,
                 format_text("not searched: %s",
                             error == ELOOP ? "nested too deeply, past the limit of 64 folders"
                                            : system_error(error)));
    return VISIT_FIRST;
}
