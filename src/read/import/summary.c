/* The JSON of `summary`, of every version so far. */

#include "model/summary.h"
#include "base/number.h"
#include "io/json.h"
#include "model/step.h"
#include "read/import/import.h"

struct summary_reading {
    const char *path, *problem;
    enum rank_source source;
    struct job *job;
    bool has_lacks; /* the capture being read */
};

static text_id text_at(struct texts *texts, const cJSON *object, const char *key)
{
    const char *text = json_string_at(object, key);
    return text ? text_add(texts, text) : TEXT_NA;
}

static double amount_at(struct summary_reading *reading, const cJSON *object, const char *key)
{
    double amount = json_number_at(object, key);
    if (amount >= 0)
        return amount;
    if (!reading->problem)
        reading->problem = format_text("not a whole summary: %s is missing or not a number", key);
    return 0;
}

/* What exported files could not tell was saved as null, and adds nothing. */
static double amount_if_known(struct summary_reading *reading, const cJSON *object, const char *key)
{
    return reading->has_lacks && cJSON_IsNull(json_child(object, key))
               ? 0
               : amount_at(reading, object, key);
}

static struct rank_step read_step(struct summary_reading *reading, const cJSON *object)
{
    struct rank_step step = {.number = json_count_at(object, "step")};
    step.time[SHARE_COMPUTING] = amount_if_known(reading, object, "computing_us");
    step.time[SHARE_COMMUNICATION] = amount_if_known(reading, object, "communication_us");
    step.time[SHARE_IDLE] = amount_if_known(reading, object, "free_us");
    step.time[SHARE_WAITING] = json_number_at(object, "waiting_us");
    step.kernels = json_number_at(object, "kernels");
    step.kernel_us = json_number_at(object, "kernel_us");
    return step;
}

/* One kernel's rows for several kinds of core become one, as they were in the first summaries. */
static void read_operators(struct summary_reading *reading, const cJSON *rows, struct rank *rank,
                           bool are_collectives)
{
    struct map by_name = {0};
    json_each (row, rows) {
        struct rank_operator op = {text_at(reading->job->texts, row, "name"),
                                   text_at(reading->job->texts, row, "shape"),
                                   .is_collective = are_collectives};
        struct rank_operator *sum =
            map_element(&by_name, pair_key(op.name, op.shape), &rank->operators, op);
        sum->count += amount_at(reading, row, "count");
        sum->excess_us +=
            fmax(0, json_number_at(row, "total_us") -
                        json_number_at(row, "count") * json_number_at(row, "median_us"));
        sum->outside_count += fmax(0, json_number_at(row, "outside_steps_count"));
        sum->outside_us += fmax(0, json_number_at(row, "outside_steps_us"));
        sum->total_us = round_to(sum->total_us + amount_at(reading, row, "total_us"), 3);
    }
    map_release(&by_name);
}

static void read_exchanges(struct summary_reading *reading, const cJSON *capture, struct rank *rank)
{
    struct texts *texts = reading->job->texts;
    json_each (row, json_child(capture, "groups")) {
        array_push(&rank->groups,
                   (struct rank_group){text_at(texts, row, "group"), json_count_at(row, "ranks"),
                                       amount_at(reading, row, "collectives")});
        rank->sends |= json_count_at(row, "point_to_point") > 0;
    }
    json_each (row, json_child(capture, "arrivals"))
        array_push(&rank->arrivals,
                   (struct rank_arrival){text_at(texts, row, "group"), text_at(texts, row, "name"),
                                         amount_at(reading, row, "duration_us")});
    json_each (row, json_child(capture, "links"))
        array_push(&rank->links,
                   (struct rank_link){
                       text_at(texts, row, "group"), text_at(texts, row, "transport"),
                       json_count_at(row, "source"), json_count_at(row, "destination"),
                       amount_at(reading, row, "size_mb"), amount_at(reading, row, "time_ms")});
}

static void read_span(struct summary_reading *reading, const cJSON *capture, struct rank *rank)
{
    const char *steps = json_string_at(capture, "step_source");
    rank->is_first_baseline = !json_child(capture, "outside_free_us");
    if (rank->is_first_baseline)
        return;
    rank->outside_idle_us = amount_if_known(reading, capture, "outside_free_us");
    rank->clock_offset_us = amount_if_known(reading, capture, "clock_offset_us");
    rank->has_framework_steps = steps && same_text(steps, step_source_name(STEPS_OF_FRAMEWORK));
    rank->has_marked_steps = steps && same_text(steps, step_source_name(STEPS_MARKED));
    rank->has_inferred_steps = steps && same_text(steps, step_source_name(STEPS_INFERRED));
}

/* Where exported files lack the kernels or their starts, the steps stand in for them. */
static void fill_lacks(const cJSON *capture, struct rank *rank)
{
    if (cJSON_IsNull(json_child(capture, "computing_us")))
        array_each (step, &rank->steps)
            for (enum share share = 0; share <= SHARE_IDLE; share++)
                rank->whole.time[share] += step->time[share];
    if (cJSON_IsNull(json_child(capture, "kernels")))
        rank->kernel_us = rank->whole.time[SHARE_COMPUTING];
}

static struct rank read_rank(struct summary_reading *reading, const cJSON *capture)
{
    struct texts *texts = reading->job->texts;
    struct rank rank = blank_rank(reading->path, reading->source);
    const char *status = json_string_at(capture, "status");
    const cJSON *shapes = json_child(capture, "top_shapes");
    rank.number = json_count_at(capture, "rank");
    rank.device = json_count_at(capture, "device");
    rank.placement =
        (struct placement){json_count_at(capture, "stage"), json_count_at(capture, "world_size")};
    rank.capture = text_at(texts, capture, "path");
    rank.pid = json_count_at(capture, "pid");
    const char *start = json_string_at(capture, "start_us"); /* an instant is saved as text */
    if (!start || !parse_real(start, &rank.start_us))
        rank.start_us = NAN;
    rank.end_us = rank.start_us + json_number_at(capture, "capture_us");
    rank.host = text_at(texts, capture, "host");
    rank.chip = text_at(texts, capture, "chip");
    rank.window = text_at(texts, capture, "window");
    rank.step_source = text_at(texts, capture, "step_source");
    rank.level = (int)MIN(json_count_at(capture, "level"), 1);
    rank.is_partial = status && same_text(status, "partial");
    reading->has_lacks = json_string_at(capture, "source_lacks") != NULL;
    rank.whole = read_step(reading, capture);
    read_span(reading, capture, &rank);
    json_each (step, json_child(capture, "steps"))
        if (!reading->has_lacks || !cJSON_IsNull(json_child(step, "computing_us")))
            array_push(&rank.steps, read_step(reading, step));
    read_operators(reading, shapes ? shapes : json_child(capture, "top_ops"), &rank, false);
    array_each (op, &rank.operators)
        rank.kernel_us = round_to(rank.kernel_us + op->total_us, 3);
    read_operators(reading, json_child(capture, "top_collectives"), &rank, true);
    read_exchanges(reading, capture, &rank);
    fill_lacks(capture, &rank);
    return rank;
}

static void use_summary(const cJSON *root, void *context)
{
    struct summary_reading *reading = context;
    struct job *job = reading->job;
    const cJSON *captures = json_child(root, "captures"), *shard = json_child(root, "shard");
    int64_t version = json_count_at(root, "format_version");
    if (version < 1 || !cJSON_IsArray(captures)) {
        reading->problem = "not a summary; save one with: msprof-parse summary PATH --format json";
    } else if (version > SUMMARY_VERSION) {
        reading->problem = "saved by a later msprof-parse, in a format that this one cannot read";
    }
    uint32_t before = job->ranks.count;
    for (const cJSON *capture = json_first(captures); capture && !reading->problem;
         capture = capture->next)
        array_push(&job->ranks, read_rank(reading, capture));
    if (reading->problem) {
        job->ranks.count = before;
    } else if (json_count_at(shard, "count") > 0) {
        job->shard_count = (uint64_t)json_count_at(shard, "count");
        array_push(&job->shards, (uint64_t)json_count_at(shard, "index"));
    }
}

const char *parse_summary(const char *json, const char *path, enum rank_source source,
                          struct job *job)
{
    struct summary_reading reading = {.path = path, .source = source, .job = job};
    const char *problem = parse_json_object(json, use_summary, &reading);
    return problem ? problem : reading.problem;
}
