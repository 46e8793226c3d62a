/* The AI Core Freq layer. */
#include "export/timeline/events.h"
#include "export/timeline/layers.h"

static void put_point(struct events *events, const void *context, size_t index)
{
    const struct device_layer *layer = context;
    const struct level_change *point = &layer->device->frequencies.at[index];
    put_text(begin_event(events), "AI Core Freq");
    open_counter(events, (struct track_id){layer->pid, 0}, point->time);
    arg_unsigned(events, "MHz", point->value);
    end_event(events);
}

void add_frequency_layer(struct timeline *timeline)
{
    const struct profile *profile = timeline->exporter->profile;
    if (!profile->setup.chip->scales_frequency)
        return;
    array_each (device, &profile->devices) {
        struct device_layer layer = {
            device, declare_process(timeline, "AI Core Freq", SORT_FREQUENCY, device->setup)};
        add_events(timeline, device->frequencies.count, put_point, &layer, sizeof layer);
    }
}
