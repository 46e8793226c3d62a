#include "pipeline/captures.h"

#include <inttypes.h>

#include "analyze/stated_window.h"
#include "analyze/window.h"
#include "base/parallel.h"
#include "base/words.h"
#include "io/resources.h"
#include "pipeline/archives.h"
#include "pipeline/finding.h"
#include "pipeline/load.h"

capture_list captures_under(struct inputs *inputs, bool are_required)
{
    diagnostic_list problems = {0};
    open_inputs(inputs);
    capture_list captures = find_inputs(inputs, are_required, &problems);
    tell_diagnostics(inputs, "", &problems);
    inputs->failed += problems.count;
    return captures;
}

capture_list captures_of_shard(struct inputs *inputs, capture_list all)
{
    capture_list own = {0};
    for (uint32_t i = 0; i < all.count; i++)
        if (!inputs->shard_count || i % inputs->shard_count == inputs->shard_index)
            array_push(&own, all.at[i]);
    if (all.count && !own.count) {
        inputs->complete++;
        tell(inputs, SEVERITY_NOTE,
             format_text("shard %" PRIu64 " has nothing to do: the input has only %s",
                         inputs->shard_index, counted(all.count, "capture")));
    }
    return own;
}

struct schedule {
    struct inputs *inputs;
    capture_list captures;
    struct capture_work work;
    unsigned threads_each;
    atomic_uint next;
    pthread_mutex_t finishing;
};

struct attempt {
    const struct schedule *schedule;
    struct loaded_capture item;
};

static void load_and_work(void *argument)
{
    struct attempt *attempt = argument;
    const struct capture_work *work = &attempt->schedule->work;
    struct loaded_capture *item = &attempt->item;
    item->loaded = load_for_window(item->profile, item->capture, &attempt->schedule->inputs->window,
                                   work->heavy_work);
    check_unpacked(item->capture->run ? item->capture->run : item->capture->path,
                   &item->profile->diagnostics);
    if (!diagnostics_reach(&item->profile->diagnostics, SEVERITY_ERROR) &&
        cut_stated_figures(item->profile, &attempt->schedule->inputs->window))
        apply_window(item->profile, &attempt->schedule->inputs->window);
    if (work->work && !diagnostics_reach(&item->profile->diagnostics, SEVERITY_ERROR))
        work->work(work->context, item);
}

static void destroy_scope(void *scope)
{
    scope_destroy(scope);
}

static void run_capture(struct schedule *schedule, uint32_t index)
{
    struct inputs *inputs = schedule->inputs;
    struct profile profile = {0};
    struct attempt attempt = {schedule,
                              {&schedule->captures.at[index], index, .profile = &profile}};
    struct scope *scope = scope_create(schedule->threads_each, inputs->listener->progress);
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
    if (!schedule->work.is_repeat)
        tell_outcome(inputs, attempt.item.capture->path, &profile.diagnostics);
    inputs->listener->count_capture();
    schedule->work.finish(schedule->work.context, &attempt.item);
    cleanup_pop(&unlock);
    cleanup_pop(&destruction);
}

static void take_captures(void *context, size_t worker)
{
    struct schedule *schedule = context;
    (void)worker;
    for (uint32_t index; (index = schedule->next++) < schedule->captures.count;)
        run_capture(schedule, index);
}

unsigned captures_at_once(const capture_list *captures, unsigned threads, uint64_t memory_bytes)
{
    uint64_t largest = 1;
    if (captures->count < 2 || threads < 2)
        return 1;
    array_each (capture, captures) {
        uint64_t needed = estimate_memory(capture);
        largest = MAX(largest, needed);
    }
    return (unsigned)MAX(1, MIN(MIN(threads, captures->count), memory_bytes / largest));
}

void for_each_capture(struct inputs *inputs, capture_list captures, struct capture_work work)
{
    unsigned workers =
        captures_at_once(&captures, scope_threads(),
                         available_resources("").memory_bytes / MAX(work.memory_factor, 1));
    struct schedule schedule = {.inputs = inputs,
                                .captures = captures,
                                .work = work,
                                .threads_each = scope_threads() / workers,
                                .finishing = PTHREAD_MUTEX_INITIALIZER};
    struct cleanup stop;
    inputs->listener->begin(&stop, captures.count);
    parallel_for(workers, take_captures, &schedule);
    cleanup_pop(&stop);
}
