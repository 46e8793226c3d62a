#include "analyze/attribution/device_work.h"

#include "analyze/callers.h"

static void add_piece(struct device_work *work, const struct profile *profile,
                      struct piece_of_work piece)
{
    if (piece.op != NO_INDEX)
        piece.asked = profile->framework.operators.at[piece.op].span.start;
    array_push(&work->pieces, piece);
    add_work(&work->whole, sum_of_piece(&piece));
}

/* A collective stands for the kernels and the copies that it is made of. */
static bool is_own_work(const struct profile *profile, const struct task *task)
{
    const struct launch *launch = launch_of(profile, task);
    const struct kernel *kernel = operator_of(profile, task);
    return kernel ? !(kernel->flags & KERNEL_COMMUNICATES)
                  : launch->flags & LAUNCH_COPY && launch->movement == NO_INDEX;
}

struct device_work list_device_work(const struct profile *profile, const struct device *device)
{
    struct device_work work = {0};
    array_each (task, &device->tasks) {
        if (!is_own_work(profile, task))
            continue;
        const struct launch *origin = origin_of(profile, task);
        add_piece(&work, profile,
                  (struct piece_of_work){.start = task->start,
                                         .asked = origin ? origin->time : NO_INSTANT,
                                         .nanoseconds = to_nanoseconds(task->duration),
                                         .op = operator_of_task(profile, task)});
    }
    array_each (collective, &device->collectives) {
        if (collective->fused)
            continue;
        add_piece(&work, profile,
                  (struct piece_of_work){.start = collective->span.start,
                                         .asked = collective->call == NO_INDEX
                                                      ? NO_INSTANT
                                                      : profile->calls.at[collective->call].start,
                                         .nanoseconds = span_length(collective->span),
                                         .op = operator_of_collective(profile, collective),
                                         .is_collective = true});
    }
    return work;
}
