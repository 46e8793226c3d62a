#include "pipeline/captures.h"

#include "base/parallel.h"
#include "io/resources.h"
#include "pipeline/load.h"

struct schedule {
    const struct capture_work *job;
    unsigned threads_each;
    atomic_uint next;
    pthread_mutex_t finishing;
};

struct attempt {
    const struct capture_work *job;
    struct loaded_capture item;
};

static void load_and_work(void *argument)
{
    struct attempt *attempt = argument;
    struct loaded_capture *item = &attempt->item;
    item->loaded = load_profile(item->profile, item->capture);
    if (attempt->job->window && !diagnostics_reach(&item->profile->diagnostics, SEVERITY_ERROR))
        apply_window(item->profile, attempt->job->window);
    if (attempt->job->work && !diagnostics_reach(&item->profile->diagnostics, SEVERITY_ERROR))
        attempt->job->work(attempt->job->context, item);
}

static void destroy_scope(void *scope)
{
    scope_destroy(scope);
}

static void run_capture(struct schedule *schedule, uint32_t index)
{
    const struct capture_work *job = schedule->job;
    struct profile profile = {0};
    struct attempt attempt = {job, {&job->captures.at[index], index, .profile = &profile}};
    struct scope *scope = scope_create(schedule->threads_each, job->progress);
    struct cleanup destruction, unlock;
    cleanup_push(&destruction, destroy_scope, scope);
    enum outcome outcome = scope ? scope_run(scope, load_and_work, &attempt) : OUTCOME_NO_MEMORY;
    if (outcome == OUTCOME_CANCELLED)
        scope_abandon(outcome);
    struct diagnostic failure = {SEVERITY_ERROR, "", NO_OFFSET, 1, outcome_text(outcome)};
    if (outcome != OUTCOME_DONE) {
        scope_destroy(scope);
        destruction.argument = NULL;
        profile = (struct profile){.diagnostics = {&failure, 1, 1}};
        attempt.item.loaded = false;
        attempt.item.result = NULL;
    }
    lock_until_pop(&schedule->finishing, &unlock);
    job->finish(job->context, &attempt.item);
    cleanup_pop(&unlock);
    cleanup_pop(&destruction);
}

static void take_captures(void *context, size_t worker)
{
    struct schedule *schedule = context;
    (void)worker;
    for (uint32_t index; (index = schedule->next++) < schedule->job->captures.count;)
        run_capture(schedule, index);
}

unsigned captures_at_once(const struct capture_work *job, unsigned threads, uint64_t memory_bytes)
{
    uint64_t largest = 1;
    if (job->captures.count < 2 || threads < 2)
        return 1;
    array_each (capture, &job->captures) {
        uint64_t needed = estimate_memory(capture);
        largest = MAX(largest, needed);
    }
    return (unsigned)MAX(1, MIN(MIN(threads, job->captures.count), memory_bytes / largest));
}

void for_each_capture(const struct capture_work *job)
{
    unsigned workers = captures_at_once(job, scope_threads(), available_resources("").memory_bytes);
    struct schedule schedule = {job, scope_threads() / workers, 0, PTHREAD_MUTEX_INITIALIZER};
    parallel_for(workers, take_captures, &schedule);
}
