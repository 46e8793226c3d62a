#include "read/import/stating.h"

#include <math.h>

#include "base/names.h"
#include "base/number.h"
#include "base/words.h"

enum { US_PER_MS = 1000 };

int64_t parse_step(const char *text)
{
    double number;
    text += starts_in_any_case(text, "step") ? strlen("step") : 0;
    return parse_real(text, &number) && number >= 0 && number < 1e18 ? (int64_t)number : -1;
}

const char *state_step(struct builder *builder, struct device *device, struct stated_step step)
{
    const int64_t identity[] = {array_index(&builder->profile->devices, device), step.number};
    uint32_t known = builder->stated_steps.entries.count;
    if (intern(&builder->stated_steps, identity, sizeof identity) < known)
        return "it repeats the step of an earlier row";
    if (lacks(builder, PART_TASKS) && step.number <= UINT32_MAX) /* so that a window can name it */
        numbered_step_for(builder, device, step.number);
    builder->giving |= PART_STEP_TIMES;
    array_push(&device->stated.steps, step);
    return NULL;
}

struct exchange_reading begin_exchanges(struct builder *builder)
{
    struct profile *profile = builder->profile;
    const struct device *communicating = communicating_device(profile);
    struct exchange_reading reading = {.builder = builder};
    reading.device = communicating
                         ? &profile->devices.at[array_index(&profile->devices, communicating)]
                         : device_for(builder, ANY_DEVICE);
    array_each (collective, &reading.device->collectives)
        map_put(&reading.collective_of_name, collective->name,
                array_index(&reading.device->collectives, collective));
    return reading;
}

static struct collective *add_stated(struct exchange_reading *reading, text_id name,
                                     struct exchange_row row)
{
    instant start =
        row.start_us >= 0 && row.start_us < 4e15 ? llround(row.start_us * NS_PER_US) : 0;
    struct collective *collective = add_collective(
        reading->builder, reading->device, name,
        (struct interval){start, start + llround(row.elapsed_ms * US_PER_MS * NS_PER_US)});
    collective->step = numbered_step_for(reading->builder, reading->device, row.step);
    return collective;
}

void state_collective(struct exchange_reading *reading, struct exchange_row row)
{
    struct builder *builder = reading->builder;
    if (starts_in_any_case(row.name, "Total "))
        return;
    if (!(row.elapsed_ms >= 0 && row.elapsed_ms < 1e9)) {
        builder->skipped++;
        return;
    }
    text_id name = builder_text(builder, row.name), group = builder_text(builder, row.group);
    uint32_t index = map_get(&reading->collective_of_name, name);
    if (index == NO_INDEX && !lacks(builder, PART_TASKS | PART_COLLECTIVES)) {
        reading->unmatched++;
        return;
    }
    struct collective *collective = index == NO_INDEX ? add_stated(reading, name, row)
                                                      : &reading->device->collectives.at[index];
    if (*row.group || collective->request.group_hash == TEXT_NA) /* a timeline may lack the hash */
        collective->request.group_hash = group;
    reading->matched++;
    builder->records++;
    builder->giving |= PART_WAITS;
    array_push(&reading->device->stated.waits,
               (struct stated_wait){name, row.step,
                                    row.wait_ms >= 0 && row.wait_ms < 1e9 ? row.wait_ms * US_PER_MS
                                                                          : NAN});
}

void state_link(struct exchange_reading *reading, const char *name, struct stated_link link)
{
    if (starts_in_any_case(name, "Total ") || (strchr(name, '-') && !ends_with(name, "-total")))
        return;
    if (!(link.megabytes >= 0 && link.milliseconds >= 0 &&
          link.megabytes + link.milliseconds < 1e15)) {
        reading->builder->skipped++;
        return;
    }
    reading->builder->records++;
    reading->builder->giving |= PART_LINKS;
    array_push(&reading->device->stated.links, link);
}

const char *end_exchanges(struct exchange_reading *reading)
{
    uint64_t skipped = reading->builder->skipped;
    map_release(&reading->collective_of_name);
    if (reading->unmatched && !reading->matched) {
        reading->device->stated.links.count = 0;
        return "none of its collectives is among the kernels beside it, so it is from another run, "
               "and is left out";
    }
    if (reading->unmatched)
        return format_text("has %s that the kernels beside it lack, which are left out",
                           counted((double)reading->unmatched, "collective"));
    return skipped
               ? format_text("%s left out, for a time or a size that is missing or not a number",
                             counted((double)skipped, "entry"))
               : NULL;
}

/* Timelines and databases have steps of their own, so this concerns only tables of kernels. */
void check_stated_steps(struct builder *builder, const char *file)
{
    struct profile *profile = builder->profile;
    for (uint32_t i = 0; i < profile->devices.count && !lacks(builder, PART_TASKS); i++) {
        struct device *device = &profile->devices.at[i];
        double stated = 0, covered = 0;
        instant reached = NO_INSTANT;
        bool by_step = device->numbered_steps.count && device->stated.steps.count &&
                       device->stated.steps.at[0].number >= 0;
        array_each (step, &device->stated.steps)
            stated += step->computing;
        array_each (task, &device->tasks) {
            const struct kernel *kernel = kernel_of(profile, launch_of(profile, task));
            if (!kernel || kernel->flags & KERNEL_COMMUNICATES ||
                (by_step && task->step == NO_INDEX))
                continue;
            covered += (double)MAX(0, task_end(task) - MAX(reached, task->start)) / NS_PER_US;
            reached = MAX(reached, task_end(task));
        }
        if (!device->stated.steps.count || profile->provenance.no_starts ||
            profile->framework.operators.count || fabs(stated - covered) <= 0.02 * covered + 1)
            continue;
        device->stated.steps.count = 0;
        diagnose_format(
            &profile->diagnostics, SEVERITY_WARNING, file,
            "states %.1f us of computing, but the kernels beside it make %.1f us: one of the "
            "two was edited, or is from another run; the kernels count",
            stated, covered);
    }
}
