#include "report/activity.h"

#include <math.h>

#include "base/sort.h"

enum {
    BINS = 1 << 16,
    LEVELS = 25,
    MOST_SLICES = 20000,
    MOST_CURVES = 64,
    CURVE_POINTS = 1000,
    LONGEST_NAME = 80
};

/* A letter for each bin, from a (idle) to z (busy throughout). */
static void put_bins(struct json *json, const char *key, const interval_list *set,
                     struct interval whole)
{
    double width = (double)span_length(whole) / BINS, *busy = memory_zeroed(BINS, sizeof *busy);
    char *letters = memory_zeroed(BINS + 1, 1);
    array_each (span, set) {
        double start = (double)(span->start - whole.start) / width,
               end = (double)(span->end - whole.start) / width;
        for (uint32_t bin = (uint32_t)fmax(start, 0); bin < BINS && bin < end; bin++)
            busy[bin] += fmin(end, bin + 1) - fmax(start, bin);
    }
    for (size_t bin = 0; bin < BINS; bin++)
        letters[bin] = (char)('a' + lround(fmax(0, fmin(busy[bin], 1)) * LEVELS));
    json_text(json, key, letters);
    memory_release(busy);
    memory_release(letters);
}

struct drawn_slice {
    struct interval span;
    text_id name;
    int32_t stream; /* -1 for a collective */
};

typedef ARRAY(struct drawn_slice) slice_list;

DEFINE_ORDER(longer, struct drawn_slice, span_length(a->span) > span_length(b->span))

static slice_list list_slices(const struct profile *profile, const struct device *device,
                              struct interval *whole)
{
    slice_list slices = {0};
    array_each (task, &device->tasks)
        if (operator_of(profile, task))
            array_push(&slices, (struct drawn_slice){{task->start, task_end(task)},
                                                     task_name(profile, task),
                                                     task->id.stream});
    array_each (collective, &device->collectives)
        array_push(&slices,
                   (struct drawn_slice){collective->span,
                                        collective->op_type != TEXT_NA ? collective->op_type
                                                                       : collective->name,
                                        -1});
    array_each (slice, &slices)
        widen(whole, slice->span);
    array_sort(&slices, longer);
    return slices;
}

/* Each is [start, duration, name, stream]. */
static void put_slices(struct json *json, const struct profile *profile, const slice_list *slices,
                       instant origin)
{
    ARRAY(text_id) names = {0};
    struct map place_of_name = {0};
    json_unsigned(json, "total_slices", slices->count);
    json_begin_array(json, "slices");
    for (uint32_t i = 0; i < MIN(slices->count, MOST_SLICES); i++) {
        const struct drawn_slice *slice = &slices->at[i];
        const text_id *name = map_element(&place_of_name, slice->name, &names, slice->name);
        json_begin_array(json, NULL);
        json_microseconds(json, NULL, slice->span.start - origin);
        json_microseconds(json, NULL, span_length(slice->span));
        json_unsigned(json, NULL, array_index(&names, name));
        json_integer(json, NULL, slice->stream);
        json_end_array(json);
    }
    json_end_array(json);
    json_begin_array(json, "names");
    array_each (name, &names)
        json_text(json, NULL, format_text("%.*s", LONGEST_NAME, profile_text(profile, *name)));
    json_end_array(json);
}

struct plotted {
    instant time;
    double value;
};

typedef ARRAY(struct plotted) plotted_list;

/* The highest point of each run of points, so that no peak is lost. */
static void put_curve(struct json *json, const char *name, plotted_list *points, instant origin)
{
    uint32_t stride = points->count / CURVE_POINTS + 1;
    json_begin_object(json, NULL);
    json_text(json, "name", name);
    json_begin_array(json, "points");
    for (uint32_t first = 0; first < points->count; first += stride) {
        const struct plotted *peak = &points->at[first];
        for (uint32_t i = first; i < MIN(first + stride, points->count); i++)
            peak = points->at[i].value >= peak->value ? &points->at[i] : peak;
        json_microseconds(json, NULL, peak->time - origin);
        json_real(json, NULL, peak->value, 3);
    }
    json_end_array(json);
    json_end_object(json);
}

/* A curve for each channel and quantity that has a unit, and changes. */
static void put_series(struct json *json, const struct series *series, instant origin,
                       unsigned *count)
{
    unsigned end = MIN(*count + MOST_CURVES / 2, MOST_CURVES); /* leaves room for other kinds */
    plotted_list *curves = memory_zeroed(series->channels.count, sizeof *curves);
    for (uint32_t i = 0; i < series->kind->width; i++) {
        const struct quantity *quantity = &series->kind->quantities[i];
        array_each (point, &series->points)
            if (!point->hidden && point->time != NO_INSTANT &&
                isfinite(values_at(series, point)[i]))
                array_push(&curves[point->channel],
                           (struct plotted){point->time, values_at(series, point)[i]});
        array_each (channel, &series->channels) {
            plotted_list *curve = &curves[array_index(&series->channels, channel)];
            const char *label = channel_label(channel);
            bool drawn = false;
            array_each (point, curve)
                drawn |= point->value != curve->at->value;
            drawn = drawn && *quantity->unit && *count < end;
            *count += drawn;
            if (drawn)
                put_curve(json,
                          format_text("%s%s%s: %s, %s", series->kind->name, *label ? " " : "",
                                      label, quantity->name, quantity->unit),
                          curve, origin);
            array_release(curve);
        }
    }
}

static void put_counters(struct json *json, const struct profile *profile,
                         const struct device *device, instant origin)
{
    plotted_list frequency = {0};
    unsigned count = 0;
    array_each (level, &device->frequencies)
        array_push(&frequency, (struct plotted){level->time, level->value});
    json_begin_array(json, "counters");
    if (frequency.count)
        put_curve(json, "AI Core: frequency, MHz", &frequency, origin);
    array_each (series, &profile->series)
        if (!series->device || series->device == device->setup)
            put_series(json, series, origin, &count);
    json_end_array(json);
}

void put_activity(struct json *json, const struct profile *profile, const struct device *device,
                  const interval_list *computing, const interval_list *communicating)
{
    struct interval whole = NO_SPAN;
    slice_list slices = list_slices(profile, device, &whole);
    instant origin = profile->setup.span.start;
    if (whole.start >= whole.end)
        whole = (struct interval){origin, MAX(profile->setup.span.end, origin + 1)};
    json_microseconds(json, "start", whole.start - origin);
    json_microseconds(json, "end", whole.end - origin);
    put_bins(json, "computing", computing, whole);
    put_bins(json, "communication", communicating, whole);
    put_slices(json, profile, &slices, origin);
    put_counters(json, profile, device, origin);
    array_release(&slices);
}
