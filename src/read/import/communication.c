/* communication.json and communication_matrix.json. A framework's has steps and types above the
 * collectives; msprof's has not. */
#include <string.h>

#include "base/number.h"
#include "io/json.h"
#include "read/import/building.h"
#include "read/import/import.h"

enum { LARGEST_COMMUNICATION = 1 << 30, LONGEST_NAME = 4096 };

struct reading {
    struct exchange_builder builder;
    bool wants_channels; /* no matrix has told the links apart */
    uint64_t entries;
    const char *flaw;
};

static void add_volume(struct reading *reading, const char *name, struct rank_link link,
                       const cJSON *volume)
{
    link.megabytes = json_number_at(volume, "Transit Size(MB)");
    link.milliseconds = json_number_at(volume, "Transit Time(ms)");
    if (link.megabytes > 0)
        add_link_row(&reading->builder, name, link);
}

static void read_entry(struct reading *reading, int64_t step, const cJSON *entry)
{
    struct texts *texts = reading->builder.texts;
    if (entry->string && strlen(entry->string) > LONGEST_NAME) { /* each link reads it again */
        reading->flaw = "a collective's name is longer than 4 KiB, and it is left out";
        return;
    }
    char *copy = format_text("%s", entry->string ? entry->string : ""), *group = copy;
    const char *name = strsep(&group, "@");
    const cJSON *times = json_child(entry, "Communication Time Info");
    struct rank_link link = {text_add(texts, group ? group : ""), TEXT_NA, NO_RANK,
                             .destination = NO_RANK};
    if (times)
        add_collective_row(&reading->builder, step, name, group ? group : "",
                           json_number_at(times, "Elapse Time(ms)"),
                           json_number_at(times, "Wait Time(ms)"));
    reading->entries += times != NULL;
    json_each (channel,
               reading->wants_channels ? json_child(entry, "Communication Bandwidth Info") : NULL) {
        if (!channel->string || same_text(channel->string, "SDMA")) /* the sum of others */
            continue;
        link.transport = text_add(texts, channel->string);
        add_volume(reading, name, link, channel);
    }
    json_each (pair, times ? NULL : entry) {
        const char *ranks = pair->string, *transport = json_string_at(pair, "Transport Type");
        uint64_t source, destination;
        if (!ranks || !transport || !scan_unsigned(&ranks, &source) || *ranks != '-' ||
            !parse_unsigned(ranks + 1, &destination) || MAX(source, destination) > UINT32_MAX)
            continue;
        reading->entries++;
        add_volume(reading, name,
                   (struct rank_link){link.group, text_add(texts, transport), (int64_t)source,
                                      .destination = (int64_t)destination},
                   pair);
    }
    memory_release(copy);
}

static void use_file(const cJSON *root, void *context)
{
    struct reading *reading = context;
    json_each (outer, root) {
        if (!starts_with(outer->string, "step")) {
            read_entry(reading, NO_STEP, outer);
            continue;
        }
        int64_t step = parse_step(outer->string);
        reading->entries++;
        json_each (type, outer)
            json_each (entry, type)
                read_entry(reading, step, entry);
    }
    reading->entries += !root->child;
}

const char *read_communication(const char *path, struct rank *rank, struct texts *texts)
{
    struct reading reading = {start_exchanges(rank, texts), .wants_channels = !rank->links.count};
    const char *problem = read_json_object(path, LARGEST_COMMUNICATION, use_file, &reading);
    problem = problem ? problem : reading.flaw;
    return problem || reading.entries ? problem : "holds no collective in a form that is known";
}
