/* Archives beside each other, up to the captures that they hold. */
#include "base/texts.h"
#include "io/mounts.h"
#include "pipeline/archives.h"
#include "read/capture/find.h"
#include "target.h"

void fuzz_archive(const struct trial *trial)
{
    const char *path = trial->options & 1 ? trial->in : path_join(trial->in, "a.zip");
    const name_list paths = {&path, 1, 1};
    diagnostic_list diagnostics = {0};
    capture_list captures = {0};
    open_archives(&paths, &diagnostics);
    find_captures(&paths, true, &captures, &diagnostics);
    require(captures.count || diagnostics.count, "a refusal has a message");
    array_each (diagnostic, &diagnostics)
        require(starts_with(diagnostic->file, path), "a message names the input");
    name_list files = loose_files(path);
    array_each (file, &files) {
        struct stat status;
        if (is_in_archive(*file) && lstat(located(*file), &status) == 0)
            require(S_ISREG(status.st_mode), "only folders and regular files come out");
    }
}
