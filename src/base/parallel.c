#include "base/parallel.h"

#include "base/array.h"

struct team {
    struct scope *scope;
    void (*work)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
    _Atomic enum outcome outcome;
};

static void take_work(void *argument)
{
    struct team *team = argument;
    while (team->outcome == OUTCOME_DONE) {
        size_t index = team->next++;
        if (index >= team->count)
            break;
        team->work(team->context, index);
    }
}

static void *member(void *argument)
{
    struct team *team = argument;
    enum outcome outcome = scope_run(team->scope, take_work, team);
    if (outcome != OUTCOME_DONE)
        team->outcome = outcome;
    return NULL;
}

void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context)
{
    struct team team = {scope_current(), work, context, count, 0, OUTCOME_DONE};
    size_t wanted = MIN(count, scope_threads()), started = 0;
    pthread_t *threads = memory_zeroed(wanted, sizeof *threads);
    /* A thread that cannot be had only makes the work slower. */
    while (started + 1 < wanted && pthread_create(&threads[started], NULL, member, &team) == 0)
        started++;
    member(&team);
    while (started)
        pthread_join(threads[--started], NULL);
    memory_release(threads);
    if (team.outcome != OUTCOME_DONE)
        scope_abandon(team.outcome);
}

void parallel_if_large(size_t records, size_t count, void (*work)(void *context, size_t index),
                       void *context)
{
    enum { FEWEST_RECORDS = 1000 };
    if (records >= FEWEST_RECORDS)
        parallel_for(count, work, context);
    else
        for (size_t i = 0; i < count; i++)
            work(context, i);
}

struct two_jobs {
    void (*work[2])(void *context);
    void *context;
};

static void do_either(void *argument, size_t index)
{
    const struct two_jobs *jobs = argument;
    jobs->work[index](jobs->context);
}

void side_by_side(void (*first)(void *context), void (*second)(void *context), void *context)
{
    parallel_for(2, do_either, &(struct two_jobs){{first, second}, context});
}

static void release_lock(void *lock)
{
    pthread_mutex_unlock(lock);
}

void lock_until_pop(pthread_mutex_t *lock, struct cleanup *unlock)
{
    pthread_mutex_lock(lock);
    cleanup_push(unlock, release_lock, lock);
}
