/* The Overlap Analysis layer. */
#include "export/timeline/events.h"
#include "export/timeline/layers.h"

static const char *const NAMES[ACTIVITIES] = {"Computing", "Communication",
                                              "Communication(Not Overlapped)", "Free"};

struct activity_track {
    struct track_id track;
    const struct overlap *overlap;
    struct events *events; /* while a part is walked */
};

static void put_interval(void *context, struct interval span)
{
    const struct activity_track *activity = context;
    put_text(begin_event(activity->events), NAMES[activity->track.tid]);
    open_slice(activity->events, activity->track, span.start, span_duration(span), NULL);
    end_event(activity->events);
}

static void put_part(struct events *events, const void *context, size_t part)
{
    struct activity_track activity = *(const struct activity_track *)context;
    activity.events = events;
    walk_activity(activity.overlap, (enum activity)activity.track.tid, (uint32_t)part,
                  (uint32_t)part + 1, put_interval, &activity);
}

void add_overlap_layer(struct timeline *timeline)
{
    const struct exporter *exporter = timeline->exporter;
    for (uint32_t i = 0; i < exporter->profile->devices.count; i++) {
        const struct overlap *overlap = &exporter->overlaps[i];
        if (!overlap->sets[COMPUTING].count && !overlap->sets[COMMUNICATING].count &&
            !(exporter->dialect.full_overlap_layer && list_free(overlap).count))
            continue;
        uint32_t pid = declare_process(timeline, "Overlap Analysis",
                                       exporter->dialect.numbers_present_layers
                                           ? python_sort_index(exporter, AFTER_COUNTERS)
                                           : SORT_OVERLAP,
                                       exporter->profile->devices.at[i].setup);
        for (enum activity kind = 0; kind < ACTIVITIES; kind++) {
            struct activity_track activity = {{pid, kind}, overlap, NULL};
            (exporter->dialect.full_overlap_layer ? declare_thread : name_thread)(
                timeline, activity.track, NAMES[kind]);
            add_events(timeline, count_parts(overlap, kind), put_part, &activity, sizeof activity);
        }
    }
}
