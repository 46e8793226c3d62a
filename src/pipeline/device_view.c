#include "pipeline/device_view.h"

#include "analyze/curves.h"
#include "analyze/run_details.h"
#include "analyze/tracks.h"
#include "base/parallel.h"
#include "model/contents.h"
#include "report/activity.h"
#include "report/attribution.h"
#include "report/page.h"
#include "report/summary.h"

/* About how many bytes of the page each takes. */
enum {
    KERNEL_BYTES = 5,
    SLICE_BYTES = 6,
    RUN_BYTES = 70,
    INTERVAL_BYTES = 6,
    POINT_BYTES = 10,
    ROW_BYTES = 50,
};

enum { FEWEST_ROWS = 10, MOST_ROWS = 10000, FEWEST_SLICES = 16 };

struct device_view {
    const struct profile *profile;
    const struct device *device;
    const struct summary *summary;
    const struct answer *answer;
    bool has_timeline;
    struct slice_track tracks[TRACK_KINDS];
    interval_list bands[BANDS];
    curve_list curves;
    struct callers callers;
    struct interval focus;
    instant origin, centre; /* whatever must be thinned is complete around the centre */
};

/* In bytes. Kernels come first, since the tables are narrowed from them. */
struct allowance {
    size_t kernels, rest;
};

/* How many things of that size fit in so many percent of the rest. */
static size_t fitting(struct allowance allowance, size_t percent, size_t bytes_each)
{
    return MAX(allowance.rest / 100 * percent / bytes_each, FEWEST_SLICES);
}

static void put_tables(struct json *json, const struct device_view *view, size_t most_rows)
{
    static const struct {
        enum summary_table table;
        const char *title;
    } SHOWN[] = {{SUMMARY_STEPS, "Steps"},
                 {SUMMARY_BY_NAME, "Operators by name"},
                 {SUMMARY_BY_TYPE, "Operators by type"},
                 {SUMMARY_BY_SHAPE, "Operators by name and shape"},
                 {SUMMARY_COLLECTIVES, "Collectives"},
                 {SUMMARY_FRAMEWORK_OPS, "Device time by framework operator"},
                 {SUMMARY_MODULES, "By module"},
                 {SUMMARY_MODULE_TYPES, "By type of module"},
                 {SUMMARY_LINES, "By line of Python"},
                 {SUMMARY_RANGES, "By range"},
                 {SUMMARY_SEQUENCES, "Repeated sequences"},
                 {SUMMARY_EFFICIENCY, "Efficiency"},
                 {SUMMARY_PEAK_SHARE, "Share of the peak"},
                 {SUMMARY_MEMORY, "Memory"},
                 {SUMMARY_MEMORY_HOLDERS, "Who held the memory at its peak"},
                 {SUMMARY_APIS, "API calls"},
                 {SUMMARY_GAPS, "Longest gaps"},
                 {SUMMARY_GAP_HISTOGRAM, "Gaps by length"},
                 {SUMMARY_DIAGNOSTICS, "Diagnostics"}};
    json_begin_array(json, "tables");
    for (size_t i = 0; i < COUNT_OF(SHOWN); i++) {
        struct table table = *view->answer->tables.at[SHOWN[i].table];
        table.is_excerpt &=
            table_rows(&table) >= (view->profile->provenance.saved ? GAPS_SAVED : GAPS_ON_PAGE);
        json_begin_object(json, NULL);
        json_text(json, "title", SHOWN[i].title);
        json_text(json, "note", note_on_table(view->summary, SHOWN[i].table));
        put_table(json, &table, most_rows, NULL);
        json_end_object(json);
    }
    json_end_array(json);
}

static void pack_runs(struct pack *pack, const struct device_view *view, enum track_kind kind,
                      const index_array *drawn, size_t most)
{
    slice_list slices = {0};
    struct buffer text = {0};
    struct json json = {.out = &text};
    array_each (place, drawn)
        array_push(&slices, view->tracks[kind].slices.at[*place]);
    struct slice_choice choice = choose_slices(&slices, most, view->centre);
    struct table *runs =
        describe_runs(view->profile, view->device, &view->callers, kind, &slices, &choice.places);
    json_begin_object(&json, NULL);
    put_table(&json, runs, SIZE_MAX, NULL);
    json_end_object(&json);
    pack_json(pack, "runs", &text);
    json_unsigned(&pack->json, "described", choice.places.count);
    buffer_release(&text);
    array_release(&runs->cells);
    array_release(&choice.places);
    array_release(&slices);
}

static void pack_tracks(struct pack *pack, const struct device_view *view,
                        struct allowance allowance)
{
    static const size_t PERCENT[TRACK_KINDS] = {[TRACK_MARKS] = 4,
                                                [TRACK_OPERATORS] = 15,
                                                [TRACK_CALLS] = 20,
                                                [TRACK_DEVICE_MARKS] = 4,
                                                [TRACK_COLLECTIVES] = 30};
    json_begin_array(&pack->json, "tracks");
    for (enum track_kind kind = 0; kind < TRACK_KINDS; kind++) {
        const struct slice_track *track = &view->tracks[kind];
        if (!track->slices.count)
            continue;
        bool is_kernels = kind == TRACK_KERNELS;
        struct slice_choice choice =
            choose_slices(&track->slices,
                          is_kernels ? MAX(allowance.kernels / KERNEL_BYTES, FEWEST_SLICES)
                                     : fitting(allowance, PERCENT[kind], SLICE_BYTES),
                          view->centre);
        json_begin_object(&pack->json, NULL);
        pack_track(pack, track, &choice, view->origin);
        if (is_kernels || kind == TRACK_COLLECTIVES)
            pack_runs(pack, view, kind, &choice.places,
                      fitting(allowance, is_kernels ? 25 : 4, RUN_BYTES));
        json_end_object(&pack->json);
        array_release(&choice.places);
    }
    json_end_array(&pack->json);
}

static void put_steps(struct json *json, const struct device_view *view, size_t most)
{
    const step_list *steps = &view->device->numbered_steps;
    json_unsigned(json, "total_steps", steps->count);
    json_begin_array(json, "steps");
    for (uint32_t i = 0; i < MIN(steps->count, most); i++) {
        json_begin_object(json, NULL);
        json_unsigned(json, "number", steps->at[i].number);
        put_span(json, "span", steps->at[i].span, view->origin);
        put_span(json, "work", steps->at[i].work, view->origin);
        json_end_object(json);
    }
    json_end_array(json);
}

static struct interval hull_of(const interval_list *set)
{
    return set->count ? (struct interval){set->at[0].start, array_last(set)->end} : NO_SPAN;
}

/* What was recorded and lies in the window, with any work that reaches beyond that. */
static struct interval extent_of(const struct device_view *view)
{
    const struct window *window = &view->profile->window;
    struct interval extent = view->profile->setup.span;
    if (window->text) {
        struct interval asked = hull_of(&window->device);
        widen(&asked, hull_of(&window->host));
        extent = (struct interval){MAX(extent.start, asked.start), MIN(extent.end, asked.end)};
    }
    if (extent.start > extent.end)
        extent = NO_SPAN;
    widen(&extent, view->focus);
    array_each (curve, &view->curves) /* the samplers may run a little longer than the capture */
        if (!window->text)
            widen(&extent,
                  (struct interval){curve->points.at[0].time, array_last(&curve->points)->time});
    return extent;
}

/* A device of which no task is known may well have been busy. A window may just hold none. */
static bool is_work_recorded(const struct device_view *view)
{
    const struct profile *profile = view->profile;
    return !profile->provenance.has_no_tasks &&
           (view->device->tasks.count || view->device->collectives.count ||
            (profile->window.text && profile_has(profile, HAS_LAUNCH_TIMES)));
}

static void pack_timeline(struct pack *pack, const struct device_view *view,
                          struct allowance allowance, size_t most_steps)
{
    struct json *json = &pack->json;
    int64_t merged = 0;
    json_begin_object(json, "timeline");
    json_integer(json, "origin_seconds", view->origin / NS_PER_SECOND);
    json_integer(json, "origin_nanoseconds", view->origin % NS_PER_SECOND);
    json_integer(json, "clock_offset", view->device->clock_offset);
    put_span(json, "extent", extent_of(view), view->origin);
    put_span(json, "work", view->focus, view->origin);
    put_steps(json, view, most_steps);
    json_begin_array(json, "bands");
    for (enum band band = 0; band < BANDS && is_work_recorded(view); band++) {
        int64_t reach = pack_band(pack, &view->bands[band], fitting(allowance, 6, INTERVAL_BYTES),
                                  view->centre, view->origin);
        merged = MAX(merged, reach);
    }
    json_end_array(json);
    json_integer(json, "bands_merged", merged);
    pack_tracks(pack, view, allowance);
    put_curves(json, &view->curves, fitting(allowance, 20, POINT_BYTES), view->origin);
    json_end_object(json);
}

static struct buffer pack_view(const struct device_view *view, struct allowance allowance)
{
    struct pack pack;
    size_t rows = MAX(MIN(allowance.rest / 20 / ROW_BYTES, MOST_ROWS), FEWEST_ROWS);
    begin_pack(&pack);
    json_texts(&pack.json, "verdict", &view->answer->verdict);
    put_tables(&pack.json, view, rows);
    if (view->has_timeline)
        pack_timeline(&pack, view, allowance, rows);
    return end_pack(&pack);
}

static void gather_part(void *context, size_t part)
{
    struct device_view *view = context;
    if (part < TRACK_KINDS) {
        view->tracks[part] = list_track(view->profile, view->device, (enum track_kind)part);
        return;
    }
    view->focus = measure_bands(view->profile, view->device, view->bands);
    view->curves = list_curves(view->profile, view->device);
    view->callers = find_callers_of_operators(view->profile);
}

static void gather_timeline(struct device_view *view)
{
    const slice_list *kernels = &view->tracks[TRACK_KERNELS].slices;
    parallel_for(TRACK_KINDS + 1, gather_part, view);
    struct interval extent = extent_of(view);
    view->has_timeline = view->curves.count;
    for (enum track_kind kind = 0; kind < TRACK_KINDS; kind++)
        view->has_timeline |= view->tracks[kind].slices.count > 0;
    view->has_timeline &= extent.start < extent.end;
    view->centre = kernels->count ? kernels->at[kernels->count / 2].span.start
                                  : extent.start / 2 + extent.end / 2;
}

struct buffer pack_device(const struct profile *profile, const struct device *device,
                          struct summary *summary, size_t most_bytes)
{
    enum { LEAST_REST = 1000 };
    struct device_view view = {
        .profile = profile,
        .device = device ? device : &(struct device){.setup = &(struct device_setup){0}},
        .summary = summary,
        .answer = summary_answer(&(summary_list){summary, 1, 1}, SUMMARY_BY_NAME, false),
        .origin = profile->setup.span.start};
    if (!profile->provenance.saved && !profile->provenance.no_starts)
        gather_timeline(&view);
    struct allowance allowance = {
        .kernels = MIN((size_t)view.tracks[TRACK_KERNELS].slices.count * KERNEL_BYTES,
                       most_bytes / 10 * 7)};
    allowance.rest = most_bytes - allowance.kernels;
    struct buffer packed = pack_view(&view, allowance);
    for (unsigned tries = 0; packed.size > most_bytes && allowance.rest > LEAST_REST; tries++) {
        allowance.kernels = tries ? allowance.kernels / 2 : allowance.kernels;
        allowance.rest /= 2;
        buffer_release(&packed);
        packed = pack_view(&view, allowance);
    }
    for (enum track_kind kind = 0; kind < TRACK_KINDS; kind++)
        array_release(&view.tracks[kind].slices);
    return packed;
}
