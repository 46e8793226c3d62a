#include "pipeline/ranks.h"

#include "analyze/ranks.h"
#include "analyze/summary.h"
#include "analyze/window.h"
#include "read/import/import.h"
#include "report/summary.h"

struct rank_gathering {
    struct inputs *inputs;
    struct job *jobs; /* by capture, so that their order does not depend on timing */
    name_list read;   /* the folders whose exported files would only repeat them */
};

/* A capture goes through the JSON that could have been saved, so both give the same result. */
static void summarize_as_json(void *context, struct loaded_capture *item)
{
    struct buffer text = {0};
    struct json json = {.out = &text};
    summary_list summaries = summarize(item->profile, item->capture->path, 0);
    (void)context;
    json_begin_object(&json, NULL);
    json_integer(&json, "format_version", SUMMARY_VERSION);
    json_begin_array(&json, "captures");
    array_each (summary, &summaries)
        json_summary(&json, summary, 0);
    json_end_array(&json);
    json_end_object(&json);
    item->result = (void *)buffer_text(&text);
}

static void take_ranks(void *context, const struct loaded_capture *item)
{
    struct rank_gathering *gathering = context;
    const struct found_capture *capture = item->capture;
    if (!item->result)
        return;
    const char *problem =
        parse_summary(item->result, capture->path, FROM_CAPTURE, &gathering->jobs[item->index]);
    if (problem)
        tell(gathering->inputs, SEVERITY_ERROR, format_text("%s: %s", capture->path, problem));
    array_push(&gathering->read, capture->run ? capture->run : capture->path);
}

static void add_captures(struct job *job, capture_list found, struct rank_gathering *gathering)
{
    capture_list captures = {0};
    array_each (capture, &found)
        if (capture->path != capture->run) /* operators alone say nothing about a rank */
            array_push(&captures, *capture);
    gathering->jobs = memory_zeroed(captures.count, sizeof *job);
    for (uint32_t i = 0; i < captures.count; i++)
        gathering->jobs[i].texts = job->texts;
    for_each_capture(gathering->inputs, captures,
                     (struct capture_work){summarize_as_json, take_ranks, .context = gathering});
    for (uint32_t i = 0; i < captures.count; i++)
        array_each (rank, &gathering->jobs[i].ranks)
            array_push(&job->ranks, *rank);
}

static void check_shards(const struct job *job, diagnostic_list *problems)
{
    enum { MOST_SHARDS = 1 << 20 };
    struct map here = {0};
    index_array absent = {0};
    array_each (shard, &job->shards)
        map_put(&here, *shard, 0);
    for (uint32_t shard = 0; shard < MIN(job->shard_count, MOST_SHARDS); shard++)
        if (map_get(&here, shard) == NO_INDEX)
            array_push(&absent, shard);
    if (absent.count)
        diagnose(
            problems, SEVERITY_WARNING, "",
            format_text("the summaries of these shards are missing: %s", list_numbers(&absent)));
}

struct job gather_job(struct inputs *inputs, capture_list captures, struct texts *texts)
{
    if (!texts)
        texts_init(texts = memory_zeroed(1, sizeof *texts));
    const struct window_request *window = &inputs->window;
    struct job job = {.texts = texts};
    struct rank_gathering gathering = {.inputs = inputs};
    diagnostic_list problems = {0};
    add_captures(&job, captures, &gathering);
    uint32_t raw = job.ranks.count;
    import_ranks(&inputs->paths, &gathering.read, &job, &problems);
    check_shards(&job, &problems);
    for (uint32_t i = raw; i < job.ranks.count; i++) {
        struct rank *rank = &job.ranks.at[i];
        const char *problem = cut_rank(rank, window, texts);
        if (problem)
            diagnose(&problems, SEVERITY_ERROR, rank->path,
                     format_text("%s: %s", window->text, problem));
        else if (rank->is_partial)
            diagnose(&problems, SEVERITY_WARNING, rank->path, "was made from a damaged capture");
        inputs->complete += !problem;
        if (problem)
            job.ranks.at[i--] = job.ranks.at[--job.ranks.count];
    }
    settle_ranks(&job, &problems);
    tell_diagnostics(inputs, "", &problems);
    array_each (problem, &problems)
        inputs->failed += problem->severity != SEVERITY_NOTE;
    return job;
}

void tell_no_ranks(struct inputs *inputs)
{
    if (!inputs->failed)
        tell(inputs, SEVERITY_ERROR,
             format_text("%s: no capture, saved summary, analysis.db or step_trace_time.csv here",
                         inputs->paths.at[0]));
}
