#include "io/file_type.h"

#include <sys/stat.h>

#include "base/texts.h"
#include "io/source.h"

enum file_type { TYPE_OTHER, TYPE_WORKBOOK, TYPE_PAGE, TYPE_ANSWER, TYPE_UNREADABLE };

static enum file_type type_by_contents(const char *path)
{
    char head[4096] = "";
    uint64_t size;
    int descriptor = open_regular(path, &size);
    bool was_read = descriptor >= 0 && read_at(descriptor, head, sizeof head - 1, 0) >= 0;
    close_descriptor(&descriptor);
    if (!was_read)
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
    static const char *const ENDINGS[] = {".csv", ".db", ".bin", ".txt", ".log", ".gz", ".done"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (ends_with(path, ENDINGS[i]))
            return true;
    return ends_with(path, ".json") && fresh != TYPE_ANSWER;
}

bool may_replace(const char *path, const char *fresh)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    enum file_type type = type_by_contents(fresh);
    if (S_ISLNK(status.st_mode) || !status.st_size)
        return !is_named_as_input(path, type);
    return type != TYPE_UNREADABLE && type == type_by_contents(path);
}
