#include "pipeline/ranks.h"

#include "analyze/ranks.h"
#include "analyze/window.h"
#include "base/words.h"
#include "pipeline/summaries.h"
#include "read/import/import.h"
#include "report/summary.h"

struct rank_gathering {
    struct inputs *inputs;
    struct texts *texts;
    uint32_t captures;
    struct job *jobs; /* by capture, so that their order does not depend on timing */
};

/* A capture goes through the JSON that could have been saved, so both give the same result. */
const char *ranks_as_json(const struct loaded_capture *item, const summary_list *summaries)
{
    struct buffer text = {0};
    struct json json = {.out = &text};
    if (item->profile->provenance.saved)
        return item->profile->provenance.saved;
    json_begin_object(&json, NULL);
    json_integer(&json, "format_version", SUMMARY_VERSION);
    json_begin_array(&json, "captures");
    array_each (summary, summaries)
        json_summary(&json, summary, 0);
    json_end_array(&json);
    json_end_object(&json);
    return buffer_text(&text);
}

static enum rank_source source_of(const struct profile *profile)
{
    if (!profile->provenance.format)
        return FROM_CAPTURE;
    if (profile->provenance.saved)
        return FROM_SUMMARY;
    return profile->devices.count && profile->devices.at[0].stated.is_of_cluster
               ? FROM_CLUSTER_FILE
               : FROM_FRAMEWORK_FILES;
}

/* A saved summary has no events to cut, so its ranks are cut instead. */
static const char *cut_saved(struct job *job, const struct window_request *window)
{
    const char *problem = NULL;
    uint32_t kept = 0;
    array_each (rank, &job->ranks) {
        const char *own = cut_rank(rank, window, job->texts);
        if (own)
            problem = format_text("%s: %s", window->text, own);
        else
            job->ranks.at[kept++] = *rank;
    }
    job->ranks.count = kept;
    return problem;
}

void take_ranks(struct rank_gathering *gathering, const struct loaded_capture *item,
                const char *json)
{
    struct job *job = &gathering->jobs[item->index];
    const char *path = item->capture->path;
    const char *problem = parse_summary(json, path, source_of(item->profile), job);
    if (!problem && item->profile->provenance.saved)
        problem = cut_saved(job, &gathering->inputs->window);
    if (problem) {
        tell(gathering->inputs, SEVERITY_ERROR, format_text("%s: %s", path, problem));
        gathering->inputs->failed++;
    }
}

static void check_shards(struct job *job, struct inputs *inputs)
{
    enum { MOST_SHARDS = 1 << 20 };
    struct map here = {0};
    index_array absent = {0};
    array_each (shard, &job->shards)
        map_put(&here, *shard, 0);
    for (uint32_t shard = 0; shard < MIN(job->shard_count, MOST_SHARDS); shard++)
        if (map_get(&here, shard) == NO_INDEX)
            array_push(&absent, shard);
    if (!absent.count)
        return;
    tell(inputs, SEVERITY_WARNING,
         format_text("the summaries of these shards are missing: %s", list_numbers(&absent)));
    say(&job->left_out, "the ranks of %s", counted(absent.count, "missing shard"));
    job->is_incomplete = true;
    inputs->failed++;
}

/* Each cause has been told already. A verdict must say that there was one. */
static void note_losses(struct job *job, const struct inputs *inputs)
{
    if (inputs->failed)
        say(&job->left_out, "%s that could not be used", counted(inputs->failed, "input"));
    if (inputs->partial)
        say(&job->left_out, "the damaged part of %s", counted(inputs->partial, "input"));
    if (inputs->has_damaged_archive)
        array_push(&job->left_out, "the damaged part of an archive");
    job->is_incomplete = inputs->failed || inputs->partial || inputs->has_damaged_archive;
    array_each (rank, &job->ranks) {
        if (!rank->has_shares_of_steps)
            continue;
        array_push(&job->remarks, "a saved summary keeps only times by step, so its operators, "
                                  "collectives and links are equal shares of all its steps");
        break;
    }
}

struct rank_gathering *begin_gathering(struct inputs *inputs, uint32_t captures,
                                       struct texts *texts)
{
    if (!texts)
        texts_init(texts = memory_zeroed(1, sizeof *texts));
    struct rank_gathering *gathering = memory_zeroed(1, sizeof *gathering);
    *gathering = (struct rank_gathering){.inputs = inputs,
                                         .texts = texts,
                                         .captures = captures,
                                         .jobs = memory_zeroed(captures, sizeof(struct job))};
    for (uint32_t i = 0; i < captures; i++)
        gathering->jobs[i].texts = texts;
    return gathering;
}

struct job finish_gathering(struct rank_gathering *gathering)
{
    struct inputs *inputs = gathering->inputs;
    struct job job = {.texts = gathering->texts};
    diagnostic_list problems = {0};
    for (uint32_t i = 0; i < gathering->captures; i++) {
        const struct job *own = &gathering->jobs[i];
        array_each (rank, &own->ranks)
            array_push(&job.ranks, *rank);
        array_each (shard, &own->shards)
            array_push(&job.shards, *shard);
        job.shard_count = MAX(job.shard_count, own->shard_count);
    }
    settle_ranks(&job, &problems);
    tell_diagnostics(inputs, "", &problems);
    array_each (problem, &problems)
        inputs->failed += problem->severity != SEVERITY_NOTE;
    note_losses(&job, inputs);
    check_shards(&job, inputs);
    return job;
}

static void summarize_as_json(void *context, struct loaded_capture *item)
{
    (void)context;
    summary_list summaries =
        item->profile->provenance.saved ? (summary_list){0} : summaries_of(item, NULL, 0);
    item->result = (void *)ranks_as_json(item, &summaries);
}

static void take_result(void *gathering, const struct loaded_capture *item)
{
    if (item->result)
        take_ranks(gathering, item, item->result);
}

struct job gather_job(struct inputs *inputs, capture_list found, struct texts *texts)
{
    capture_list captures = {0};
    array_each (capture, &found)
        if (capture->path != capture->run) /* operators alone say nothing about a rank */
            array_push(&captures, *capture);
    struct rank_gathering *gathering = begin_gathering(inputs, captures.count, texts);
    for_each_capture(inputs, captures,
                     (struct capture_work){summarize_as_json, take_result, .context = gathering});
    return finish_gathering(gathering);
}

void tell_no_ranks(struct inputs *inputs)
{
    if (!inputs->failed)
        tell(inputs, SEVERITY_ERROR,
             format_text("%s: no capture, saved summary or exported results, such as "
                         "step_trace_time.csv, here",
                         inputs->paths.at[0]));
}
