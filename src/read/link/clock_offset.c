/* The collector reads the two clocks one after the other, so they can disagree. No task starts
 * before its launch: the most by which one seems to is the least by which they do. */
#include "base/sort.h"
#include "read/link/origins.h"

/* A lead within the clocks' precision proves nothing. One beyond the usual needs others like it:
 * a task that was joined to a wrong launch must not move all. */
enum { LEAST_LEAD_NS = 1000, NOTED_LEAD_NS = 5000, USUAL_LEAD_NS = 200000, TASKS_PER_STRAY = 100 };

DEFINE_ORDER(larger, int64_t, *a > *b)

void gather_leads(struct leads *leads, const struct profile *profile, const struct device *device)
{
    array_each (task, &device->tasks) {
        const struct launch *launch = origin_of(profile, task);
        if (!launch || launch->call == NO_INDEX)
            continue;
        /* The launch's own time is stamped afterwards, by some microseconds. */
        int64_t lead = profile->calls.at[launch->call].start - task->start;
        leads->launched++;
        if (lead > 0)
            array_push(&leads->of_early, lead);
    }
}

void estimate_clock_offset(struct profile *profile, struct device *device, struct leads all)
{
    gather_leads(&all, profile, device);
    __auto_type leads = all.of_early;
    array_sort(&leads, larger);
    uint32_t strays = all.launched > 1 ? 1 + leads.count / TASKS_PER_STRAY : 0;
    int64_t vouched = strays < leads.count ? leads.at[strays] : 0;
    array_each (lead, &leads)
        if (*lead >= LEAST_LEAD_NS && *lead - vouched <= USUAL_LEAD_NS)
            device->clock_offset = MAX(device->clock_offset, *lead);
    if (device->clock_offset >= NOTED_LEAD_NS)
        diagnose_count(
            &profile->diagnostics, SEVERITY_NOTE, format_text("device_%u", device->setup->id),
            leads.count,
            format_text("a task starts before its launch, so the device's clock is an "
                        "estimated %.1f us behind the host's; answers and the Perfetto "
                        "timeline allow for that, and other files keep the recorded times",
                        (double)device->clock_offset / NS_PER_US));
    array_release(&leads);
}
