#include "io/single_file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/names.h"
#include "base/texts.h"
#include "io/source.h"
#include "io/staging.h"

enum file_type { TYPE_OTHER, TYPE_WORKBOOK, TYPE_PAGE, TYPE_ANSWER, TYPE_UNREADABLE };

static enum file_type type_by_contents(const char *path)
{
    char head[4096] = "";
    if (read_start(path, head, sizeof head - 1) < 0)
        return TYPE_UNREADABLE;
    const char *text = without_byte_order_mark((struct bytes){head, sizeof head}).at;
    text += strspn(text, " \t\r\n");
    if (starts_with(head, "PK\3\4")) /* any other archive starts so too */
        return ends_with(path, ".xlsx") || memmem(head, sizeof head, "xl/work", strlen("xl/work"))
                   ? TYPE_WORKBOOK
                   : TYPE_OTHER;
    if (strcasestr(text, "<!doctype html") == text || strcasestr(text, "<html") == text)
        return TYPE_PAGE;
    return *text == '{' && strstr(text, "\"captures\"") ? TYPE_ANSWER : TYPE_OTHER;
}

/* For a link or an empty file, which may be one of the inputs or a placeholder from mktemp. */
static bool is_named_as_input(const char *path, enum file_type fresh)
{
    return any_word(ends_with, path, ".csv", ".db", ".bin", ".txt", ".log", ".gz", ".done") ||
           (ends_with(path, ".json") && fresh != TYPE_ANSWER);
}

/* Whether writing the file at `fresh` over `path` would lose nothing of another type. */
static bool may_replace(const char *path, const char *fresh)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    enum file_type type = type_by_contents(fresh);
    if (S_ISLNK(status.st_mode) || !status.st_size)
        return !is_named_as_input(path, type);
    return type != TYPE_UNREADABLE && type == type_by_contents(path);
}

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
    const char *name = basename(path);
    struct staging staging;
    struct staged_file *file = NULL;
    int descriptor = -1;
    bool opened = staging_open(
        &staging, name > path ? format_text("%.*s", (int)(name - path), path) : ".", "");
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
