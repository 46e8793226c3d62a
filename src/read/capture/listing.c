#include "read/capture/capture.h"

#include <errno.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/texts.h"
#include "io/mounts.h"
#include "read/capture/find.h"

/* Each device is linked against all of the host's records. */
enum { MOST_DEVICES = 64 };

struct listed_name {
    const char *stem;
    bool is_static, is_sliced;
    struct slice slice;
};

static bool cut_suffix(char *text, const char *suffix)
{
    bool found = ends_with(text, suffix);
    if (found)
        text[strlen(text) - strlen(suffix)] = '\0';
    return found;
}

/* [aging.|unaging.]STEM[.DEVICE].slice_N[.done] */
static struct listed_name parse_name(const struct folder *folder, const char *data,
                                     const char *name)
{
    static const char SLICE[] = ".slice_";
    char *file = format_text("%s", name);
    struct listed_name entry = {.slice = {.name = file, .has_done = cut_suffix(file, ".done")}};
    char *stem = format_text("%s", file), *last = strrchr(stem, '.');
    entry.is_sliced = last && starts_with(last, SLICE) &&
                      parse_unsigned(last + strlen(SLICE), &entry.slice.number);
    if (entry.is_sliced)
        *last = '\0';
    last = strrchr(stem, '.');
    if (folder->device != NO_INDEX && last && last[1] && !last[1 + strspn(last + 1, "0123456789")])
        *last = '\0';
    entry.is_static = starts_with(stem, "unaging.");
    entry.stem = entry.is_static || starts_with(stem, "aging.") ? strchr(stem, '.') + 1 : stem;
    entry.slice.has_data = !entry.slice.has_done;
    struct stat status;
    char *path = path_join(data, name);
    if (entry.slice.has_data && path_status(path, &status) == 0)
        entry.slice.bytes = (uint64_t)status.st_size;
    memory_release(path);
    return entry;
}

static int compare_streams(const struct listed_name *a, const struct listed_name *b)
{
    int order = strcmp(a->stem, b->stem);
    return order ? order : (b->is_static - a->is_static) * 2 + (b->is_sliced - a->is_sliced);
}

DEFINE_ORDER(entry_before, struct listed_name,
             compare_streams(a, b) ? compare_streams(a, b) < 0 : a->slice.number < b->slice.number)

static void list_streams(struct folder *folder, diagnostic_list *diagnostics)
{
    const char *data = path_join(folder->path, "data");
    name_list names = {0};
    int error = list_folder(data, false, &names);
    if (error && error != ENOENT) /* archives drop empty folders */
        diagnose(diagnostics, SEVERITY_WARNING, path_join(folder->name, "data"),
                 format_text("%s; its records are missing", file_problem(error)));
    ARRAY(struct listed_name) entries = {0};
    array_each (name, &names)
        if (!ends_with(*name, ".complete")) /* the vendor's exporter leaves these */
            array_push(&entries, parse_name(folder, data, *name));
    array_sort(&entries, entry_before);
    array_each (entry, &entries) {
        if (entry == entries.at || compare_streams(entry - 1, entry))
            array_push(&folder->streams, (struct data_stream){.stem = entry->stem,
                                                              .is_static = entry->is_static,
                                                              .is_sliced = entry->is_sliced});
        struct data_stream *stream = array_last(&folder->streams);
        struct slice *twin = stream->slices.count ? array_last(&stream->slices) : NULL;
        stream->bytes += entry->slice.bytes;
        if (twin && same_text(twin->name, entry->slice.name)) {
            twin->has_data = twin->has_done = true;
            twin->bytes += entry->slice.bytes;
        } else {
            array_push(&stream->slices, entry->slice);
        }
    }
    array_each (stream, &folder->streams)
        drop_repeated_slices(folder, stream, diagnostics);
    array_release(&entries);
}

DEFINE_ORDER(folder_before, struct folder, a->device + 1 < b->device + 1)

void list_capture(struct capture *capture, const char *path, diagnostic_list *diagnostics)
{
    *capture = (struct capture){.path = path};
    name_list names = {0};
    int error = list_folder(path, false, &names);
    array_each (name, &names) {
        struct folder folder = {*name, path_join(path, *name), "", .device = NO_INDEX};
        bool is_device = parse_device_folder(*name, &folder.device);
        if (is_device)
            folder.suffix = format_text(".%u", folder.device);
        if ((is_device || same_text(*name, "host")) && is_folder(folder.path))
            array_push(&capture->folders, folder);
    }
    if (!capture->folders.count)
        diagnose(diagnostics, SEVERITY_ERROR, "",
                 error ? file_problem(error) : "not a capture: it holds no host/ or device_N/");
    array_sort(&capture->folders, folder_before);
    uint32_t devices = 0, most = MOST_DEVICES;
    most += capture->folders.count && capture->folders.at[0].device == NO_INDEX;
    if (capture->folders.count > most) {
        diagnose_count(
            diagnostics, SEVERITY_WARNING, capture->folders.at[most].name,
            capture->folders.count - most,
            format_text("beyond the limit of %d devices; it is in no output", MOST_DEVICES));
        capture->folders.count = most;
    }
    array_each (folder, &capture->folders) {
        if (folder->device != NO_INDEX)
            folder->device = devices++;
        list_streams(folder, diagnostics);
    }
}

uint64_t capture_bytes(const struct capture *capture)
{
    uint64_t bytes = 0;
    array_each (folder, &capture->folders)
        array_each (stream, &folder->streams)
            bytes += stream->bytes;
    return bytes;
}
