#include "model/contents.h"

void survey_contents(struct profile *profile)
{
    const struct framework *framework = &profile->framework;
    unsigned has = (profile->metrics.columns.count ? HAS_METRICS : 0) |
                   (framework->operators.count ? HAS_OPERATORS : 0) |
                   (framework->python_calls.count ? HAS_STACKS : 0) |
                   (framework->memory.count ? HAS_MEMORY : 0) |
                   (framework->steps.count ? HAS_STEPS : 0) |
                   (profile->marks.count ? HAS_MARKS : 0);
    for (uint32_t i = 0; i < profile->calls.count && !(has & HAS_CALLS); i++)
        has |= profile->calls.at[i].flags & CALL_HIDDEN ? 0 : HAS_CALLS;
    for (uint32_t i = 0; i < profile->launches.count && !(has & HAS_LAUNCH_TIMES); i++)
        has |= profile->launches.at[i].flags & LAUNCH_UNSEEN ? 0 : HAS_LAUNCH_TIMES;
    array_each (entry, &profile->kernels.entries) {
        const struct kernel *kernel = (const void *)entry->at;
        has |= kernel->op_type != TEXT_NA ? HAS_TYPES : 0;
        has |= kernel->inputs != NO_TENSORS || kernel->outputs != NO_TENSORS ? HAS_SHAPES : 0;
    }
    array_each (entry, &profile->movements.entries)
        if (!profile->setup.level0 && ((const struct movement *)(const void *)entry->at)->reported)
            has |= HAS_COMMUNICATION_DETAIL;
    array_each (label, &framework->labels)
        has |= label->stack != TEXT_EMPTY || label->is_python ? HAS_STACKS : 0;
    array_each (device, &profile->devices)
        has |= device->steps.count ? HAS_STEPS : 0;
    profile->contents |= has;
}

bool profile_has(const struct profile *profile, unsigned wanted)
{
    return (profile->contents & wanted) == wanted;
}

#define LEVEL_1 "profiler_level=Level1, or msprof --task-time=l1"

const char *describe_lack(const struct profile *profile, unsigned wanted)
{
    static const struct {
        enum content_flag flag;
        const char *what, *remedy;
    } CONTENTS[] = {
        {HAS_START_TIMES, "start times", "use the raw capture, or an export that was not edited"},
        {HAS_LAUNCH_TIMES, "launch times", "use a raw capture with its host folder"},
        {HAS_TYPES, "operator types", "profile with " LEVEL_1},
        {HAS_SHAPES, "shapes", "profile with " LEVEL_1},
        {HAS_METRICS, "AI Core metrics",
         "profile with aic_metrics=PipeUtilization at Level1, or msprof --ai-core=on "
         "--task-time=l1"},
        {HAS_CALLS, "API calls", "profile with profiler_level=Level1, or msprof --ascendcl=on"},
        {HAS_OPERATORS, "framework operators",
         "profile in the framework, with ProfilerActivity.CPU"},
        {HAS_STACKS, "Python stacks", "profile in the framework, with with_stack=True"},
        {HAS_COMMUNICATION_DETAIL, "details of communication", "profile with " LEVEL_1},
        {HAS_MEMORY, "memory events", "profile in the framework, with profile_memory=True"},
        {HAS_STEPS, "steps", "give the profiler a schedule, and call its step()"},
        {HAS_MARKS, "marks", "profile with mstx=True, or msprof --msproftx=on"},
    };
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(CONTENTS); i++)
        if (wanted & ~profile->contents & CONTENTS[i].flag)
            put_format(&text, "%sno %s (%s)", text.size ? "; " : "", CONTENTS[i].what,
                       CONTENTS[i].remedy);
    return text.size ? buffer_text(&text) : NULL;
}
