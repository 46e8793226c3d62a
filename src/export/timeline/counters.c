/* The layers of sampled data. */
#include <math.h>

#include "export/timeline/events.h"
#include "export/timeline/layers.h"

struct curve_layer {
    const struct curve *curve;
    uint32_t pid;
};

/* The Python exporter numbers the layers that are present, in turn. */
unsigned sort_index_in_turn(const struct exporter *exporter, unsigned turn)
{
    enum { FIRST_INDEX = 20 };
    uint64_t earlier = exporter->counter_turns & ((UINT64_C(1) << turn) - 1);
    return FIRST_INDEX + (unsigned)__builtin_popcountll(earlier);
}

static void put_point(struct events *events, const void *context, size_t index)
{
    const struct curve_layer *layer = context;
    const struct curve *curve = layer->curve;
    const struct curve_point *point = &curve->points.at[index];
    const char *quote = curve->layer->quoted ? "\"" : "";
    begin_event(events);
    put_json_content(events->out, curve->name);
    open_counter(events, (struct track_id){layer->pid, curve->thread}, point->time);
    for (size_t i = 0; i < MOST_CURVE_KEYS; i++) {
        if (isnan(point->values[i]))
            continue;
        arg_key(events, curve->keys[i]);
        put_text(events->out, quote);
        put_real(events->out, point->values[i], 6);
        put_text(events->out, quote);
        put_char(events->out, ',');
    }
    end_event(events);
}

void add_counter_layers(struct timeline *timeline)
{
    const struct exporter *exporter = timeline->exporter;
    array_each (curve, &exporter->profile->samples.curves) {
        const struct counter_layer *kind = (*curve)->layer;
        unsigned index = kind->sort_index;
        if (is_hidden_layer(exporter, kind->name))
            continue;
        if (exporter->dialect.layers_take_turns && (kind->turn || kind->python_index))
            index = kind->turn ? sort_index_in_turn(exporter, kind->turn) : kind->python_index;
        struct curve_layer layer = {*curve,
                                    declare_process(timeline, kind->name, index, (*curve)->device)};
        add_events(timeline, (*curve)->points.count, put_point, &layer, sizeof layer);
    }
}
