/* The layers of sampled data. */
#include <math.h>

#include "export/sampled/forms.h"
#include "export/timeline/events.h"
#include "export/timeline/layers.h"

struct curve_point {
    instant time;
    double values[MOST_CURVE_KEYS]; /* NAN for a key that has none at this time */
};

struct curve {
    const char *name, *quote, *keys[MOST_CURVE_KEYS];
    struct track_id track;
    ARRAY(struct curve_point) points;
};

unsigned python_sort_index(const struct exporter *exporter, unsigned order)
{
    enum { FIRST_INDEX = 20 };
    uint64_t present = 0;
    array_each (series, &exporter->profile->series)
        present |= UINT64_C(1) << output_of(series)->layer.python_order;
    return FIRST_INDEX + (unsigned)__builtin_popcountll(present & ((UINT64_C(1) << order) - 2));
}

static void put_point(struct events *events, const void *context, size_t index)
{
    const struct curve *curve = context;
    const struct curve_point *point = &curve->points.at[index];
    put_json_content(begin_event(events), curve->name);
    open_counter(events, curve->track, point->time);
    for (size_t i = 0; i < MOST_CURVE_KEYS; i++) {
        if (isnan(point->values[i]))
            continue;
        arg_key(events, curve->keys[i]);
        put_text(events->out, curve->quote);
        put_real(events->out, point->values[i], 6);
        put_text(events->out, curve->quote);
        put_char(events->out, ',');
    }
    end_event(events);
}

/* Joins the curve's last point if that has this time, and lacks this key or keeps the highest. */
static void plot(struct curve *curve, instant time, const char *key, double value, bool highest)
{
    size_t slot = 0;
    while (slot < MOST_CURVE_KEYS && curve->keys[slot] && !same_text(curve->keys[slot], key))
        slot++;
    if (slot == MOST_CURVE_KEYS || !isfinite(value))
        return;
    curve->keys[slot] = key;
    struct curve_point *point = curve->points.count ? array_last(&curve->points) : NULL;
    if (!point || point->time != time || !(highest || isnan(point->values[slot])))
        point = array_add(&curve->points, (struct curve_point){time, {NAN, NAN, NAN, NAN}});
    point->values[slot] = fmax(point->values[slot], value);
}

/* Channels whose curves get one name share them. */
static void add_curves(struct timeline *timeline, const struct series *series,
                       const struct sampled_output *output, uint32_t pid)
{
    ARRAY(column_binding) keys = {0}; /* by form */
    ARRAY(struct curve) curves = {0};
    struct interner names = {0};
    for (const struct curve_form *form = output->curves; form->name; form++)
        array_push(&keys, bind_columns(form->keys, series));
    uint32_t *drawn_in = memory_zeroed(series->channels.count, keys.count * sizeof *drawn_in);
    for (uint32_t place = 0; place < series->channels.count; place++) {
        const struct data_channel *channel = &series->channels.at[place];
        for (uint32_t i = 0; i < keys.count; i++) {
            const struct curve_form *form = &output->curves[i];
            const char *name = spell(form->name, series, channel);
            bool has = !form->channel || same_text(form->channel, channel->name);
            uint32_t curve = has ? intern_text(&names, name) : NO_INDEX;
            drawn_in[place * keys.count + i] = curve;
            if (curve == curves.count)
                array_push(&curves, (struct curve){name, output->layer.quoted ? "\"" : "",
                                                   .track = {pid, form->thread}});
            array_each (key, &keys.at[i])
                key->texts[place] = spell(key->form->heading, series, channel);
        }
    }
    array_each (point, &series->points) {
        for (uint32_t i = 0; i < keys.count && !point->hidden && point->time != NO_INSTANT; i++) {
            uint32_t curve = drawn_in[point->channel * keys.count + i];
            if (curve >= curves.count)
                continue;
            array_each (key, &keys.at[i]) {
                double value = column_number(key, series, point);
                plot(&curves.at[curve], point->time, key->texts[point->channel],
                     key->form->decimals ? round_to(value, key->form->decimals) : value,
                     output->curves[i].highest);
            }
        }
    }
    array_each (curve, &curves)
        add_events(timeline, curve->points.count, put_point, curve, sizeof *curve);
}

void add_counter_layers(struct timeline *timeline)
{
    const struct exporter *exporter = timeline->exporter;
    array_each (series, &exporter->profile->series) {
        const struct sampled_output *output = output_of(series);
        const struct counter_layer *layer = &output->layer;
        unsigned index = layer->sort_index;
        if (!layer->name || is_hidden_layer(exporter, layer->name) ||
            series->points.at[0].time == NO_INSTANT)
            continue;
        if (exporter->dialect.numbers_present_layers &&
            (layer->python_order || layer->python_index))
            index = layer->python_order ? python_sort_index(exporter, layer->python_order)
                                        : layer->python_index;
        add_curves(timeline, series, output,
                   declare_process(timeline, layer->name, index, series->device));
    }
}
