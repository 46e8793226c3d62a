#include "pipeline/load.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdlib.h>

#include "base/number.h"
#include "io/resources.h"
#include "model/contents.h"
#include "pipeline/load_window.h"
#include "pipeline/memory_need.h"
#include "read/decode/decode.h"
#include "read/import/placement.h"
#include "read/import/runs.h"
#include "read/link/link.h"
#include "read/link/origins.h"

static bool holds_records(const struct profile *profile)
{
    array_each (tally, &profile->tallies)
        if (tally->records)
            return true;
    return false;
}

static bool load_exported(struct profile *profile, const struct exported_run *run)
{
    bool has_named_steps = false;
    bool is_imported = import_run(profile, run);
    /* A look at what a file is, or at the metadata beside it, takes a failure for a no. */
    profile->failed_read = scope_has_failed_read();
    if (profile->failed_read)
        diagnose(&profile->diagnostics, SEVERITY_WARNING, "",
                 "a read failed, so files may have been passed over; try again");
    if (!is_imported)
        return false;
    link_operators(profile);
    link_framework(profile, &(struct rest){0});
    array_each (device, &profile->devices)
        has_named_steps |= device->numbered_steps.count > 0;
    if (!has_named_steps)
        link_origins(profile, &(struct rest){0});
    survey_contents(profile);
    return true;
}

struct loading {
    struct profile *profile;
    const struct found_capture *found;
    struct capture capture;
    struct window_load window;
};

/* False if there is no capture where one was found. */
static bool begin_raw(struct loading *loading)
{
    struct profile *profile = loading->profile;
    *profile = (struct profile){0};
    texts_init(&profile->texts);
    if (loading->found->path == loading->found->run)
        return true;
    list_capture(&loading->capture, loading->found->path, &profile->diagnostics);
    if (loading->capture.folders.count)
        read_metadata(&loading->capture, &profile->setup, &profile->diagnostics);
    return loading->capture.folders.count;
}

/* What decoding freed lies in the heaps of threads that have ended, and would stay resident. */
static void give_back_freed_memory(const struct capture *capture)
{
    enum { WORTH_IT_BYTES = 32 << 20 };
#ifdef M_TRIM_THRESHOLD
    if (capture_bytes(capture) > WORTH_IT_BYTES)
        malloc_trim(0);
#else
    (void)capture;
#endif
}

static void load_whole(struct loading *loading)
{
    struct profile *profile = loading->profile;
    struct rest none = {0};
    if (loading->capture.folders.count) {
        struct records records = {0};
        struct linker *linker = begin_linking(profile, &records, &none);
        decode_capture(&loading->capture, profile, &records, NULL,
                       (struct work_beside){link_host, linker});
        link_devices(linker);
        give_back_freed_memory(&loading->capture);
    }
    if (loading->found->run) {
        struct run run;
        read_run(&run, loading->found->run, &loading->capture, &profile->setup,
                 &profile->diagnostics);
        decode_framework(&run, profile);
        link_operators(profile);
        link_framework(profile, &none);
    }
    link_origins(profile, &none);
}

static void begin_and_load_window(void *argument)
{
    struct loading *loading = argument;
    loading->window.obstacle = "it cannot be listed";
    if (begin_raw(loading))
        load_window(loading->profile, &loading->window);
}

/* In a scope of its own, so that an attempt that fails leaves nothing behind. */
static bool load_in_pieces(struct loading *loading)
{
    struct profile begun = *loading->profile;
    struct capture listed = loading->capture;
    struct cleanup destruction;
    struct scope *scope = scope_begin(scope_threads(), &destruction);
    scope_run_or_abandon(scope, begin_and_load_window, loading);
    if (loading->window.obstacle) {
        *loading->profile = begun;
        loading->capture = listed;
    } else {
        scope_absorb(scope);
    }
    cleanup_pop(&destruction);
    return !loading->window.obstacle;
}

static void refuse(struct loading *loading, uint64_t needed)
{
    const struct window_load *window = &loading->window;
    const struct setup *setup = &loading->profile->setup;
    const char *obstacle = window->is_too_large ? NULL
                           : window->obstacle   ? window->obstacle
                                                : obstacle_to_windows(&loading->capture, setup);
    int64_t milliseconds =
        obstacle ? 0 : nanoseconds_that_fit(&window->work, setup, window->memory_bytes) / 1000000;
    const char *advice =
        obstacle ? format_text("a window would need as much, because %s", obstacle)
        : milliseconds
            ? format_text("read it in windows: for the first, add --time 0-%" PRId64 "ms",
                          milliseconds)
            : "no window of it fits";
    diagnose(&loading->profile->diagnostics, SEVERITY_ERROR, "",
             format_text("%sneeds about %" PRIu64 " MB of memory, but %" PRIu64
                         " MB are available; %s",
                         window->is_too_large ? "the window " : "", needed / 1000000 + 1,
                         window->memory_bytes / 1000000, advice));
}

/* False if it was refused. */
static bool load_capture(struct loading *loading, const struct window_request *request,
                         unsigned heavy_work)
{
    enum { PIECE_BYTES = 6 << 20, FEWEST_PIECES = 16, ALWAYS_FITS = 32 << 20 };
    struct window_load *window = &loading->window;
    const struct setup *setup = &loading->profile->setup;
    const char *asked = getenv("MSPROF_PARSE_PIECE_BYTES"); // NOLINT(concurrency-mt-unsafe)
    *window = (struct window_load){.work = {&loading->capture, loading->found->run, heavy_work},
                                   .request = request};
    uint64_t needed = bytes_needed(&window->work, setup, 1);
    window->memory_bytes = needed <= ALWAYS_FITS ? UINT64_MAX : memory_left();
    if (!asked || !parse_unsigned(asked, &window->piece_bytes)) {
        asked = NULL;
        window->piece_bytes =
            capture_bytes(&loading->capture) / FEWEST_PIECES > PIECE_BYTES ? PIECE_BYTES : 0;
    }
    bool is_tried = window->piece_bytes && request->kind != WINDOW_NONE && !request->of_model;
    if (!is_tried || !load_in_pieces(loading)) {
        if (needed > window->memory_bytes) {
            refuse(loading, window->is_too_large
                                ? bytes_needed(&window->work, setup,
                                               (double)window->kept_pieces / window->pieces)
                                : needed);
            return false;
        }
        load_whole(loading);
    }
    if (asked && is_tried)
        diagnose(&loading->profile->diagnostics, SEVERITY_NOTE, "",
                 window->obstacle ? format_text("read whole, because %s", window->obstacle)
                                  : format_text("read in pieces: %u of %u are kept",
                                                window->kept_pieces, window->pieces));
    return true;
}

bool load_for_window(struct profile *profile, const struct found_capture *found,
                     const struct window_request *request, unsigned heavy_work)
{
    struct loading loading = {.profile = profile, .found = found};
    if (found->exported) {
        texts_init(&profile->texts);
        return load_exported(profile, found->exported);
    }
    if (!begin_raw(&loading) || !load_capture(&loading, request, heavy_work))
        return false;
    profile->contents = HAS_START_TIMES;
    survey_contents(profile);
    profile->setup.placement = NO_PLACEMENT;
    if (found->run_relative)
        read_placement(found->run, &profile->setup.rank, &profile->setup.placement);
    profile->failed_read = scope_has_failed_read();
    if (!holds_records(profile))
        diagnose(&profile->diagnostics, SEVERITY_ERROR, "",
                 "the capture holds no record that can be read");
    return true;
}

bool load_profile(struct profile *profile, const struct found_capture *found)
{
    return load_for_window(profile, found, &(struct window_request){0}, 0);
}

uint64_t estimate_memory(const struct found_capture *found)
{
    enum { OVERHEAD_BYTES = 16 << 20 };
    struct capture capture;
    diagnostic_list reported_when_loaded = {0};
    if (found->exported)
        return OVERHEAD_BYTES + exported_bytes(found->exported);
    list_capture(&capture, found->path, &reported_when_loaded);
    return OVERHEAD_BYTES + capture_bytes(&capture) +
           (found->run ? framework_bytes(found->run) : 0);
}
