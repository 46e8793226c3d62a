#include "analyze/curves.h"

#include <math.h>

#include "analyze/memory_peaks.h"
#include "base/sort.h"

DEFINE_ORDER(earlier, struct curve_sample, a->time < b->time)

/* One unknown point ends the line, and more would add nothing. */
static void add_curve(curve_list *curves, struct counter_curve curve)
{
    bool is_drawing = false;
    array_sort(&curve.points, earlier);
    array_keep(point, &curve.points, __extension__({
                   bool was_drawing = is_drawing;
                   (is_drawing = isfinite(point->value)) || was_drawing;
               }));
    if (curve.points.count)
        array_push(curves, curve);
}

static void add_pool(curve_list *curves, const struct profile *profile, const struct device *device,
                     enum memory_pool pool, bool is_reserved)
{
    const memory_event_list *lists[] = {&profile->framework.memory, &profile->engine.memory};
    const char *group = format_text("%s memory", memory_pool_name(profile, pool));
    struct counter_curve curve = {
        .group = group,
        .name = format_text("%s: %s", group, is_reserved ? "reserved" : "allocated"),
        .unit = "MB",
        .is_memory = true};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        array_each (event, lists[i]) {
            int64_t bytes = is_reserved ? event->reserved : event->allocated;
            if (event->pool == pool && bytes >= 0 &&
                (profile->devices.count < 2 || event->device == device->setup->id))
                array_push(&curve.points,
                           (struct curve_sample){
                               event->time, event->hidden ? NAN : (double)bytes / BYTES_PER_MIB});
        }
    }
    add_curve(curves, curve);
}

/* A level lasts until the next change, or to the end of the window. */
static void add_frequency(curve_list *curves, const struct profile *profile,
                          const struct device *device)
{
    const interval_list *window = &profile->window.device;
    struct counter_curve curve = {.group = "AI Core", .name = "AI Core: frequency", .unit = "MHz"};
    array_each (level, &device->frequencies)
        array_push(&curve.points, (struct curve_sample){level->time, level->value});
    if (curve.points.count && window->count) {
        struct curve_sample last = *array_last(&curve.points);
        last.time = MAX(last.time, MIN(array_last(window)->end, profile->setup.span.end));
        array_push(&curve.points, last);
    }
    add_curve(curves, curve);
}

/* One quantity of a series. */
struct plotting {
    const struct series *series;
    uint32_t quantity;
    const index_array *by_time; /* places among its points */
    double scale;
    const char *unit;
};

static double value_of(const struct plotting *plot, const struct series_point *point)
{
    return point->hidden ? NAN : values_at(plot->series, point)[plot->quantity] * plot->scale;
}

static struct counter_curve empty_curve(const struct plotting *plot, const char *channel)
{
    const struct sampled_kind *kind = plot->series->kind;
    return (struct counter_curve){.group = kind->name,
                                  .name =
                                      format_text("%s%s%s: %s", kind->name, *channel ? " " : "",
                                                  channel, kind->quantities[plot->quantity].name),
                                  .unit = plot->unit};
}

/* Channels without a number, such as the device and the program, are parts of each other. */
static bool counts_in(const struct data_channel *channel, const char *name)
{
    return channel->id != UNNUMBERED && (!*name || same_text(channel->name, name));
}

/* Of the channels with that name, or of all for "". A round of sampling lasts until a channel comes
 * again, and its total is unknown unless it has them all. */
static void add_total(curve_list *curves, const struct plotting *plot, const char *name)
{
    const struct series *series = plot->series;
    uint32_t channels = 0, round = 1, seen = 0;
    array_each (channel, &series->channels)
        channels += counts_in(channel, name);
    if (channels < 2)
        return;
    struct counter_curve curve = empty_curve(plot, *name ? format_text("total %s", name) : "total");
    uint32_t *round_of = memory_zeroed(series->channels.count, sizeof *round_of);
    double sum = 0;
    array_each (place, plot->by_time) {
        const struct series_point *point = &series->points.at[*place];
        if (!counts_in(&series->channels.at[point->channel], name))
            continue;
        if (round_of[point->channel] == round) {
            if (seen < channels)
                array_push(&curve.points, (struct curve_sample){point->time, NAN});
            round++;
            sum = seen = 0;
        }
        round_of[point->channel] = round;
        sum += value_of(plot, point);
        if (++seen == channels)
            array_push(&curve.points, (struct curve_sample){point->time, sum});
    }
    memory_release(round_of);
    curve.is_total = true;
    add_curve(curves, curve);
}

static void add_quantity(curve_list *curves, struct plotting plot)
{
    const struct series *series = plot.series;
    const char *unit = series->kind->quantities[plot.quantity].unit;
    bool is_bytes = same_text(unit, "B") || same_text(unit, "B/s");
    plot.scale = is_bytes ? 1 / BYTES_PER_MIB : 1;
    plot.unit = is_bytes ? format_text("M%s", unit) : unit;
    if (is_bytes) {
        add_total(curves, &plot, "");
        if (series->channel_names.entries.count > 1) {
            add_total(curves, &plot, "read");
            add_total(curves, &plot, "write");
        }
    }
    struct counter_curve *own = memory_zeroed(series->channels.count, sizeof *own);
    for (uint32_t i = 0; i < series->channels.count; i++)
        own[i] = empty_curve(&plot, channel_label(&series->channels.at[i]));
    array_each (place, plot.by_time) {
        const struct series_point *point = &series->points.at[*place];
        array_push(&own[point->channel].points,
                   (struct curve_sample){point->time, value_of(&plot, point)});
    }
    for (uint32_t i = 0; i < series->channels.count; i++)
        add_curve(curves, own[i]);
    memory_release(own);
}

struct timed_place {
    instant time;
    uint32_t place;
};

DEFINE_ORDER(sampled_earlier, struct timed_place, a->time < b->time)

static void add_series(curve_list *curves, const struct series *series)
{
    ARRAY(struct timed_place) timed = {0};
    index_array by_time = {0};
    array_each (point, &series->points)
        if (point->time != NO_INSTANT)
            array_push(&timed,
                       (struct timed_place){point->time, array_index(&series->points, point)});
    array_sort(&timed, sampled_earlier);
    array_each (point, &timed)
        array_push(&by_time, point->place);
    for (uint32_t i = 0; by_time.count && i < series->kind->width; i++)
        add_quantity(curves, (struct plotting){series, i, .by_time = &by_time});
    array_release(&timed);
    array_release(&by_time);
}

curve_list list_curves(const struct profile *profile, const struct device *device)
{
    curve_list curves = {0};
    for (enum memory_pool pool = POOL_FRAMEWORK; pool <= POOL_APPLICATION; pool++) {
        add_pool(&curves, profile, device, pool, false);
        add_pool(&curves, profile, device, pool, true);
    }
    add_frequency(&curves, profile, device);
    array_each (series, &profile->series)
        if (!series->device || series->device == device->setup)
            add_series(&curves, series);
    return curves;
}
