/* The JSON of `summary`, of every version so far. */
#include <math.h>

#include "io/json.h"
#include "model/summary.h"
#include "read/import/import.h"

enum { LARGEST_SUMMARY = 1 << 30 };

struct reading {
    const char *path, *problem;
    enum card_source source;
    struct deck *deck;
};

static text_id text_at(struct texts *texts, const cJSON *object, const char *key)
{
    const char *text = json_string_at(object, key);
    return text ? text_add(texts, text) : TEXT_NA;
}

static double amount_at(struct reading *reading, const cJSON *object, const char *key)
{
    double amount = json_number_at(object, key);
    if (amount >= 0)
        return amount;
    if (!reading->problem)
        reading->problem = format_text("not a whole summary: %s is missing or not a number", key);
    return 0;
}

static struct card_step read_step(struct reading *reading, const cJSON *object)
{
    struct card_step step = {.number = json_count_at(object, "step")};
    step.time[SHARE_COMPUTING] = amount_at(reading, object, "computing_us");
    step.time[SHARE_COMMUNICATION] = amount_at(reading, object, "communication_us");
    step.time[SHARE_IDLE] = amount_at(reading, object, "free_us");
    step.time[SHARE_WAITING] = json_number_at(object, "waiting_us");
    return step;
}

static void read_operators(struct reading *reading, const cJSON *rows, struct card *card,
                           bool are_collectives)
{
    json_each (row, rows) {
        struct card_operator op = {text_at(reading->deck->texts, row, "name"),
                                   text_at(reading->deck->texts, row, "shape"),
                                   .is_collective = are_collectives};
        op.count = amount_at(reading, row, "count");
        op.total_us = amount_at(reading, row, "total_us");
        array_push(&card->operators, op);
    }
}

static void read_exchanges(struct reading *reading, const cJSON *capture, struct card *card)
{
    struct texts *texts = reading->deck->texts;
    json_each (row, json_child(capture, "groups")) {
        array_push(&card->groups,
                   (struct card_group){text_at(texts, row, "group"), json_count_at(row, "ranks"),
                                       amount_at(reading, row, "collectives")});
        card->sends |= json_count_at(row, "point_to_point") > 0;
    }
    json_each (row, json_child(capture, "arrivals"))
        array_push(&card->arrivals,
                   (struct card_arrival){text_at(texts, row, "group"), text_at(texts, row, "name"),
                                         amount_at(reading, row, "duration_us")});
    json_each (row, json_child(capture, "links"))
        array_push(&card->links,
                   (struct card_link){
                       text_at(texts, row, "group"), text_at(texts, row, "transport"),
                       json_count_at(row, "source"), json_count_at(row, "destination"),
                       amount_at(reading, row, "size_mb"), amount_at(reading, row, "time_ms")});
}

static struct card read_card(struct reading *reading, const cJSON *capture)
{
    struct texts *texts = reading->deck->texts;
    struct card card = blank_card(reading->path, reading->source);
    const char *status = json_string_at(capture, "status");
    const cJSON *shapes = json_child(capture, "top_shapes");
    card.rank = json_count_at(capture, "rank");
    card.device = json_count_at(capture, "device");
    card.placement =
        (struct placement){json_count_at(capture, "stage"), json_count_at(capture, "world_size")};
    card.host = text_at(texts, capture, "host");
    card.chip = text_at(texts, capture, "chip");
    card.window = text_at(texts, capture, "window");
    card.level = (int)MIN(json_count_at(capture, "level"), 1);
    card.is_partial = status && same_text(status, "partial");
    card.whole = read_step(reading, capture);
    json_each (step, json_child(capture, "steps"))
        array_push(&card.steps, read_step(reading, step));
    read_operators(reading, shapes ? shapes : json_child(capture, "top_ops"), &card, false);
    array_each (op, &card.operators)
        card.kernel_us += op->total_us;
    read_operators(reading, json_child(capture, "top_collectives"), &card, true);
    read_exchanges(reading, capture, &card);
    return card;
}

static void use_summary(const cJSON *root, void *context)
{
    struct reading *reading = context;
    struct deck *deck = reading->deck;
    const cJSON *captures = json_child(root, "captures"), *shard = json_child(root, "shard");
    int64_t version = json_count_at(root, "format_version");
    if (version < 1 || !cJSON_IsArray(captures)) {
        reading->problem = "not a summary; save one with: msprof-parse summary PATH --format json";
    } else if (version > SUMMARY_VERSION) {
        reading->problem = "saved by a later msprof-parse, in a format that this one cannot read";
    }
    uint32_t before = deck->cards.count;
    for (const cJSON *capture = json_first(captures); capture && !reading->problem;
         capture = capture->next)
        array_push(&deck->cards, read_card(reading, capture));
    if (reading->problem) {
        deck->cards.count = before;
    } else if (json_count_at(shard, "count") > 0) {
        deck->shard_count = (uint64_t)json_count_at(shard, "count");
        array_push(&deck->shards, (uint64_t)json_count_at(shard, "index"));
    }
}

const char *parse_summary(const char *json, const char *path, enum card_source source,
                          struct deck *deck)
{
    struct reading reading = {path, NULL, source, deck};
    const char *problem = parse_json_object(json, use_summary, &reading);
    return problem ? problem : reading.problem;
}

const char *read_saved_summary(const char *path, struct deck *deck)
{
    struct buffer text = {0};
    const char *problem = read_text_file(path, LARGEST_SUMMARY, &text);
    if (!problem)
        problem = parse_summary(text.at, path, FROM_SUMMARY, deck);
    buffer_release(&text);
    return problem;
}
