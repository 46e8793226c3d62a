/* msprof-parse cluster PATH... */
#include "analyze/cluster/cluster.h"
#include "cli/answering.h"
#include "cli/console.h"
#include "cli/ranks.h"
#include "io/table_text.h"

enum { ROWS_ON_SCREEN = 16 };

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
    json_texts(json, "verdict", &result->answer.verdict);
    array_each (table, &result->answer.tables)
        json_table(json, (*table)->name, *table, SIZE_MAX);
}

static enum exit_code run(int argc, char **argv)
{
    struct presentation presentation = {.top = ROWS_ON_SCREEN};
    struct selection selection = {0};
    const char *given_threshold = NULL, *fail = NULL, *jobs = NULL, *quiet = NULL;
    const struct option_spec options[] = {
        THRESHOLD_OPTION(&given_threshold),
        {"fail-on-slow", 0, NULL, "exit 4 if a rank is slow", &fail},
        PRESENTATION_OPTIONS(&presentation),
        WINDOW_OPTIONS(&selection),
        JOBS_OPTION(&jobs),
        QUIET_OPTION(&quiet),
        {0}};
    struct invocation call = {.command = &CLUSTER_COMMAND};
    double threshold = DEFAULT_THRESHOLD;
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 1, UINT32_MAX) ||
        !option_real(&call, "speed-threshold", given_threshold, &threshold) ||
        !option_presentation(&call, &presentation) || !option_selection(&call, &selection) ||
        !option_jobs(&call, jobs))
        return call.exit_code;
    be_quiet(quiet);
    struct tally tally = {0};
    struct job job = gather_job(&call.operands, &selection.window, new_texts(), &tally);
    if (!job.ranks.count) {
        report_no_ranks(call.operands.at[0], &tally);
        return EXIT_NOTHING;
    }
    struct cluster_result result = analyze_cluster(&job, threshold);
    if (!present_answer(&call, &presentation, &result.answer, put_json, &result))
        return call.exit_code;
    return fail && result.slow_ranks.count ? EXIT_THRESHOLD : exit_code_of(&tally);
}

const struct command CLUSTER_COMMAND = {
    "cluster", "PATH...",
    "Name a job's slow ranks and the cause, from captures, summaries or exported files", run};
