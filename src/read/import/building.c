#include "read/import/building.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "model/collective.h"

enum { US_PER_MS = 1000 };

int64_t parse_step(const char *text)
{
    double number;
    text += starts_with(text, "step") ? strlen("step") : 0;
    return parse_real(text, &number) && number >= 0 && number < 1e18 ? (int64_t)number : NO_STEP;
}

struct rank *rank_for(struct rank_index *index, int64_t device, int64_t number)
{
    struct rank *rank = map_element(
        &index->rank_of_key, pair_key((uint32_t)device, (uint32_t)number), &index->job->ranks,
        blank_rank(index->path, number == NO_RANK ? FROM_FRAMEWORK_FILES : FROM_CLUSTER_FILE));
    rank->device = device;
    rank->number = number;
    return rank;
}

void add_step_row(struct rank *rank, struct rank_step step)
{
    step.time[SHARE_WAITING] = NAN;
    for (enum share share = 0; share < SHARES; share++)
        rank->whole.time[share] += step.time[share];
    rank->kernel_us = rank->whole.time[SHARE_COMPUTING];
    if (step.number != NO_STEP)
        array_push(&rank->steps, step);
}

struct exchange_builder start_exchanges(struct rank *rank, struct texts *texts)
{
    struct exchange_builder builder = {rank, .texts = texts};
    array_each (step, &rank->steps)
        map_put(&builder.step_of_number, (uint64_t)step->number, array_index(&rank->steps, step));
    return builder;
}

static void add_wait(struct rank_step *step, double waited_ms)
{
    double *waited = &step->time[SHARE_WAITING];
    if (waited_ms >= 0)
        *waited = (isnan(*waited) ? 0 : *waited) + waited_ms * US_PER_MS;
}

void add_collective_row(struct exchange_builder *builder, int64_t step, const char *name,
                        const char *group, double elapsed_ms, double waited_ms)
{
    struct rank *rank = builder->rank;
    if (starts_with(name, "Total ") || !(elapsed_ms >= 0 && elapsed_ms < 1e15))
        return;
    uint32_t place = map_get(&builder->step_of_number, (uint64_t)step);
    if (place != NO_INDEX)
        add_wait(&rank->steps.at[place], waited_ms);
    add_wait(&rank->whole, waited_ms);
    text_id type = text_add_bytes(builder->texts, name, collective_type_length(name));
    struct rank_operator *op =
        map_element(&builder->operator_of_type, type, &rank->operators,
                    (struct rank_operator){type, TEXT_NA, .is_collective = true});
    op->count++;
    op->total_us += elapsed_ms * US_PER_MS;
    if (is_point_to_point(name)) {
        rank->sends = true;
        return;
    }
    text_id id = text_add(builder->texts, group);
    map_element(&builder->group_of_id, id, &rank->groups, (struct rank_group){.group = id})
        ->count++;
    array_push(&rank->arrivals,
               (struct rank_arrival){id, text_add(builder->texts, name), elapsed_ms * US_PER_MS});
}

void add_link_row(struct exchange_builder *builder, const char *name, struct rank_link link)
{
    if (starts_with(name, "Total ") || (strchr(name, '-') && !ends_with(name, "-total")) ||
        !(link.megabytes >= 0 && link.milliseconds >= 0 &&
          link.megabytes + link.milliseconds < 1e18))
        return;
    const int64_t identity[] = {link.group, link.transport, link.source, link.destination};
    struct rank_link empty = link;
    empty.megabytes = empty.milliseconds = 0;
    struct rank_link *sum =
        map_element(&builder->link_of_id, intern(&builder->link_ids, identity, sizeof identity),
                    &builder->rank->links, empty);
    sum->megabytes += link.megabytes;
    sum->milliseconds += link.milliseconds;
}
