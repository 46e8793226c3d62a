#include "export/timeline/layers.h"

#include "export/outputs.h"

static void (*const LAYERS[])(struct timeline *) = {
    add_call_layer,      add_hardware_layer,      add_step_layer,
    add_frequency_layer, add_communication_layer, add_mark_layers,
    add_os_call_layer,   add_counter_layers,      add_overlap_layer,
};

void add_capture_layers(struct timeline *timeline)
{
    for (size_t i = 0; i < COUNT_OF(LAYERS); i++)
        LAYERS[i](timeline);
}

static void plan(const struct exporter *exporter, document_list *documents)
{
    struct timeline *timeline = timeline_create(exporter);
    add_capture_layers(timeline);
    add_timeline(timeline, documents, "msprof");
}

const struct text_output TIMELINE = {"timeline", plan, "nothing with a time was recorded"};
