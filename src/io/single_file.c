#include "io/single_file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/file_type.h"
#include "io/files.h"
#include "io/staging.h"

/* Renaming over /dev/null or a pipe would destroy it. */
static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool write_file_with(const char *path,
                     const char *(*fill)(const char *temporary, int descriptor,
                                         const void *context),
                     const void *context, diagnostic_list *diagnostics)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    struct staging staging;
    struct staged_file *file = NULL;
    int descriptor = -1;
    bool opened =
        staging_open(&staging, slash ? format_text("%.*s", (int)(name - path), path) : ".", "");
    if (opened && is_special(path))
        staging_fail(&staging, name, "not a regular file");
    else if (opened)
        file = staging_create(&staging, name, "", 0, &descriptor);
    if (file) {
        struct cleanup closing;
        cleanup_push(&closing, close_descriptor, &descriptor);
        const char *problem = fill(file->temporary, descriptor, context);
        if (close(descriptor) != 0 && !problem)
            problem = system_error(errno);
        descriptor = -1;
        cleanup_pop(&closing);
        if (!problem && !may_replace(path, file->temporary))
            problem = "a file of another type is there, perhaps an input; choose another name, or "
                      "remove it first";
        if (problem)
            staging_fail(&staging, name, problem);
    }
    bool written = staging_commit(&staging);
    staging.advice = "";
    staging_close(&staging, diagnostics);
    return written;
}

static const char *fill_from_buffer(const char *temporary, int descriptor, const void *context)
{
    const struct buffer *contents = context;
    int error = write_all(descriptor, contents->at, contents->size);
    (void)temporary;
    return error ? system_error(error) : NULL;
}

bool write_file(const char *path, const struct buffer *contents, diagnostic_list *diagnostics)
{
    return write_file_with(path, fill_from_buffer, contents, diagnostics);
}
