#include "tools/optune/inputs.h"

#include <errno.h>
#include <fnmatch.h>

#include "base/sort.h"
#include "base/texts.h"
#include "io/mounts.h"
#include "io/walk.h"
#include "tools/optune/blocks.h"

enum { HEAD_BYTES = 64 << 10, TAIL_BYTES = 4096 };

static const char BIN_NAME[] = "visualize_data.bin", TRACE_NAME[] = "trace.json";

enum file_kind { FILE_BLOCKS, FILE_TRACE, FILE_FOREIGN, FILE_BROKEN };

struct input_identity {
    enum file_kind kind;
    const char *why_not; /* of the last two kinds */
};

#define NO_MARK "no \"profilingType\":\"op\"; it seems to be "

static void identify_root(void *context, const struct node *root)
{
    struct input_identity *identity = context;
    const struct node *first = first_of(root);
    *identity = (struct input_identity){FILE_FOREIGN, NULL};
    if (same_text(member_text(root, "profilingType"), "op"))
        identity->kind = FILE_TRACE;
    else if (member(root, "traceEvents") || (root->kind == NODE_ARRAY && member(first, "ph")))
        identity->why_not =
            NO_MARK "the timeline of a whole program, for Insight or Perfetto; "
                    "`msprof-parse summary` reads the capture that it was exported from";
    else if (member(root, "format_version"))
        identity->why_not =
            NO_MARK "a result of msprof-parse; `msprof-parse diff` reads saved summaries";
    else if (member(first, "collective") || member(first, "p2p"))
        identity->why_not = NO_MARK "a communication analysis; `msprof-parse cluster` reads the "
                                    "folder that holds it";
    else if (member(root, "DeviceInfo") || member(root, "ai_core_profiling") ||
             member(root, "result_dir"))
        identity->why_not = NO_MARK "a capture's metadata; `msprof-parse info` and "
                                    "`msprof-parse export` read the capture's folder";
    else
        identity->why_not = NO_MARK "other JSON, which no command of msprof-parse reads";
}

/* A tool that saved the file again may have put the mark behind the events. */
static bool has_mark(const char *tail)
{
    static const char KEY[] = "\"profilingType\"";
    const char *key = strstr(tail, KEY);
    return key && starts_with(key + strlen(KEY) + strspn(key + strlen(KEY), ": \t\r\n"), "\"op\"");
}

static struct input_identity identify_json(const char *path, uint64_t size, const char *tail)
{
    static const struct taker TAKERS[] = {{NULL, identify_root}};
    struct input_identity identity = {FILE_BROKEN, NULL};
    struct stream_result result =
        stream_json((struct extent){path, 0, MIN(size, HEAD_BYTES)}, TAKERS, &identity);
    if (identity.kind == FILE_TRACE || (identity.kind == FILE_FOREIGN && has_mark(tail)))
        return (struct input_identity){FILE_TRACE, NULL};
    if (identity.kind == FILE_BROKEN)
        identity.why_not = "neither a visualize_data.bin nor JSON; if it is a trace of the host's "
                           "scheduler, `msprof-parse host` reads it";
    else if (result.problem && result.problem_offset < HEAD_BYTES)
        identity = (struct input_identity){
            FILE_BROKEN, format_text("%s, before any \"profilingType\":\"op\"", result.problem)};
    return identity;
}

/* From its two ends alone. */
static struct input_identity identify(const char *path)
{
    char head[16] = "", tail[TAIL_BYTES + 1] = "";
    uint64_t size;
    int descriptor = open_regular(path, &size);
    if (descriptor < 0)
        return (struct input_identity){FILE_BROKEN, file_problem(errno)};
    ssize_t got = read_at(descriptor, head, sizeof head - 1, 0);
    int error = errno;
    read_at(descriptor, tail, TAIL_BYTES, size - MIN(size, TAIL_BYTES));
    close_descriptor(&descriptor);
    if (got <= 0)
        return (struct input_identity){FILE_BROKEN, got ? file_problem(error) : "empty"};
    if (starts_with_block(head, (size_t)got))
        return (struct input_identity){FILE_BLOCKS, NULL};
    if (starts_with(head, "\xFF\xFE") || starts_with(head, "\xFE\xFF"))
        return (struct input_identity){FILE_BROKEN, "saved as UTF-16 instead of UTF-8"};
    if (starts_with(head, "\x1F\x8B"))
        return (struct input_identity){FILE_BROKEN, "compressed with gzip; unpack it first"};
    struct input_identity identity = identify_json(path, size, tail);
    if (identity.kind != FILE_TRACE && ends_with(path, ".csv"))
        identity.why_not =
            "a CSV file; if `msprof op` wrote it, give the .bin or trace.json beside it";
    return identity;
}

static bool is_core_name(const char *name)
{
    return fnmatch("core[0-9]*.*core[0-9]*", name, 0) == 0;
}

/* Both go by the real path, so that the answer does not depend on the working folder. */
const char *core_of_trace(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *folder =
        basename(resolved_path(slash ? format_text("%.*s/", (int)(slash - path), path) : "."));
    return is_core_name(folder) ? folder : NULL;
}

const char *kernel_of_path(const char *path)
{
    name_list parts = split_list(resolved_path(path), "/");
    const char *kernel = NULL;
    bool in_run = false;
    for (uint32_t i = 1; i < parts.count; i++) {
        if (starts_with(parts.at[i - 1], "OPPROF_"))
            in_run = true;
        else if (in_run && !parts.at[i][strspn(parts.at[i], "0123456789")])
            kernel = parts.at[i - 1];
    }
    return kernel;
}

struct pending_folder {
    const char *relative;
    unsigned depth;
};

struct operator_search {
    const char *root;
    ARRAY(struct pending_folder) folders; /* visited in order */
    struct walk walk;
    operator_files_list found;
};

/* A file with the vendor's name deserves a word when it is passed over. */
static bool is_trace(struct operator_search *search, const char *path, bool expected)
{
    struct input_identity identity = identify(path);
    if (expected && identity.why_not)
        diagnose(search->walk.diagnostics,
                 identity.kind == FILE_BROKEN ? SEVERITY_WARNING : SEVERITY_NOTE, path,
                 identity.why_not);
    return identity.kind == FILE_TRACE;
}

static void visit_file(struct operator_search *search, const char *relative, const char *name,
                       struct operator_files *usual)
{
    const char *path = path_join(search->root, relative);
    struct operator_files alone = {.path = path, .relative = relative};
    if (same_text(name, BIN_NAME))
        usual->bin = path;
    else if (same_text(name, TRACE_NAME))
        usual->trace = is_trace(search, path, true) ? path : NULL;
    else if (ends_with(name, ".bin") && identify(path).kind == FILE_BLOCKS)
        alone.bin = path; /* dump/ holds other .bin files */
    else if (ends_with(name, ".json") && is_trace(search, path, false))
        alone.trace = path;
    else
        report_broken_link(&search->walk, path);
    if (alone.bin || alone.trace)
        array_push(&search->found, alone);
}

DEFINE_ORDER(core_before, const char *, strverscmp(*a, *b) < 0)

static void visit_folder(struct operator_search *search, struct pending_folder folder)
{
    const char *path = path_join(search->root, folder.relative);
    struct operator_files usual = {.relative = folder.relative};
    name_list names = {0};
    enter_folder(&search->walk, path, folder.depth, &names);
    array_each (name, &names) {
        const char *child = path_join(path, *name), *relative = path_join(folder.relative, *name);
        struct stat status;
        if (!is_folder(child)) {
            visit_file(search, relative, *name, &usual);
        } else if (is_core_name(*name) && path_status(path_join(child, BIN_NAME), &status) != 0) {
            const char *trace = path_join(child, TRACE_NAME);
            if (lstat(located(trace), &status) == 0 && is_trace(search, trace, true))
                array_push(&usual.core_traces, trace);
        } else {
            array_push(&search->folders, (struct pending_folder){relative, folder.depth + 1});
        }
    }
    array_sort(&usual.core_traces, core_before);
    usual.path = usual.bin ? usual.bin : usual.trace ? usual.trace : path;
    if (usual.bin || usual.trace || usual.core_traces.count)
        array_push(&search->found, usual);
}

static void take_file(struct operator_search *search, const char *path)
{
    struct input_identity identity = identify(path);
    struct operator_files files = {.path = path, .relative = ""};
    char first;
    if (identity.kind == FILE_TRACE)
        files.trace = path;
    else if (identity.kind == FILE_BLOCKS ||
             (ends_with(path, ".bin") && read_start(path, &first, 1) > 0))
        files.bin = path; /* blocks may follow a damaged first header */
    if (files.bin || files.trace)
        array_push(&search->found, files);
    else
        diagnose(search->walk.diagnostics, SEVERITY_ERROR, path, identity.why_not);
}

DEFINE_ORDER(path_before, struct operator_files, strverscmp(a->path, b->path) < 0)

operator_files_list find_operator_files(const char *path, uint32_t enough,
                                        diagnostic_list *diagnostics)
{
    struct operator_search search = {.root = path, .walk.diagnostics = diagnostics};
    if (!is_folder(path)) {
        take_file(&search, path);
        return search.found;
    }

    array_push(&search.folders, (struct pending_folder){"", 0});
    for (uint32_t i = 0; i < search.folders.count && search.found.count < enough; i++)
        visit_folder(&search, search.folders.at[i]);
    if (!search.found.count)
        diagnose(diagnostics, SEVERITY_ERROR, path,
                 "holds no visualize_data.bin or trace.json of `msprof op`; for a capture, use "
                 "`msprof-parse summary`");
    array_sort(&search.found, path_before);
    return search.found;
}

bool is_tuning_input(const char *path)
{
    diagnostic_list ignored = {0};
    return find_operator_files(path, 1, &ignored).count > 0;
}
