#include "read/import/runs.h"

#include "base/names.h"
#include "base/number.h"
#include "base/sort.h"
#include "io/mounts.h"
#include "io/walk.h"

enum { STAMP_DIGITS = 14 };

struct run_search {
    struct walk walk;
    struct interner folders, files, listed;
    ARRAY(bool) with_metadata; /* by listed folder */
    /* By folder: the runs whose files lie in it, or in the folders that profilers make in it. */
    ARRAY(index_array) homes;
    exported_run_list runs;
    const char *top; /* the path being searched */
    const char *encoding;
    uint32_t argument;
    struct path_finding *finding;
};

/* As the user would spell it, where that is possible. */
static const char *parent_of(const char *path)
{
    size_t end = strlen(path);
    while (end > 1 && path[end - 1] == '/')
        end--;
    const char *plain = format_text("%.*s", (int)end, path), *name = basename(plain);
    if (same_text(name, ".") || same_text(name, ".."))
        return resolved_path(path_join(plain, ".."));
    return name == plain ? "." : format_text("%.*s", (int)MAX(1, name - plain - 1), plain);
}

static bool is_output_folder(const char *name)
{
    return any_word(same_text, name, "ASCEND_PROFILER_OUTPUT", "mindstudio_profiler_output",
                    "analyze");
}

/* Whether the folder is a framework's, with one capture in it. */
static bool holds_one_capture(const char *folder)
{
    name_list names = {0};
    uint32_t captures = 0;
    if (!is_folder(path_join(folder, "ASCEND_PROFILER_OUTPUT")))
        return false;
    list_folder(folder, false, &names);
    array_each (name, &names)
        captures += starts_with(*name, "PROF_");
    return captures == 1;
}

/* Where a folder's files belong. */
struct place {
    const char *home, *capture; /* the same, unless the capture lies in a framework's folder */
    bool is_profilers;          /* a profiler made the folder, so it holds one run */
    bool is_by_iteration;       /* until 2023, each device and iteration had files of its own */
};

static struct place place_of(const char *folder)
{
    const char *name = basename(resolved_path(folder));
    struct place place = {.capture = folder, .is_profilers = is_output_folder(name)};
    if (same_text(name, "timeline") || same_text(name, "summary"))
        place.is_by_iteration = starts_with(basename(resolved_path(parent_of(folder))), "device_");
    if (place.is_by_iteration)
        place.capture = parent_of(parent_of(folder));
    else if (place.is_profilers)
        place.capture = parent_of(folder);
    place.home = place.capture;
    if (starts_with(basename(resolved_path(place.capture)), "PROF_")) {
        place.is_profilers = true;
        if (holds_one_capture(parent_of(place.capture)))
            place.home = parent_of(place.capture);
    }
    return place;
}

/* A file's name, taken apart: op_summary_slice_2_20260402160352.csv.gz. */
struct name_parts {
    const char *stem; /* without the rest, and without its extensions */
    uint64_t stamp, slice;
    bool is_slice;
};

static struct name_parts split_name(const char *path)
{
    struct name_parts parts = {0};
    struct buffer stem = {0};
    for (const char *at = basename(path); *at && *at != '.';) {
        const char *number = at + (starts_with(at, "_slice_") ? strlen("_slice_") : 1);
        size_t digits = *at == '_' ? strspn(number, "0123456789") : 0;
        if (digits && number > at + 1 && scan_unsigned(&number, &parts.slice)) {
            parts.is_slice = true;
            at = number;
        } else if (digits == STAMP_DIGITS && scan_unsigned(&number, &parts.stamp)) {
            at = number;
        } else {
            put_char(&stem, *at++);
        }
    }
    parts.stem = buffer_text(&stem);
    return parts;
}

/* The vendor stamps each slice as it is written, so those of one export may differ a little. */
static bool is_another_slice(const name_list *files, struct name_parts new)
{
    array_each (file, files) {
        struct name_parts old = split_name(*file);
        if (!new.is_slice || !old.is_slice || old.slice == new.slice ||
            !same_text(old.stem, new.stem))
            return false;
    }
    return true;
}

static void supersede(struct exported_run *run, name_list *files, const char *path)
{
    struct name_parts new = split_name(path);
    uint32_t kept = 0;
    bool is_newest = true;
    array_each (file, files) {
        struct name_parts old = split_name(*file);
        bool clashes = !old.is_slice || !new.is_slice || old.slice == new.slice;
        is_newest &= !clashes || new.stamp > old.stamp;
    }
    array_each (file, files) {
        struct name_parts old = split_name(*file);
        if (is_newest && (!old.is_slice || !new.is_slice || old.slice == new.slice))
            array_push(&run->superseded, *file);
        else
            files->at[kept++] = *file;
    }
    files->count = kept;
    array_push(is_newest ? files : &run->superseded, path);
}

/* False if the run has such a file already, and this one is of another run. */
static bool join_run(struct exported_run *run, uint32_t format, const char *path,
                     const struct place *place)
{
    name_list *files = &run->files[format];
    struct name_parts new = split_name(path);
    if (place->is_by_iteration || is_another_slice(files, new)) {
        array_push(files, path);
        return true;
    }
    struct name_parts old = split_name(files->at[0]);
    bool is_same_export = old.stamp == new.stamp &&same_text(old.stem, new.stem);
    if (!is_same_export && !(place->is_profilers &&
                             (same_text(old.stem, new.stem) || !strpbrk(new.stem, "0123456789"))))
        return false;
    supersede(run, files, path);
    return true;
}

static const char *relative_to(const char *top, const char *path)
{
    const char *rest = starts_with(path, top) ? path + strlen(top) : "";
    rest += strspn(rest, "/");
    return *rest ? rest : basename(resolved_path(path));
}

/* Thousands of runs may share a folder, which is then listed once. */
static bool has_metadata(struct run_search *search, const char *home)
{
    uint32_t index = intern_text(&search->listed, home);
    if (index == search->with_metadata.count) {
        name_list names = {0};
        list_folder(home, false, &names);
        bool found = array_find(name, &names,
                                starts_with(*name, "profiler_") || starts_with(*name, "device_") ||
                                    same_text(*name, "ASCEND_PROFILER_OUTPUT"));
        array_push(&search->with_metadata, found);
    }
    return search->with_metadata.at[index];
}

static struct exported_run *new_run(struct run_search *search, const char *path, const char *home)
{
    return array_add(&search->runs,
                     (struct exported_run){.path = path,
                                           .folder = home,
                                           .has_metadata = has_metadata(search, home),
                                           .encoding = search->encoding,
                                           .relative = relative_to(search->top, path),
                                           .argument = search->argument});
}

static void note_part(struct exported_run *run, const char *folder)
{
    const char *resolved = resolved_path(folder);
    if (!list_holds(&run->parts, resolved))
        array_push(&run->parts, resolved);
}

static void add_to_home(struct run_search *search, const struct place *place, uint32_t format,
                        const char *path, bool was_named)
{
    enum { MOST_TRIED = 64 };
    const char *key = resolved_path(place->home);
    uint32_t index = intern_text(&search->folders, key);
    index_array *runs = interned_element(index, &search->homes, (index_array){0});
    struct exported_run *run = NULL;
    for (uint32_t i = runs->count - MIN(runs->count, MOST_TRIED); i < runs->count && !run; i++)
        if (join_run(&search->runs.at[runs->at[i]], format, path, place))
            run = &search->runs.at[runs->at[i]];
    if (!run) {
        array_push(runs, search->runs.count);
        run = new_run(search, was_named || runs->count > 1 ? path : place->home, place->home);
        array_push(&run->files[format], path);
    }
    if (!was_named) {
        note_part(run, place->home);
        note_part(run, place->capture);
    }
}

/* An export's lesser timelines only repeat parts of its main one, whatever the folder is called. */
static bool may_be_ours(const char *name)
{
    return any_word(ends_with, name, ".csv", ".json", ".db", ".csv.gz", ".json.gz") &&
           !starts_with(name, "profiler_") &&
           !(strstr(name, ".json") && any_word(starts_with, name, "step_trace_", "msprof_tx_"));
}

/* In a profiler's folder, files are known by their names alone. `place` is found when needed. */
static void add_file(struct run_search *search, const char *path, struct place *place,
                     bool was_named)
{
    const char *seems = NULL;
    uint32_t by_name = format_by_name(basename(path)), format = by_name;
    if (by_name == NO_INDEX && !was_named && !may_be_ours(basename(path)))
        return;
    if (!place->home)
        *place = place_of(parent_of(path));
    if (was_named || (by_name == NO_INDEX && !place->is_profilers && !place->is_by_iteration))
        format = format_by_content(path, search->encoding, &seems);
    format = format == NO_INDEX ? by_name : format;
    if (format == NO_INDEX && was_named && ends_with(path, ".json") && !seems)
        seems = "not a summary, nor an exported file that is known; save one with: msprof-parse "
                "summary PATH --format json";
    if (format == NO_INDEX) {
        if (seems && !search->finding->seems && (was_named || starts_with(seems, "seems")))
            search->finding->seems =
                was_named ? seems : format_text("%s: %s", relative_to(search->top, path), seems);
        return;
    }
    if (!EXPORTED_FORMAT[format]->is_companion)
        search->finding->has_run = true;
    else if (!search->finding->seems)
        search->finding->seems =
            format_text("%s only completes the kernel_details.csv or op_summary.csv of its run",
                        basename(path));
    const char *whole = resolved_path(path);
    uint32_t known = search->files.entries.count;
    if (intern_text(&search->files, whole) < known)
        return;
    if (format == by_name && !EXPORTED_FORMAT[format]->stands_alone) {
        add_to_home(search, place, format, path, was_named);
        return;
    }
    struct exported_run *own = new_run(search, path, place->home);
    array_push(&own->files[format], path);
}

/* It holds only raw data, or only repeats what lies beside it. */
static bool is_not_searched(const char *folder, const char *name)
{
    const char *parent = basename(folder);
    return same_text(name, "FRAMEWORK") || same_text(name, REEXPORT_FOLDER) ||
           ((same_text(parent, "host") || starts_with(parent, "device_")) &&
            !same_text(name, "timeline") && !same_text(name, "summary"));
}

// NOLINTNEXTLINE(misc-no-recursion)
static void search_folder(struct run_search *search, const char *path, unsigned depth)
{
    name_list names = {0};
    struct place place = {0};
    if (enter_folder(&search->walk, path, depth, &names) == VISIT_AGAIN && !depth)
        search->finding->has_run |= search->runs.count > 0;
    array_each (name, &names) {
        if (is_not_searched(path, *name))
            continue;
        const char *below = path_join(path, *name);
        if (is_folder(below))
            search_folder(search, below, depth + 1);
        else
            add_file(search, below, &place, false);
    }
}

DEFINE_ORDER(slice_before, char *, split_name(*a).slice < split_name(*b).slice)

/* NULL if it has only files that cannot stand by themselves. */
static const char *main_file(const struct exported_run *run)
{
    for (uint32_t format = 0; format < EXPORTED_FORMATS; format++)
        if (run->files[format].count && !EXPORTED_FORMAT[format]->is_companion)
            return run->files[format].at[0];
    return NULL;
}

exported_run_list find_exported_runs(const name_list *paths, const char *encoding,
                                     struct path_finding *findings)
{
    struct run_search search = {.encoding = encoding};
    array_each (path, paths) {
        search.top = *path;
        search.argument = array_index(paths, path);
        search.finding = &findings[search.argument];
        if (is_folder(*path))
            search_folder(&search, *path, 0);
        else
            add_file(&search, *path, &(struct place){0}, true);
    }
    array_each (home, &search.homes) { /* runs that share a folder go by their files */
        struct exported_run *first = &search.runs.at[home->at[0]];
        if (home->count > 1 && main_file(first)) {
            first->path = main_file(first);
            first->relative = relative_to(paths->at[first->argument], first->path);
        }
    }
    exported_run_list runs = {0};
    array_each (run, &search.runs) {
        for (uint32_t format = 0; format < EXPORTED_FORMATS; format++)
            array_sort(&run->files[format], slice_before);
        if (main_file(run))
            array_push(&runs, *run);
    }
    return runs;
}
