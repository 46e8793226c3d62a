/* msprof_tx: a row for each mark, or for each of its passages on a device; and a timeline. */
#include "export/csv/csv.h"
#include "export/timeline/layers.h"
#include "export/timeline/trace_file.h"

static void add_unless_mstx(struct table *table, const struct mark *mark, int64_t value)
{
    if (mark->has_domain)
        add_none(table);
    else
        add_integer(table, value);
}

static void add_mark(struct table *table, const struct profile *profile, const struct mark *mark)
{
    add_integer(table, mark->pid);
    add_integer(table, mark->thread);
    add_unless_mstx(table, mark, mark->category);
    add_text(table, term_or_number(MARK_TYPES, mark->type));
    add_unless_mstx(table, mark, mark->payload_type);
    add_unless_mstx(table, mark, (int64_t)mark->payload);
    add_instant(table, mark->span.start);
    add_instant(table, mark->span.end);
    add_unless_mstx(table, mark, mark->message_type);
    add_text(table, profile_text(profile, mark->message));
    add_text(table, profile_text(profile, mark->has_domain ? mark->domain : TEXT_NA));
}

static void plan(const struct exporter *exporter, document_list *documents)
{
    const struct profile *profile = exporter->profile;
    struct table *table = table_create(
        "msprof_tx",
        "Device_id,pid,tid,category,event_type,payload_type,payload_value,Start_time(us),End_time("
        "us),message_type,message,domain,Device Start_time(us),Device End_time(us)");
    array_each (mark, &profile->marks) {
        if (mark->reached_device)
            continue;
        add_text(table, "host");
        add_mark(table, profile, mark);
        fill_row(table);
    }
    array_each (device, &profile->devices) {
        array_each (passage, &device->marks) {
            if (passage->mark == NO_INDEX)
                continue;
            add_integer(table, device->setup->id);
            add_mark(table, profile, &profile->marks.at[passage->mark]);
            add_instant(table, passage->span.start);
            add_instant(table, passage->span.end);
        }
    }
    add_csv_table(exporter, documents, table);

    struct timeline *timeline = timeline_create(exporter);
    add_mark_layer(timeline);
    add_device_mark_layer(timeline);
    add_timeline(timeline, documents, "msprof_tx");
}

const struct text_output MSPROF_TX = {"msprof_tx", plan, NULL};
