/* The CANN layer: API calls on the host's threads. */
#include "export/timeline/events.h"
#include "export/timeline/layers.h"

/* What all calls of one function have in common, formatted once. */
struct kind_text {
    const char *prefix;
    struct buffer args;
};

struct call_layer {
    uint32_t pid;
    const struct kind_text *kinds;
};

static struct kind_text format_kind(const struct exporter *exporter, const struct call_kind *kind)
{
    static const struct term PREFIXES[] = {{LEVEL_ACL, "AscendCL@"},
                                           {LEVEL_RUNTIME, "Runtime@"},
                                           {LEVEL_MODEL, "Model@"},
                                           {LEVEL_NODE, "Node@"},
                                           {LEVEL_COMMUNICATION, "Communication@"},
                                           {0}};
    const char *prefix = term_name(PREFIXES, kind->level);
    struct kind_text text = {.prefix = prefix ? prefix : "Api@"};
    struct events events = {&text.args, .exporter = exporter};
    arg_text(&events, "Mode", kind->mode);
    arg_term(&events, "level", API_LEVELS, kind->level);
    if (kind->level == LEVEL_ACL)
        arg_text(&events, "id", kind->name);
    else
        arg_string(&events, "id", "0");
    begin_string(&events, "item_id");
    return text;
}

static void put_call(struct events *events, const void *context, size_t index)
{
    const struct call_layer *layer = context;
    const struct profile *profile = events->exporter->profile;
    const struct call *call = &profile->calls.at[index];
    const struct kind_text *text = &layer->kinds[site_of(profile, call)->kind];
    struct track_id track = {layer->pid, site_of(profile, call)->thread};
    if (call->flags & CALL_HIDDEN)
        return;
    put_text(begin_event(events), text->prefix);
    put_name(events, call_name(profile, call));
    open_slice(events, track, call->start, call_duration(profile, call), NULL);
    arg_unsigned(events, "Thread Id", site_of(profile, call)->thread);
    put_bytes(events->out, text->args.at, text->args.size);
    if (kind_of_call(profile, call)->numbered_item)
        put_unsigned(events->out, site_of(profile, call)->item);
    else
        put_name(events, site_of(profile, call)->item);
    end_string(events);
    arg_connection(events, (uint32_t)index);
    end_event(events);
    if (call->flags & CALL_STARTS_FLOW && !(events->exporter->dialect.flow_per_task &&
                                            kind_of_call(profile, call)->level == LEVEL_NODE))
        put_flow_start(events, track, call->start, (uint64_t)call_number(profile, (uint32_t)index));
}

uint32_t declare_call_process(struct timeline *timeline)
{
    return declare_process(timeline, "CANN", SORT_CANN, NULL);
}

void add_call_layer(struct timeline *timeline)
{
    const struct profile *profile = timeline->exporter->profile;
    if (!profile->calls.count)
        return;
    struct kind_text *kinds = memory_zeroed(profile->call_kinds.count, sizeof *kinds);
    for (uint32_t i = 0; i < profile->call_kinds.count; i++)
        kinds[i] = format_kind(timeline->exporter, &profile->call_kinds.at[i]);
    struct call_layer layer = {declare_call_process(timeline), kinds};
    array_each (call, &profile->calls)
        if (!(call->flags & CALL_HIDDEN))
            declare_numbered(timeline, (struct track_id){layer.pid, site_of(profile, call)->thread},
                             "Thread");
    add_events(timeline, profile->calls.count, put_call, &layer, sizeof layer);
}
