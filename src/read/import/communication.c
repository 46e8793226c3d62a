/* communication.json and communication_matrix.json. A framework's has steps and types above the
 * collectives; msprof's has not. */
#include <math.h>

#include "base/number.h"
#include "io/json.h"
#include "read/import/formats.h"
#include "read/import/stating.h"

enum { LARGEST_COMMUNICATION = 1 << 30, LONGEST_NAME = 4096 };

struct communication_file {
    struct exchange_reading exchanges;
    uint64_t entries;
    const char *flaw;
};

/* Editors and scripts turn numbers into texts. */
static double figure_at(const cJSON *object, const char *key)
{
    const char *text = json_string_at(object, key);
    double number;
    return !text ? json_number_at(object, key) : parse_real(text, &number) ? number : NAN;
}

static void add_volume(struct communication_file *file, const char *name, struct stated_link link,
                       const cJSON *volume)
{
    link.megabytes = figure_at(volume, "Transit Size(MB)");
    link.milliseconds = figure_at(volume, "Transit Time(ms)");
    if (link.megabytes != 0 && lacks(file->exchanges.builder, PART_LINKS))
        state_link(&file->exchanges, name, link);
}

static void read_collective(struct communication_file *file, struct exchange_row row,
                            struct stated_link link, const cJSON *entry)
{
    const cJSON *times = json_child(entry, "Communication Time Info");
    row.start_us = figure_at(times, "Start Timestamp(us)");
    row.elapsed_ms = figure_at(times, "Elapse Time(ms)");
    row.wait_ms = figure_at(times, "Wait Time(ms)");
    state_collective(&file->exchanges, row);
    file->entries++;
    json_each (channel, json_child(entry, "Communication Bandwidth Info")) {
        if (!channel->string || same_text(channel->string, "SDMA")) /* the sum of others */
            continue;
        link.transport = builder_text(file->exchanges.builder, channel->string);
        add_volume(file, row.name, link, channel);
    }
}

static void read_pairs(struct communication_file *file, const char *name, struct stated_link link,
                       const cJSON *entry)
{
    json_each (pair, entry) {
        const char *ranks = pair->string, *transport = json_string_at(pair, "Transport Type");
        uint64_t source, destination;
        if (!ranks || !transport || !scan_unsigned(&ranks, &source) || *ranks != '-' ||
            !parse_unsigned(ranks + 1, &destination) || MAX(source, destination) > UINT32_MAX)
            continue;
        file->entries++;
        link.transport = builder_text(file->exchanges.builder, transport);
        link.source = (int64_t)source;
        link.destination = (int64_t)destination;
        add_volume(file, name, link, pair);
    }
}

static void read_entry(struct communication_file *file, int64_t step, const cJSON *entry)
{
    if (entry->string && strlen(entry->string) > LONGEST_NAME) { /* each link reads it again */
        file->flaw = "a collective's name is longer than 4 KiB, and it is left out";
        return;
    }
    char *copy = format_text("%s", entry->string ? entry->string : ""), *group = copy;
    const char *name = strsep(&group, "@");
    struct exchange_row row = {.name = name, .group = group ? group : "", .step = step};
    struct stated_link link = {.group = builder_text(file->exchanges.builder, row.group),
                               .step = step,
                               .source = NO_RANK,
                               .destination = NO_RANK};
    if (json_child(entry, "Communication Time Info"))
        read_collective(file, row, link, entry);
    else
        read_pairs(file, name, link, entry);
    memory_release(copy);
}

static void use_file(const cJSON *root, void *context)
{
    struct communication_file *file = context;
    json_each (outer, root) {
        if (!starts_with(outer->string, "step")) {
            read_entry(file, -1, outer);
            continue;
        }
        int64_t step = parse_step(outer->string);
        file->entries++;
        json_each (type, outer)
            json_each (entry, type)
                read_entry(file, step, entry);
    }
    file->entries += !root->child;
}

static const char *read_communication(struct builder *builder, const char *path)
{
    struct communication_file file = {.exchanges = begin_exchanges(builder)};
    const char *problem = read_json_object(path, LARGEST_COMMUNICATION, use_file, &file);
    const char *disagreement = end_exchanges(&file.exchanges);
    problem = problem ? problem : file.flaw ? file.flaw : disagreement;
    return problem || file.entries ? problem : "holds no collective in a form that is known";
}

/* A cluster's files have a level for ranks, whose keys are groups such as "(0, 1)". */
static bool is_of_one_rank(const struct file_head *head)
{
    const char *text = head->bytes.at + strspn(head->bytes.at, " \t\r\n");
    return *text == '{' && !strstr(text, "\"(") && !strstr(head->path, "cluster_communication");
}

static bool has_times(const struct file_head *head)
{
    return is_of_one_rank(head) && strstr(head->bytes.at, "\"Communication Time Info\"");
}

static bool has_pairs(const struct file_head *head)
{
    return is_of_one_rank(head) && strstr(head->bytes.at, "\"Transport Type\"");
}

const struct exported_format MATRIX_FORMAT = {.name = "communication_matrix",
                                              .patterns = "communication_matrix.json",
                                              .parts = PART_LINKS,
                                              .recognizes = has_pairs,
                                              .read = read_communication};

const struct exported_format COMMUNICATION_FORMAT = {.name = "communication",
                                                     .patterns = "communication.json",
                                                     .parts = PART_WAITS,
                                                     .recognizes = has_times,
                                                     .read = read_communication};
