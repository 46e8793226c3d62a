/* The Overlap Analysis layer. */
#include "export/timeline/events.h"
#include "export/timeline/layers.h"

static const char *const NAMES[ACTIVITIES] = {"Computing", "Communication",
                                              "Communication(Not Overlapped)", "Free"};

struct activity_track {
    struct track_id track;
    const interval_list *set;
};

static void put_interval(struct events *events, const void *context, size_t index)
{
    const struct activity_track *activity = context;
    struct interval span = activity->set->at[index];
    put_text(begin_event(events), NAMES[activity->track.tid]);
    open_slice(events, activity->track, span.start, span_duration(span), NULL);
    end_event(events);
}

void add_overlap_layer(struct timeline *timeline)
{
    const struct exporter *exporter = timeline->exporter;
    for (uint32_t i = 0; i < exporter->profile->devices.count; i++) {
        const interval_list *sets = exporter->overlaps[i].sets;
        if (!sets[COMPUTING].count && !sets[COMMUNICATING].count &&
            !(sets[FREE].count && exporter->dialect.full_overlap_layer))
            continue;
        uint32_t pid = declare_process(timeline, "Overlap Analysis",
                                       exporter->dialect.numbers_present_layers
                                           ? python_sort_index(exporter, AFTER_COUNTERS)
                                           : SORT_OVERLAP,
                                       exporter->profile->devices.at[i].setup);
        for (enum activity kind = 0; kind < ACTIVITIES; kind++) {
            struct activity_track activity = {{pid, kind}, &sets[kind]};
            (exporter->dialect.full_overlap_layer ? declare_thread : name_thread)(
                timeline, activity.track, NAMES[kind]);
            add_events(timeline, sets[kind].count, put_interval, &activity, sizeof activity);
        }
    }
}
