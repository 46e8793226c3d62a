#include "analyze/advise/rule.h"

#include <math.h>

#include "analyze/kernel_types.h"
#include "base/names.h"

const char *type_of_run(const struct ledger *ledger, const struct ledger_run *run)
{
    const struct kernel *kernel = kernel_of_run(ledger, run);
    const char *type = kernel_type(ledger->profile, kernel);
    return type ? type : profile_text(ledger->profile, kernel->name);
}

const char *kernel_time_taken(const struct ledger *ledger, const struct tally *tally)
{
    return format_text("take%s %s, %s of the kernel time", tally->count == 1 ? "s" : "",
                       rough_ns(tally->time), share_text(tally->time, ledger->kernel_time));
}

const struct ledger_run *claim_kernels(struct ledger *ledger, struct tally *tally,
                                       kernel_judge *judge)
{
    double *savings = memory_zeroed(ledger->profile->kernels.entries.count, sizeof *savings);
    const struct ledger_run *worst = NULL;
    array_each (run, &ledger->runs) {
        double share = run->is_taken || run->unclaimed <= 0 ? 0 : judge(ledger, run);
        if (!(share > 0))
            continue;
        savings[run->kernel] += run->unclaimed * share;
        claim_runs(ledger, tally, run, run, NULL, share);
        if (!worst || savings[run->kernel] > savings[worst->kernel])
            worst = run;
    }
    if (worst)
        tally->look = (struct interval){task_of_run(ledger, worst)->start,
                                        task_end(task_of_run(ledger, worst))};
    memory_release(savings);
    return worst;
}

const char *describe_run(const struct ledger *ledger, const struct ledger_run *run)
{
    const struct profile *profile = ledger->profile;
    const struct kernel *kernel = kernel_of_run(ledger, run);
    struct buffer shapes = {0};
    put_tensors(&shapes, &profile->texts, tensors_of(&profile->tensors, kernel->inputs),
                TENSOR_SHAPE);
    while (shapes.size && shapes.at[shapes.size - 1] == ';')
        shapes.size--;
    return shapes.size ? format_text("%s on %s", type_of_run(ledger, run), buffer_text(&shapes))
                       : profile_text(profile, kernel->name);
}

double share_needed(const struct ledger *ledger, const struct ledger_run *run)
{
    const double reachable = 0.9; /* of a peak; the best real kernels come about that close */
    struct kernel_cost *cost = &ledger->costs[run->kernel];
    if (cost->bytes == 0)
        *cost = cost_of_kernel(ledger->profile, kernel_of_run(ledger, run));
    double computing = cost->flops / compute_peak(&ledger->peaks, cost);
    double moving = cost->bytes / ledger->peaks.memory_bytes;
    if (cost->assumption || isnan(moving) || (cost->on_cube && isnan(computing)))
        return NAN;
    return fmax(computing, moving) * NS_PER_SECOND / reachable / time_of_run(ledger, run);
}

const char *claim_glue(struct ledger *ledger, struct tally *tally)
{
    const double least_share = 0.05;
    unsigned role = tally->rule->roles;
    double time = 0;
    if (!(ledger->roles & role))
        return NULL;
    array_each (run, &ledger->runs)
        time += run->role == role && !run->is_taken ? run->unclaimed : 0;
    if (time < least_share * ledger->counted_kernel_time)
        return NULL;
    const struct ledger_run *longest = NULL;
    array_each (run, &ledger->runs) {
        if (run->role != role || run->is_taken)
            continue;
        claim_runs(ledger, tally, run, run, NULL, 1);
        if (!longest || time_of_run(ledger, run) > time_of_run(ledger, longest))
            longest = run;
    }
    return !longest ? NULL
                    : format_text("%s that no other finding covers %s. The longest is %s, at %s.",
                                  counted((double)tally->count, "kernel"),
                                  kernel_time_taken(ledger, tally), describe_run(ledger, longest),
                                  rough_ns(tally->largest));
}

struct interval on_device(const struct ledger *ledger, struct interval host)
{
    int64_t offset = ledger->device->clock_offset;
    return (struct interval){host.start - offset, host.end - offset};
}

interval_list spans_of_any(const struct ledger *ledger, const char *const *words)
{
    const struct profile *profile = ledger->profile;
    bool *is_wanted = memory_zeroed(profile->call_kinds.count, sizeof *is_wanted), any = false;
    interval_list spans = {0};
    for (uint32_t i = 0; i < profile->call_kinds.count; i++)
        if (holds_for_any(ends_with, profile_text(profile, profile->call_kinds.at[i].name), words))
            any = is_wanted[i] = true;
    for (uint32_t i = 0; any && i < profile->calls.count; i++) {
        const struct call *call = &profile->calls.at[i];
        if (is_wanted[site_of(profile, call)->kind] && !(call->flags & CALL_HIDDEN))
            array_push(&spans,
                       on_device(ledger, (struct interval){call->start, call_end(profile, call)}));
    }
    memory_release(is_wanted);
    return spans;
}

const char *idle_during(const struct tally *tally, const char *noun)
{
    return !tally->count ? NULL
                         : format_text("The device is idle for %s during %s%s.",
                                       rough_ns(tally->time), counted((double)tally->count, noun),
                                       tally->count == 1 ? ""
                                                         : format_text(", and for %s in the worst",
                                                                       rough_ns(tally->largest)));
}

const char *lack_of_peaks(const struct ledger *ledger)
{
    return isnan(ledger->peaks.memory_bytes) || isnan(ledger->peaks.cube_flops[PRECISION_16_BIT])
               ? "the chip's peaks are not known (give --peak-tflops and --peak-bandwidth)"
               : NULL;
}
