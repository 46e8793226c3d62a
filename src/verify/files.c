#include "verify/files.h"

#include <errno.h>
#include <stdlib.h>

#include "base/sort.h"
#include "base/texts.h"
#include "export/exporter.h"
#include "export/manifest.h"
#include "io/mounts.h"
#include "read/capture/find.h"
#include "verify/readers.h"

enum { STAMP_DIGITS = 14 };

static const char DIGITS[] = "0123456789", SET_ASIDE[] = ".set-aside";

struct output_search {
    output_list outputs;
    name_list *problems;
};

/* Takes slice, stamp, rank, and the older names' device, model and iteration off the end. */
static void parse_name(const char *name, struct exported_output *output)
{
    char *stem = format_text("%s", name);
    if (ends_with(stem, ".gz"))
        stem[strlen(stem) - strlen(".gz")] = '\0';
    char *dot = strrchr(stem, '.');
    const char *extension = format_text("%s", dot ? dot : "");
    for (char *cut = dot; cut; cut = strrchr(stem, '_')) {
        size_t digits = strspn(cut + 1, DIGITS);
        if (cut != dot && (cut[1 + digits] || !digits) && !same_text(cut, "_slice"))
            break;
        if (same_text(cut, "_slice") && starts_with(name + (cut - stem), "_slice_"))
            output->slice = (uint32_t)strtoul(name + (cut - stem) + strlen("_slice_"), NULL, 10);
        if (digits == STAMP_DIGITS)
            output->stamp = format_text("%s", cut + 1);
        *cut = '\0';
    }
    output->kind = format_text("%s%s", stem, extension);
    output->read =
        same_text(extension, ".csv")  ? read_csv_rows
        : same_text(extension, ".db") ? read_database_rows
        : matches_any("communication.json|communication_matrix.json", output->kind)
            ? read_nested_rows
        : matches_any("msprof.json|trace_view.json|step_trace.json|msprof_tx.json", output->kind)
            ? read_timeline_rows
            : NULL;
}

/* A name without a stamp is the framework's too, so there the bytes decide. */
static bool is_listed(const listed_files *listed, const char *name, const char *path, bool by_bytes)
{
    array_each (file, listed) {
        struct fingerprint print = {0};
        if (same_text(basename(file->name), name))
            return !by_bytes || !file->has_print ||
                   (fingerprint_file(located(path), &print) &&
                    same_fingerprint(print, file->print));
    }
    return false;
}

/* Each slice is stamped when it is written, so the stamps of one output may differ. */
static bool continues(const struct exported_output *output, const struct exported_output *file)
{
    return output->is_ours == file->is_ours && same_text(output->kind, file->kind) &&
           file->slice > output->slice;
}

DEFINE_ORDER(as_written, struct exported_output,
             !same_text(a->kind, b->kind)     ? strcmp(a->kind, b->kind) < 0
             : !same_text(a->stamp, b->stamp) ? strcmp(a->stamp, b->stamp) < 0
                                              : a->slice < b->slice)

static void join_slices(struct output_search *search, output_list *files)
{
    array_sort(files, as_written);
    array_each (file, files) {
        struct exported_output *last = file == files->at ? NULL : array_last(&search->outputs);
        if (last && continues(last, file)) {
            array_push(&last->slices, file->slices.at[0]);
            last->slice = file->slice;
        } else {
            array_push(&search->outputs, *file);
        }
    }
}

static void search_folder(struct output_search *search, const char *root,
                          struct exported_output place, const char *manifest_folder)
{
    const char *folder = path_join(root, place.folder);
    name_list names = {0};
    int error = list_folder(folder, false, &names);
    if (error && error != ENOENT && error != ENOTDIR)
        say(search->problems, "%s cannot be listed: %s", place.folder, file_problem(error));
    const char *manifest = path_join(path_join(root, manifest_folder), "manifest.json");
    struct earlier_export earlier = read_manifest(manifest, manifest_folder);
    struct stat status;
    if (!earlier.is_ours && path_status(manifest, &status) == 0) {
        say(search->problems,
            "%s/manifest.json cannot be read, so nothing tells whose the files of %s are",
            manifest_folder, *place.folder ? place.folder : "the capture's folder");
        return;
    }
    output_list files = {0};
    bool is_top = !same_text(place.folder, manifest_folder);
    array_each (name, &names) {
        struct exported_output found = place;
        const char *path = path_join(folder, *name);
        found.stamp = "";
        parse_name(*name, &found);
        if (is_top ? !same_text(found.kind, "msprof.db")
                   : !matches_any("*.csv|*.json|*.db", found.kind) ||
                         same_text(*name, "manifest.json") || is_folder(path))
            continue;
        found.is_analysis =
            !found.is_of_run && matches_any("communication*.json|communication*.db", found.kind);
        found.is_ours = is_listed(&earlier.files, *name, path, !*found.stamp);
        array_push(&found.slices, path);
        array_push(&files, found);
    }
    join_slices(search, &files);
}

static void search_exports(struct output_search *search, const char *root, bool is_of_run)
{
    const char *text = is_of_run ? RUN_OUTPUT_FOLDER : OUTPUT_FOLDER;
    struct exported_output place = {.folder = text, .device = ON_HOST, .is_of_run = is_of_run};
    search_folder(search, root, place, text);
    if (!is_of_run) {
        place.folder = "";
        search_folder(search, root, place, text);
        place.folder = "analyze";
        search_folder(search, root, place, place.folder);
    }
    /* Our own export moves the vendor's files aside. */
    name_list moves = {0};
    list_folder(path_join(root, SET_ASIDE), false, &moves);
    array_each (move, &moves) {
        place.folder = path_join(SET_ASIDE, *move);
        place.move++;
        if (!(*move)[strspn(*move, DIGITS)])
            search_folder(search, root, place, place.folder);
    }
}

static void search_older_layout(struct output_search *search, const char *capture)
{
    static const char *const FOLDERS[] = {"timeline", "summary"};
    name_list sides = {0};
    list_folder(capture, false, &sides);
    array_each (side, &sides) {
        uint32_t device = 0;
        bool is_device = parse_device_folder(*side, &device);
        for (size_t i = 0; i < COUNT_OF(FOLDERS) && (is_device || same_text(*side, "host")); i++) {
            struct exported_output place = {.folder = path_join(*side, FOLDERS[i]),
                                            .device = is_device ? (int32_t)device : ON_HOST,
                                            .is_older_layout = true};
            search_folder(search, capture, place, place.folder);
        }
    }
}

static bool shows_times(const struct exported_output *output)
{
    return matches_any("msprof.json|trace_view.json|op_summary.csv", output->kind);
}

DEFINE_ORDER(times_first, struct exported_output, shows_times(a) > shows_times(b))

output_list list_outputs(const char *capture, const char *run, name_list *problems)
{
    struct output_search search = {.problems = problems};
    if (capture) {
        search_exports(&search, capture, false);
        search_older_layout(&search, capture);
    }
    if (run)
        search_exports(&search, run, true);
    array_each (output, &search.outputs)
        array_each (other, &search.outputs)
            output->age += other->folder == output->folder && !other->is_ours &&
                           !other->is_older_layout && same_text(other->kind, output->kind) &&
                           strcmp(other->stamp, output->stamp) > 0;
    array_sort(&search.outputs, times_first);
    return search.outputs;
}
