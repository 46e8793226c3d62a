#include "pipeline/cluster.h"

#include "analyze/cluster/cluster.h"
#include "io/table_text.h"
#include "pipeline/ranks.h"

static void json_ranks(struct json *json, const char *key, const index_array *ranks)
{
    json_begin_array(json, key);
    array_each (rank, ranks)
        json_unsigned(json, NULL, *rank);
    json_end_array(json);
}

static void put_json(struct json *json, const void *context)
{
    const struct cluster_result *result = context;
    json->open_depth = 2;
    json_ranks(json, "slow_ranks", &result->slow_ranks);
    json_ranks(json, "fast_ranks", &result->fast_ranks);
    json_ranks(json, "missing_ranks", &result->missing_ranks);
    json_text(json, "step_source", result->step_source);
    json_texts(json, "verdict", &result->answer.verdict);
    json_text(json, "gate", gate_outcome_name(result->answer.gate));
    json_texts(json, "caveats", &result->answer.caveats);
    array_each (table, &result->answer.tables)
        json_table(json, (*table)->name, *table, SIZE_MAX);
}

struct answer *answer_cluster(struct inputs *inputs, double threshold, bool fails_on_slow)
{
    struct job job = gather_job(inputs, captures_under(inputs, false), NULL);
    if (!job.ranks.count) {
        tell_no_ranks(inputs);
        return NULL;
    }
    struct cluster_result *result = lasting(analyze_cluster(&job, threshold));
    result->answer.gate = fails_on_slow ? result->as_gate : GATE_NONE;
    result->answer.put_json = put_json;
    result->answer.source = result;
    return &result->answer;
}
