#include "read/capture/find.h"

#include <errno.h>
#include <unistd.h>

#include "base/number.h"
#include "io/mounts.h"
#include "io/walk.h"
#include "read/capture/run.h"

struct capture_search {
    struct walk walk;
    struct interner relatives;
    capture_list *found;
    bool met_capture;
};

bool parse_device_folder(const char *name, uint32_t *id)
{
    static const char PREFIX[] = "device_";
    uint64_t number;
    if (!starts_with(name, PREFIX))
        return false;
    name += strlen(PREFIX);
    if (name[strspn(name, "0123456789")] || !parse_unsigned(name, &number) || number > UINT16_MAX)
        return false;
    *id = (uint32_t)number;
    return true;
}

static bool any_starts_with(const char *folder, const char *const *prefixes)
{
    name_list names = {0};
    list_folder(folder, false, &names);
    array_each (name, &names)
        for (const char *const *prefix = prefixes; *prefix; prefix++)
            if (starts_with(*name, *prefix))
                return true;
    return false;
}

bool is_capture_part(const char *path, const char *name)
{
    static const char *const METADATA[] = {"sample.json", "start_info", "host_start.log", NULL};
    static const char *const HOST_DATA[] = {"aging.", "unaging.", NULL};
    uint32_t id;
    bool is_device = parse_device_folder(name, &id);
    if (!is_device && !same_text(name, "host"))
        return false;
    const char *folder = path_join(path, name), *data = path_join(folder, "data");
    return any_starts_with(folder, METADATA) ||
           (is_device ? is_folder(data) : any_starts_with(data, HOST_DATA));
}

/* Captures from different paths must not share a place in an output folder. */
static const char *unique_relative(struct capture_search *search, const char *path,
                                   const char *relative)
{
    const char *slash = *relative ? NULL : strrchr(resolved_path(path), '/');
    if (!*relative)
        relative = slash ? slash + 1 : "capture";
    uint32_t known = search->relatives.entries.count;
    if (intern(&search->relatives, relative, strlen(relative)) == known)
        return relative;
    for (const char *numbered = relative;; known = search->relatives.entries.count) {
        numbered = format_text("%s_%u", numbered, search->found->count);
        if (intern(&search->relatives, numbered, strlen(numbered)) == known)
            return numbered;
    }
}

static bool holds_operators(const char *path)
{
    static const char *const FILES[] = {"torch.", "mindspore.", "op_range_", NULL};
    return any_starts_with(path_join(path, FRAMEWORK_FOLDER), FILES);
}

/* Gives a run the captures directly in it, among those found from `first` on. */
static void adopt_captures(struct capture_search *search, const char *path, const char *relative,
                           uint32_t first)
{
    const char *inside = path_join(path, "x");
    size_t length = strlen(inside) - 1;
    index_array own = {0};
    for (uint32_t i = first; i < search->found->count; i++) {
        const struct found_capture *capture = &search->found->at[i];
        if (!capture->run && !strchr(capture->path + length, '/'))
            array_push(&own, i);
    }
    if (!own.count && !holds_operators(path))
        return;
    const char *place = unique_relative(search, path, relative);
    if (!own.count) {
        array_push(search->found,
                   (struct found_capture){
                       .path = path, .relative = place, .run = path, .run_relative = place});
        search->met_capture = true;
    }
    array_each (index, &own) {
        search->found->at[*index].run = path;
        search->found->at[*index].run_relative = own.count == 1 ? place : NULL;
    }
}

static void report_broken_parts(const struct capture_search *search, const char *path,
                                const name_list *names)
{
    uint32_t id;
    array_each (name, names)
        if (same_text(*name, "host") || parse_device_folder(*name, &id))
            report_broken_link(&search->walk, path_join(path, *name));
}

// NOLINTNEXTLINE(misc-no-recursion)
static void search_folder(struct capture_search *search, const char *path, const char *relative,
                          unsigned depth)
{
    name_list names = {0};
    enum visit visit = enter_folder(&search->walk, path, depth, &names);
    search->met_capture |= visit == VISIT_AGAIN && depth == 0;
    if (visit != VISIT_FIRST)
        return;
    array_each (name, &names) {
        if (is_capture_part(path, *name)) {
            report_broken_parts(search, path, &names);
            relative = unique_relative(search, path, relative);
            array_push(search->found, (struct found_capture){path, .relative = relative});
            search->met_capture = true;
            return;
        }
    }
    bool is_run = looks_like_run(path, &names);
    uint32_t first = search->found->count;
    array_each (name, &names) {
        char *below = path_join(path, *name);
        if (is_folder(below)) {
            search_folder(search, below, path_join(relative, *name), depth + 1);
        } else {
            report_broken_link(&search->walk, below);
            memory_release(below);
        }
        memory_release((void *)*name);
    }
    array_release(&names);
    if (is_run)
        adopt_captures(search, path, relative, first);
}

/* PROF/host and PROF/device_N stand for PROF. */
static const char *widen_to_capture(const char *path)
{
    char *resolved = format_text("%s", resolved_path(path)), *slash = strrchr(resolved, '/');
    if (!slash || slash == resolved)
        return path;
    *slash = '\0';
    return is_capture_part(resolved, slash + 1) ? resolved : path;
}

void find_captures(const name_list *paths, bool are_required, capture_list *found,
                   diagnostic_list *diagnostics)
{
    struct capture_search search = {.found = found, .walk.diagnostics = diagnostics};
    array_each (path, paths) {
        const char *problem = access(located(*path), F_OK) != 0 ? system_error(errno)
                              : !is_folder(*path)               ? "neither a folder nor an archive"
                                                                : NULL;
        search.met_capture = is_passed_over(*path, 0);
        if (!problem)
            search_folder(&search, widen_to_capture(*path), "", 0);
        if (!search.met_capture && are_required)
            diagnose(diagnostics, SEVERITY_ERROR, *path,
                     problem ? problem
                             : "no capture here: expected a folder that holds host/ or device_N/, "
                               "or any folder above one");
    }
}
