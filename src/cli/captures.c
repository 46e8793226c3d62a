#include "cli/captures.h"

#include <inttypes.h>

#include "cli/console.h"

void count_outcome(struct tally *tally, const diagnostic_list *diagnostics)
{
    if (diagnostics_reach(diagnostics, SEVERITY_ERROR))
        tally->failed++;
    else if (diagnostics_reach(diagnostics, SEVERITY_WARNING))
        tally->partial++;
    else
        tally->complete++;
}

enum exit_code exit_code_of(const struct tally *tally)
{
    if (!tally->complete && !tally->partial)
        return EXIT_NOTHING;
    return tally->partial || tally->failed ? EXIT_PARTIAL : EXIT_COMPLETE;
}

capture_list captures_under(const name_list *paths, struct tally *tally)
{
    capture_list captures = {0};
    diagnostic_list problems = {0};
    find_captures(paths, true, &captures, &problems);
    print_diagnostics("", &problems);
    tally->failed += problems.count;
    return captures;
}

capture_list own_captures(const struct selection *selection, capture_list all, struct tally *tally)
{
    capture_list own = {0};
    if (!selection->shard_count)
        return all;
    for (uint32_t i = 0; i < all.count; i++)
        if (i % selection->shard_count == selection->shard_index)
            array_push(&own, all.at[i]);
    if (all.count && !own.count) {
        tally->complete++;
        print_problem(SEVERITY_NOTE,
                      format_text("shard %" PRIu64 " has nothing to do: there are only %u captures",
                                  selection->shard_index, all.count));
    }
    return own;
}

struct visible_job {
    struct capture_work job;
    struct tally *tally;
};

static void work(void *context, struct loaded_capture *item)
{
    const struct capture_work *job = &((struct visible_job *)context)->job;
    if (job->work)
        job->work(job->context, item);
}

static void finish(void *context, const struct loaded_capture *item)
{
    struct visible_job *visible = context;
    print_diagnostics(item->capture->path, &item->profile->diagnostics);
    count_outcome(visible->tally, &item->profile->diagnostics);
    count_finished_capture();
    visible->job.finish(visible->job.context, item);
}

void run_visibly(struct capture_work job, struct tally *tally)
{
    struct visible_job visible = {job, tally};
    struct cleanup stop;
    start_progress(&stop, job.captures.count);
    for_each_capture(&(struct capture_work){job.captures, &program_progress, work, finish, &visible,
                                            job.window});
    cleanup_pop(&stop);
}
