#include "pipeline/report_devices.h"

#include <inttypes.h>

#include "analyze/attribution/attribution.h"
#include "pipeline/device_view.h"
#include "pipeline/memory_need.h"
#include "pipeline/ranks.h"
#include "pipeline/summaries.h"

enum { BYTES_FOR_DEVICES = 11500000 }; /* of the page; the job's own views come on top */

struct device_result {
    struct buffer packed;
    struct advice advice;
};

/* In the capture's scope. */
struct capture_result {
    summary_list summaries;
    struct device_result *devices; /* one for each of those */
    const char *ranks;
};

typedef ARRAY(struct reported_device) reported_list;

struct device_gathering {
    struct inputs *inputs;
    uint32_t captures;
    reported_list *by_capture;
    struct rank_gathering *ranks;
    struct summary *only;
};

static const char *text_in(const struct table *overview, const char *column)
{
    const struct cell *cell = cell_named(overview, 0, column);
    return cell->type == CELL_TEXT ? cell->text : NULL;
}

const char *overview_text(const struct reported_device *device, const char *column)
{
    return text_in(device->overview, column);
}

int64_t overview_number(const struct reported_device *device, const char *column)
{
    double number = cell_number(cell_named(device->overview, 0, column));
    return number >= 0 && number < INT32_MAX ? (int64_t)number : NO_RANK;
}

/* A saved summary can be cut to steps as a rank, but its tables cannot. */
static bool fits_window(const struct summary *summary, const struct window_request *window)
{
    const char *own = text_in(summary->tables[SUMMARY_OVERVIEW], "window");
    return window->kind == WINDOW_NONE || (own && same_text(own, window->text));
}

static bool is_only_device(const struct device_gathering *gathering,
                           const struct capture_result *result)
{
    return gathering->captures == 1 && result->summaries.count == 1 &&
           gathering->inputs->paths.count == 1;
}

static void look_at_capture(void *context, struct loaded_capture *item)
{
    const struct device_gathering *gathering = context;
    struct profile *profile = item->profile;
    struct capture_result *result = memory_zeroed(1, sizeof *result);
    summary_list *summaries = &result->summaries;
    *summaries = summaries_of(item, NULL, GAPS_ON_PAGE);
    summary_list whole = *summaries;
    if (profile->provenance.saved)
        array_keep(summary, summaries, fits_window(summary, &gathering->inputs->window));
    if (!is_only_device(gathering, result) || whole.count > 1)
        result->ranks = ranks_as_json(item, &whole);
    attribute(summaries, profile, EVERY_TABLE, (struct given_peaks){0});
    result->devices = memory_zeroed(summaries->count, sizeof *result->devices);
    for (uint32_t i = 0; i < summaries->count; i++) {
        struct device *device = i < profile->devices.count && !profile->provenance.saved
                                    ? &profile->devices.at[i]
                                    : NULL;
        if (device)
            result->devices[i].advice = advise_device(profile, device, (struct given_peaks){0});
        result->devices[i].packed =
            pack_device(profile, device, &summaries->at[i],
                        BYTES_FOR_DEVICES / gathering->captures / summaries->count);
    }
    item->result = result;
}

static void keep_capture(void *context, const struct loaded_capture *item)
{
    struct device_gathering *gathering = context;
    const struct capture_result *result = item->result;
    struct interner texts = {0};
    if (!result)
        return;
    if (!result->ranks) {
        gathering->only = memory_zeroed(1, sizeof *gathering->only);
        *gathering->only = copy_summary(result->summaries.at);
    } else if (item->capture->path != item->capture->run) { /* operators alone are no rank */
        take_ranks(gathering->ranks, item, result->ranks);
    }
    for (uint32_t i = 0; i < result->summaries.count; i++) {
        const struct device_result *own = &result->devices[i];
        struct reported_device device = {
            .path = item->capture->path,
            .source = item->capture->run ? item->capture->run : item->capture->path,
            .packed = format_text("%.*s", (int)own->packed.size, own->packed.at),
            .overview = copy_table(result->summaries.at[i].tables[SUMMARY_OVERVIEW], &texts),
            .is_reviewed = own->advice.device != NULL};
        if (device.is_reviewed)
            device.review = review_device(item->profile, device.path, &own->advice);
        array_push(&gathering->by_capture[item->index], device);
    }
}

static uint32_t identity(struct interner *known, const char *path, const char *capture,
                         int64_t rank, int64_t device)
{
    const char *key = format_text("%s\n%s\n%" PRId64 "\n%" PRId64, path, capture, rank, device);
    return intern(known, key, strlen(key));
}

static void order_by_rank(struct reported_devices *devices, const reported_list *found)
{
    struct interner known = {0};
    struct map place_of = {0};
    array_each (device, found) {
        const char *capture = overview_text(device, "path");
        map_get_or_put(&place_of,
                       identity(&known, device->path, capture ? capture : "",
                                overview_number(device, "rank"), overview_number(device, "device")),
                       array_index(found, device));
    }
    array_each (rank, &devices->job.ranks) {
        const char *capture =
            rank->capture == TEXT_NA ? "" : text_of(devices->job.texts, rank->capture);
        uint32_t place = map_get(
            &place_of, identity(&known, rank->path, capture,
                                rank->number_is_made_up ? NO_RANK : rank->number, rank->device));
        if (place >= found->count || found->at[place].rank)
            continue;
        found->at[place].rank = rank;
        array_push(&devices->all, found->at[place]);
    }
    array_each (device, found)
        if (!device->rank)
            array_push(&devices->all, *device);
}

struct reported_devices gather_devices(struct inputs *inputs, capture_list captures)
{
    struct device_gathering gathering = {
        .inputs = inputs,
        .captures = captures.count,
        .by_capture = memory_zeroed(captures.count, sizeof *gathering.by_capture),
        .ranks = begin_gathering(inputs, captures.count, NULL)};
    reported_list found = {0};
    for_each_capture(inputs, captures,
                     (struct capture_work){look_at_capture, keep_capture, .context = &gathering,
                                           .heavy_work = LAYS_OUT_SLICES});
    for (uint32_t i = 0; i < captures.count; i++)
        array_each (device, &gathering.by_capture[i])
            array_push(&found, *device);
    struct reported_devices devices = {.only = gathering.only};
    if (!devices.only)
        devices.job = finish_gathering(gathering.ranks);
    order_by_rank(&devices, &found);
    return devices;
}
