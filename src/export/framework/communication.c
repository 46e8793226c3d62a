/* communication.json and communication_matrix.json, as the frameworks divide them by step. */
#include "analyze/step_traffic.h"
#include "export/analysis/traffic_json.h"
#include "export/outputs.h"

struct part {
    const struct profile *profile;
    const struct device *device;
    struct collective_group group;
    bool opens_step, is_first;
};

static void open_part(const struct part *part, struct buffer *out)
{
    if (part->opens_step)
        put_format(out, "%s\n\"%s\": {", part->is_first ? "" : ",", part->group.step);
    put_format(out, "%s\n\"%s\": {", part->opens_step ? "" : ",", part->group.type);
}

static void close_part(const struct part *part, struct buffer *out)
{
    put_text(out, part->opens_step ? "}" : "}}");
}

/* Item n is the part's collective n, and the one after the last is their total. */
static uint32_t render_times(const void *context, struct buffer *out, size_t first, size_t end)
{
    const struct part *part = context;
    const index_array *members = &part->group.collectives;
    struct json json = {out, 1, 1, first > 0};
    if (!first)
        open_part(part, out);
    for (size_t i = first; i < MIN(end, members->count); i++)
        json_collective(&json, part->profile, part->device,
                        &part->device->collectives.at[members->at[i]], json_times_and_bandwidths);
    if (end <= members->count)
        return (uint32_t)(end - first);
    struct traffic total = {0};
    array_each (member, members)
        add_traffic(&total, part->profile, part->device, &part->device->collectives.at[*member]);
    if (members->count)
        json_summed_times(&json, "Total Op Info", &total);
    traffic_release(&total);
    close_part(part, out);
    return (uint32_t)(members->count - first);
}

static uint32_t render_links(const void *context, struct buffer *out, size_t first, size_t end)
{
    const struct part *part = context;
    struct json json = {out, 1, 1, false};
    ranked_links links = rank_links(part->profile, part->device, &part->group);
    uint32_t count = links.count;
    (void)first;
    (void)end;
    open_part(part, out);
    array_each (link, &links) {
        if (link == links.at || link->name != link[-1].name)
            json_begin_object(&json, format_text("%s@%s", link->name,
                                                 profile_text(part->profile, link->group_hash)));
        json_link(&json, &link->load,
                  link->collective == NO_INDEX ? NULL
                                               : profile_text(part->profile, link->collective));
        if (link == array_last(&links) || link->name != link[1].name)
            json_end_object(&json);
    }
    close_part(part, out);
    array_release(&links);
    return count;
}

static void add_parts(const struct exporter *exporter, document_list *documents, const char *kind,
                      render_items *render)
{
    const struct device *device = communicating_device(exporter->profile);
    if (!device || exporter->profile->framework.level0)
        return;
    collective_groups groups = group_collectives(exporter->profile, device, exporter->by_step);
    struct part *parts = memory_zeroed(groups.count, sizeof *parts);
    struct document *document = add_document(exporter, documents, kind, "json");
    document->head = "{";
    document->tail = "\n}\n";
    for (uint32_t i = 0; i < groups.count; i++) {
        parts[i] = (struct part){exporter->profile, device, groups.at[i], i % 2 == 0, i == 0};
        size_t items = render == render_times ? groups.at[i].collectives.count + 1 : 1;
        array_push(&document->sections, (struct section){items, render, &parts[i]});
    }
}

static void plan_times(const struct exporter *exporter, document_list *documents)
{
    add_parts(exporter, documents, STEP_COMMUNICATION.kind, render_times);
}

static void plan_links(const struct exporter *exporter, document_list *documents)
{
    add_parts(exporter, documents, STEP_LINKS.kind, render_links);
}

#define NO_TRAFFIC "no collective was recorded at level 1 or above"

const struct text_output STEP_COMMUNICATION = {"communication", plan_times, NO_TRAFFIC};
const struct text_output STEP_LINKS = {"communication_matrix", plan_links, NO_TRAFFIC};
