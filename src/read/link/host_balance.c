/* The host reports a launch in several streams: a call, a track, and notes that describe it. What
 * one has and another lacks was lost, or comes from another run. */
#include "read/link/linker.h"

struct host_check {
    struct linker *linker;
    struct profile *profile;
    instant calls_end;
    bool warned;
};

/* A stream that is absent or broken has been reported as that. */
static void report(struct host_check *check, enum severity severity, const char *stem,
                   const struct imbalance *imbalance, const char *noun, const char *finding)
{
    if (!check->linker->records->host_damaged)
        check->warned |=
            report_imbalance(check->profile, severity, host_stream(stem), imbalance, noun, finding);
}

static bool same_call(const struct call *a, const struct call *b)
{
    return a->start == b->start && a->duration_low == b->duration_low && a->site == b->site;
}

static void check_call_times(struct host_check *check)
{
    const struct profile *profile = check->profile;
    struct interval credible = credible_span(&profile->setup);
    struct imbalance early = {0}, late = {0}, repeated = {0};
    array_each (call, &profile->calls) {
        check->calls_end = MAX(check->calls_end, call_end(profile, call));
        if (call->start > credible.end)
            count_imbalance(&late, call->start);
        else if (call->flags & CALL_HIDDEN && call->start < credible.start)
            count_imbalance(&early, call->start);
        if (call != profile->calls.at && same_call(call - 1, call) && call_duration(profile, call))
            count_imbalance(&repeated, call->start);
    }
    report(check, severity_by_count(&late), "api_event.data", &late, "call",
           "after the capture's end; probably from another run");
    report(check, SEVERITY_NOTE, "api_event.data", &early, "call",
           "before the capture's start, left out; from loading a graph, or from another run");
    report(check, severity_by_count(&repeated), "api_event.data", &repeated, "call",
           "recorded twice, and counted twice; part of the file was probably copied again");
}

/* Some programs launch kernels outside any call, so only a change at the calls' end is telling. */
static void check_calls_cover_launches(struct host_check *check)
{
    const struct profile *profile = check->profile;
    const struct imbalance *orphans = &check->linker->notes_without_call;
    struct imbalance uncovered = {0};
    /* Over the kernels outside calls, until then. */
    int64_t *lead_of_called = &check->linker->findings.sums.lead_of_called;
    array_each (launch, &profile->launches) {
        if (!is_kernel_launch(launch))
            continue;
        if (launch->time <= check->calls_end)
            *lead_of_called += launch->call != NO_INDEX ? 1 : -1;
        else if (*lead_of_called + check->linker->rest->sums.lead_of_called > 0)
            count_imbalance(&uncovered, launch->time);
    }
    report(check, severity_by_count(&uncovered), "api_event.data", &uncovered, "kernel launch",
           "after the last API call; the last slices are probably missing, so calls are missing "
           "and kernels are named after their binaries");
    if (uncovered.count > STRAY_RECORDS)
        return;
    /* A call that was open when profiling began or ended leaves a handful of notes. */
    enum { NOTES_OF_OPEN_CALLS = 16 };
    report(check, orphans->count > NOTES_OF_OPEN_CALLS ? SEVERITY_WARNING : SEVERITY_NOTE,
           "api_event.data", orphans, "operator record",
           "outside any launch call; slices are probably missing, or a file is from another "
           "run, so kernels may lack names, types or shapes");
}

/* A launch call may queue nothing, as a collective of one rank does; but not all the last ones. */
static void check_launches_cover_calls(struct host_check *check)
{
    const struct profile *profile = check->profile;
    struct interval tracked = NO_SPAN, credible = credible_span(&profile->setup);
    struct imbalance late = {0}, beyond = {0}, between = {0};
    uint64_t early = 0; /* and in no graph */
    bool *queued = memory_zeroed(profile->calls.count, sizeof *queued);
    array_each (launch, &profile->launches) {
        widen(&tracked, (struct interval){launch->time, launch->time});
        if (launch->time > credible.end)
            count_imbalance(&late, launch->time);
        early += launch->time < credible.start && launch->call == NO_INDEX &&
                 kind_of_launch(profile, launch)->model == NO_MODEL;
        if (launch->call == NO_INDEX || queued[launch->call])
            continue;
        queued[launch->call] = true;
        uint32_t outer = map_get(&check->linker->outer_node, launch->call);
        if (outer != NO_INDEX)
            queued[outer] = true;
    }
    array_each (call, &profile->calls) {
        const struct call_kind *kind = kind_of_call(profile, call);
        if (queued[array_index(&profile->calls, call)] || kind->level != LEVEL_NODE ||
            !same_text(profile_text(profile, kind->name), "launch"))
            continue;
        bool of_lost_graph = call_end(profile, call) < MIN(tracked.start, credible.start);
        count_imbalance(call->start > tracked.end || of_lost_graph ? &beyond : &between,
                        call->start);
    }
    memory_release(queued);
    report(check, severity_by_count(&late), "compact.task_track", &late, "launch",
           "after the capture's end; probably from another run");
    report(check, severity_by_count(&beyond), "compact.task_track", &beyond, "launch call",
           "beyond the ends of this file; slices are probably missing, so kernels have no names");
    bool displaced = early > STRAY_RECORDS;
    report(check, displaced ? severity_by_count(&between) : SEVERITY_NOTE, "compact.task_track",
           &between, "launch call",
           displaced ? "without a task, while tasks precede the capture; a slice is probably from "
                       "another run, so kernels have no names"
                     : "without a task; nothing was queued, or the record was lost");
}

static void check_descriptions(struct host_check *check)
{
    const struct linker *linker = check->linker;
    const struct imbalance *lacking = &linker->undescribed;
    bool at_end = lacking->count && lacking->span.end > linker->last_description;
    report(check, at_end ? severity_by_count(lacking) : SEVERITY_NOTE, "compact.node_basic_info",
           lacking, "kernel",
           at_end ? "without a type or a block count; the last slices are probably missing"
                  : "without a type or a block count; the records were lost or never written");
}

void balance_host(struct linker *linker)
{
    struct host_check check = {linker, linker->profile, NO_INSTANT, false};
    check_call_times(&check);
    check_calls_cover_launches(&check);
    check_launches_cover_calls(&check);
    check_descriptions(&check);
    linker->records->host_damaged |= check.warned;
}
