/* Whether a capture's folders, and the framework's files beside it, are of one run. */
#include <stdlib.h>

#include "read/link/link.h"
#include "read/link/linker.h"

static bool lie_apart(struct interval a, struct interval b)
{
    return a.end < b.start || b.end < a.start;
}

void check_folders_belong(struct profile *profile)
{
    const int64_t longest_start_up = 10 * NS_PER_SECOND;
    const struct setup *setup = &profile->setup;
    array_each (device, &setup->devices) {
        const char *cause = NULL;
        if (device->pid && setup->pid && device->pid != setup->pid)
            cause = format_text("recorded by process %u, but the rest by process %u", device->pid,
                                setup->pid);
        else if (span_length(device->span) < 0 || span_length(setup->span) < 0)
            cause = "end_info is earlier than start_info";
        else if (lie_apart(device->span, setup->span))
            cause = "recorded at another time than the rest";
        if (cause)
            diagnose(&profile->diagnostics, SEVERITY_WARNING, device->folder,
                     format_text("%s; files of two runs are probably mixed, so names and times "
                                 "may be wrong",
                                 cause));
        else if (llabs(device->anchor - device->span.start) > longest_start_up ||
                 device->span.start - setup->span.start < -longest_start_up)
            diagnose(&profile->diagnostics, SEVERITY_NOTE, device->folder,
                     "start_info and the other clock files are over 10 s apart; if one is from "
                     "another run, times are shifted");
    }
}

/* The framework starts and stops a little apart from the capture, so only a majority tells. */
static void check_ranges(struct profile *profile, const range_list *ranges, const char *noun)
{
    struct interval credible = credible_span(&profile->setup);
    struct imbalance outside = {0};
    array_each (range, ranges)
        if (lie_apart(range->span, credible))
            count_imbalance(&outside, range->span.start);
    bool most = outside.count * 2 > ranges->count;
    report_imbalance(profile, most ? SEVERITY_WARNING : SEVERITY_NOTE, "../FRAMEWORK", &outside,
                     noun,
                     most ? "outside the capture's time; the file is probably from another run, so "
                            "kernels lack their operators and steps"
                          : "outside the capture's time, and so without kernels");
}

void check_framework_belongs(struct profile *profile)
{
    const struct framework *framework = &profile->framework;
    if (!has_capture(&profile->setup))
        return;
    check_ranges(profile, &framework->operators, "operator");
    check_ranges(profile, &framework->dequeues, "queued task");
    check_ranges(profile, &framework->python_calls, "Python call");
    struct interval credible = credible_span(&profile->setup);
    struct imbalance outside = {0};
    uint64_t own = 0;
    array_each (event, &framework->memory) {
        if (event->pool != POOL_FRAMEWORK)
            continue;
        own++;
        if (lie_apart((struct interval){event->time, event->time}, credible))
            count_imbalance(&outside, event->time);
    }
    if (outside.count == own)
        report_imbalance(profile, severity_by_count(&outside), "../FRAMEWORK", &outside,
                         "memory event",
                         "outside the capture's time; the file is probably from another run");
}
