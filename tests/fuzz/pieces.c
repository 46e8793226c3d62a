/* A window that is read in pieces must be the window that is cut from the whole capture. */
#include <stdlib.h>

#include "analyze/window.h"
#include "io/fingerprint.h"
#include "pipeline/load.h"
#include "target.h"

/* Bits of the options. Reading the whole as well would halve the number of executions. */
enum { WINDOW_BITS = 3, SIZE_SHIFT = 2, SIZE_BITS = 3, SMALLEST_PIECE = 2000, COMPARED_BITS = 48 };

static const struct window_request WINDOWS[WINDOW_BITS + 1] = {
    {WINDOW_STEPS, "step", .first_step = 2, .last_step = 2},
    {WINDOW_STEPS, "steps", .first_step = 3, .last_step = 4},
    {WINDOW_TIME, "time", .time = {130000, 1700000}},
    {WINDOW_RANGE, "range", .range = "phase3"},
};

static void add_number(struct fingerprint *print, int64_t number)
{
    fingerprint_add(print, &number, sizeof number);
}

static void add_name(struct fingerprint *print, const struct profile *profile, text_id name)
{
    fingerprint_add(print, profile_text(profile, name), strlen(profile_text(profile, name)) + 1);
}

/* Of what depends on the parts that are not read: ids, names and counters. */
static struct fingerprint print_of_work(const struct profile *profile)
{
    struct fingerprint print = {0};
    array_each (device, &profile->devices) {
        array_each (task, &device->tasks) {
            const struct numbered_step *step = step_of_task(device, task);
            add_number(&print, task->start);
            add_number(&print, task->batch);
            add_number(&print, task->counters != NO_INDEX);
            add_number(&print, step ? (int64_t)step->number : -1);
            add_number(&print, launch_number(profile, task->launch));
            add_number(&print, call_number(profile, launch_of(profile, task)->call));
            add_name(&print, profile, task_name(profile, task));
        }
        array_each (collective, &device->collectives)
            add_name(&print, profile, collective->name);
    }
    return print;
}

/* False if it is refused. Pieces of 0 bytes stand for the whole. */
static bool load_and_cut(struct profile *profile, const struct found_capture *found,
                         const struct window_request *window, unsigned piece_bytes)
{
    // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread
    setenv("MSPROF_PARSE_PIECE_BYTES", format_text("%u", piece_bytes), true);
    if (load_for_window(profile, found, window, 0) &&
        !diagnostics_reach(&profile->diagnostics, SEVERITY_ERROR))
        apply_window(profile, window);
    return !diagnostics_reach(&profile->diagnostics, SEVERITY_ERROR);
}

static void compare_with_whole(const struct trial *trial, const struct found_capture *found)
{
    const struct window_request *window = &WINDOWS[trial->options & WINDOW_BITS];
    struct profile cheap = {0}, whole = {0};
    bool is_cut = load_and_cut(&cheap, found, window,
                               SMALLEST_PIECE * (1U + (trial->options >> SIZE_SHIFT & SIZE_BITS)));
    if (!(trial->is_deep || !(trial->options & COMPARED_BITS)) ||
        !array_find(said, &cheap.diagnostics, starts_with(said->cause, "read in pieces")))
        return;
    require(is_cut == load_and_cut(&whole, found, window, 0), "both are refused, or neither");
    if (!is_cut)
        return;
    require(same_fingerprint(print_of_work(&cheap), print_of_work(&whole)), "the work is the same");
    require(diagnostics_reach(&cheap.diagnostics, SEVERITY_WARNING) ==
                diagnostics_reach(&whole.diagnostics, SEVERITY_WARNING),
            "both warn, or neither");
}

void fuzz_pieces(const struct trial *trial)
{
    const char *path = trial->in;
    capture_list captures = {0};
    find_captures(&(name_list){&path, 1, 1}, true, &captures, &(diagnostic_list){0});
    array_each (found, &captures)
        compare_with_whole(trial, found);
}
