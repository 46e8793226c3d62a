#include "pipeline/archives.h"

#include "io/archive.h"
#include "io/mounts.h"
#include "io/walk.h"
#include "read/capture/find.h"
#include "read/capture/run.h"

enum { DEEPEST_NESTING = 3 };

struct archive_search {
    struct walk walk;
    struct interner searched; /* the resolved paths of the folders that the input holds */
    struct unpack_budget budget;
    name_list archives;
    diagnostic_list *diagnostics;
};

static bool is_capture(const char *path, const name_list *names)
{
    return array_find(name, names, is_capture_part(path, *name));
}

static bool is_capture_or_run(const char *path, const name_list *names)
{
    return is_capture(path, names) || looks_like_run(path, names);
}

/* A job's folder may also hold archives of code, data sets or checkpoints. */
static bool may_be_profiling(const char *name)
{
    static const char *const WORDS[] = {
        "prof",    "host/",          "host\\", "device_",     "framework",     "ascend",
        "summary", "kernel_details", "trace",  "analysis.db", "communication", "visualize_data"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (strcasestr(name, WORDS[i]))
            return true;
    return archive_suffix_length(name);
}

static bool is_regular(const char *path)
{
    struct stat status;
    return path_status(path, &status) == 0 && S_ISREG(status.st_mode);
}

static void unpack(struct archive_search *search, const char *path)
{
    if (!unpack_archive(path, &search->budget, search->diagnostics))
        pass_over(path);
}

static void open_found(struct archive_search *search, const char *path, unsigned nesting)
{
    if (nesting >= DEEPEST_NESTING)
        diagnose(search->diagnostics, SEVERITY_WARNING, path,
                 "not read: it is past the limit of 3 archives, one inside the other");
    else if (archive_starts_with_any(path, may_be_profiling))
        unpack(search, path);
    else if (!is_archive(path)) /* perhaps a rank's, so it must not pass in silence */
        diagnose(search->diagnostics, SEVERITY_WARNING, path,
                 "not read: it is cut, corrupt or no archive");
    else
        diagnose(search->diagnostics, SEVERITY_NOTE, path,
                 "not read: it does not start like profiling data; to read it, name it");
}

// NOLINTNEXTLINE(misc-no-recursion)
static void search_below(struct archive_search *search, const char *path, unsigned depth,
                         unsigned nesting)
{
    name_list names = {0};
    if (enter_folder(&search->walk, path, depth, &names) != VISIT_FIRST)
        return;
    const char *resolved = resolved_path(path);
    intern_text(&search->searched, resolved);
    if (is_capture(path, &names))
        return;
    array_each (name, &names) {
        char *below = path_join(path, *name);
        bool is_checkpoint = ends_with(*name, ".pth.tar"); /* as PyTorch's examples name them */
        bool is_packed = archive_suffix_length(*name) && !is_checkpoint && is_regular(below);
        if (is_packed)
            open_found(search, below, nesting);
        if (is_packed && is_folder(below))
            array_push(&search->archives, below);
        search_below(search, below, depth + 1, nesting + is_packed);
    }
}

/* Each archive on the way, whatever its name. */
static void open_named(struct archive_search *search, const char *path)
{
    for (const char *end = path; *end;) {
        end += strspn(end, "/");
        end += strcspn(end, "/");
        const char *start = format_text("%.*s", (int)(end - path), path);
        if (!is_regular(start) || ends_with(start, ".xlsx") ||
            !(archive_suffix_length(start) || is_archive(start)))
            continue;
        unpack(search, start);
        if (!end[strspn(end, "/")])
            array_push(&search->archives, start);
    }
}

static bool was_searched(const struct archive_search *search, const char *folder)
{
    const char *resolved = resolved_path(folder);
    return find_interned(&search->searched, resolved, strlen(resolved)) != NO_INDEX;
}

/* Whether `copy` has all that is below `packed`, and the input holds it. Searches then pass over
 * `packed`, or else over those parts of it; a capture or a run goes whole or not at all. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool pass_over_copies(const struct archive_search *search, const char *packed,
                             const char *copy, bool is_part, uint32_t *passed)
{
    name_list names = {0};
    if (!is_folder(copy) || (!is_part && is_passed_over(copy, 1)) ||
        same_text(resolved_path(packed), resolved_path(copy)))
        return false;
    list_folder(packed, false, &names);
    bool is_held = is_part || was_searched(search, copy), is_repeated = true;
    bool has_parts = is_part || is_capture_or_run(packed, &names);
    if (has_parts && !is_held)
        return false;
    array_each (name, &names) {
        const char *own = path_join(packed, *name), *other = path_join(copy, *name);
        if (is_folder(own) && (is_repeated || !has_parts))
            is_repeated &= pass_over_copies(search, own, other, has_parts, passed);
        else
            is_repeated = is_repeated && is_held && same_contents(own, other);
    }
    if (is_repeated && !is_part && names.count) {
        pass_over(packed);
        ++*passed;
    }
    return is_repeated;
}

static void compare_with(struct archive_search *search, const char *archive, const char *copy)
{
    uint32_t passed = 0;
    if (is_passed_over(archive, 0))
        return;
    bool is_whole = pass_over_copies(search, archive, copy, false, &passed);
    if (passed)
        diagnose_format(search->diagnostics, SEVERITY_NOTE, archive,
                        "%s is also in %s, and counts once",
                        is_whole ? "what it holds" : "part of it", copy);
}

static const char *parent_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? format_text("%.*s", (int)MAX(slash - path, 1), path) : ".";
}

/* People unpack beside the archive, or into a folder of its name, or pack twice. */
static void count_copies_once(struct archive_search *search, const name_list *paths)
{
    struct interner stems = {0};
    name_list first_of_stem = {0}, named = {0};
    array_each (path, paths) {
        if (search->archives.count && is_folder(*path) && !is_in_archive(*path)) {
            array_push(&named, *path);
            array_push(&named, parent_of(resolved_path(*path)));
        }
    }
    array_each (archive, &search->archives) {
        size_t length = strlen(*archive) - archive_suffix_length(*archive);
        uint32_t stem = intern(&stems, *archive, length);
        compare_with(search, *archive, parent_of(*archive));
        compare_with(search, *archive, interned(&stems, stem));
        if (stem < first_of_stem.count)
            compare_with(search, *archive, first_of_stem.at[stem]);
        else
            array_push(&first_of_stem, *archive);
        array_each (folder, &named)
            if (!same_text(resolved_path(*folder), resolved_path(parent_of(*archive))))
                compare_with(search, *archive, *folder);
    }
}

void open_archives(const name_list *paths, diagnostic_list *diagnostics)
{
    struct archive_search search = {.budget = full_unpack_budget(), .diagnostics = diagnostics};
    pass_over_nothing();
    array_each (path, paths) {
        open_named(&search, *path);
        search_below(&search, *path, 0, is_in_archive(*path));
    }
    count_copies_once(&search, paths);
}

void check_unpacked(const char *folder, diagnostic_list *diagnostics)
{
    if (lost_in_archive(folder))
        diagnose(diagnostics, SEVERITY_WARNING, "",
                 "its archive is damaged, so some of its files may be missing or wrong");
}

const char *sole_capture(const char *path, diagnostic_list *diagnostics)
{
    const name_list paths = {&path, 1, 1};
    capture_list found = {0};
    if (!is_folder(path))
        open_archives(&paths, diagnostics);
    if (is_in_archive(path))
        find_captures(&paths, true, &found, diagnostics);
    if (found.count > 1)
        diagnose_format(diagnostics, SEVERITY_ERROR, path, "holds %u captures; name one, as in %s",
                        found.count, found.at[0].path);
    return diagnostics_reach(diagnostics, SEVERITY_ERROR) ? NULL
           : found.count                                  ? found.at[0].path
                                                          : path;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void gather_loose(struct walk *walk, const char *path, unsigned depth, name_list *files)
{
    name_list names = {0};
    if (enter_folder(walk, path, depth, &names) == VISIT_NO_FOLDER)
        array_push(files, path);
    else if (!is_capture_or_run(path, &names))
        array_each (name, &names)
            gather_loose(walk, path_join(path, *name), depth + 1, files);
}

name_list loose_files(const char *path)
{
    name_list files = {0};
    gather_loose(&(struct walk){0}, path, 0, &files);
    return files;
}
