#include "cli/ranks.h"

#include "analyze/ranks.h"
#include "analyze/summary.h"
#include "cli/console.h"
#include "read/import/import.h"

struct gathering {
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
    struct gathering *gathering = context;
    const struct found_capture *capture = item->capture;
    if (!item->result)
        return;
    const char *problem =
        parse_summary(item->result, capture->path, FROM_CAPTURE, &gathering->jobs[item->index]);
    if (problem)
        print_problem(SEVERITY_ERROR, format_text("%s: %s", capture->path, problem));
    array_push(&gathering->read, capture->run ? capture->run : capture->path);
}

static void add_captures(struct job *job, const name_list *paths,
                         const struct window_request *window, struct gathering *gathering,
                         struct tally *tally)
{
    capture_list found = {0}, captures = {0};
    diagnostic_list problems = {0};
    find_captures(paths, false, &found, &problems);
    print_diagnostics("", &problems);
    tally->failed += problems.count;
    array_each (capture, &found)
        if (capture->path != capture->run) /* operators alone say nothing about a rank */
            array_push(&captures, *capture);
    gathering->jobs = memory_zeroed(captures.count, sizeof *job);
    for (uint32_t i = 0; i < captures.count; i++)
        gathering->jobs[i].texts = job->texts;
    if (captures.count)
        run_visibly((struct capture_work){captures, .work = summarize_as_json, take_ranks,
                                          gathering, window},
                    tally);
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

struct job gather_job(const name_list *paths, const struct window_request *window,
                      struct texts *texts, struct tally *tally)
{
    struct job job = {.texts = texts};
    struct gathering gathering = {0};
    diagnostic_list problems = {0};
    add_captures(&job, paths, window, &gathering, tally);
    uint32_t raw = job.ranks.count;
    import_ranks(paths, &gathering.read, &job, &problems);
    check_shards(&job, &problems);
    for (uint32_t i = raw; i < job.ranks.count; i++) {
        struct rank *rank = &job.ranks.at[i];
        const char *problem = cut_rank(rank, window, texts);
        if (problem)
            diagnose(&problems, SEVERITY_ERROR, rank->path,
                     format_text("%s: %s", window->text, problem));
        else if (rank->is_partial)
            diagnose(&problems, SEVERITY_WARNING, rank->path, "was made from a damaged capture");
        tally->complete += !problem;
        if (problem)
            job.ranks.at[i--] = job.ranks.at[--job.ranks.count];
    }
    settle_ranks(&job, &problems);
    print_diagnostics("", &problems);
    array_each (problem, &problems)
        tally->failed += problem->severity != SEVERITY_NOTE;
    return job;
}

void report_no_ranks(const char *path, const struct tally *tally)
{
    if (!tally->failed)
        print_problem(
            SEVERITY_ERROR,
            format_text("%s: no capture, saved summary, analysis.db or step_trace_time.csv here",
                        path));
}

struct texts *new_texts(void)
{
    struct texts *texts = memory_zeroed(1, sizeof *texts);
    texts_init(texts);
    return texts;
}
