#include "base/labels.h"

#include <fnmatch.h>

#include "base/texts.h"

static bool is_made_up(const char *name)
{
    static const char *const PATTERNS[] = {"PROF_[0-9]*", "*_ascend_pt", "*_ascend_ms",
                                           "ASCEND_PROFILER_OUTPUT", "mindstudio_profiler_output"};
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++)
        if (fnmatch(PATTERNS[i], name, 0) == 0)
            return true;
    return false;
}

static name_list names_in(const char *path, bool with_made_up)
{
    name_list all = split_list(path, "/"), kept = {0};
    array_each (name, &all)
        if (**name && !same_text(*name, ".") && (with_made_up || !is_made_up(*name)))
            array_push(&kept, *name);
    if (!kept.count && with_made_up)
        array_push(&kept, path);
    return kept;
}

const char *path_without_made_up(const char *path)
{
    name_list names = names_in(path, false);
    return join_names(&names, "/");
}

static name_list *telling_names(const name_list *paths)
{
    name_list *names = memory_zeroed(paths->count, sizeof *names);
    uint32_t *ids = memory_zeroed(paths->count, sizeof *ids);
    struct interner seen = {0};
    struct map uses = {0};
    for (uint32_t i = 0; i < paths->count; i++) {
        names[i] = names_in(paths->at[i], false);
        const char *text = join_names(&names[i], "/");
        ids[i] = intern_text(&seen, text);
        map_put(&uses, ids[i], map_get_or_put(&uses, ids[i], 0) + 1);
    }
    for (uint32_t i = 0; i < paths->count; i++)
        if (!names[i].count || map_get(&uses, ids[i]) > 1)
            names[i] = names_in(paths->at[i], true);
    return names;
}

/* Whether all have the same name at that depth, from the start or from the end. */
static bool all_share(const name_list *names, uint32_t count, uint32_t depth, bool from_end)
{
    const char *shared = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = names[i].at[from_end ? names[i].count - 1 - depth : depth];
        if (shared && !same_text(shared, name))
            return false;
        shared = name;
    }
    return true;
}

name_list label_paths(const name_list *paths)
{
    name_list labels = {0};
    if (!paths->count)
        return labels;
    const name_list *names = telling_names(paths);
    uint32_t fewest = UINT32_MAX, head = 0, tail = 0;
    for (uint32_t i = 0; i < paths->count; i++)
        fewest = MIN(fewest, names[i].count);
    while (head + 1 < fewest && all_share(names, paths->count, head, false))
        head++;
    while (head + tail + 1 < fewest && all_share(names, paths->count, tail, true))
        tail++;
    for (uint32_t i = 0; i < paths->count; i++) {
        name_list own = {.at = names[i].at + head, .count = names[i].count - head - tail};
        array_push(&labels, join_names(&own, "/"));
    }
    return labels;
}

int compare_naturally(const char *a, const char *b)
{
    static const char DIGITS[] = "0123456789";
    const char *left = a, *right = b;
    while (*left && *right) {
        size_t length = 1;
        if (strchr(DIGITS, *left) && strchr(DIGITS, *right)) {
            left += strspn(left, "0");
            right += strspn(right, "0");
            length = strspn(left, DIGITS);
            if (length != strspn(right, DIGITS))
                return length < strspn(right, DIGITS) ? -1 : 1;
        }
        int order = memcmp(left, right, length);
        if (order)
            return order;
        left += length;
        right += length;
    }
    return *left || *right ? strcmp(left, right) : strcmp(a, b);
}
