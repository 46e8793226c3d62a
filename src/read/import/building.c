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

struct card *card_for(struct card_index *index, int64_t device, int64_t rank)
{
    struct card *card = map_element(
        &index->card_of_key, pair_key((uint32_t)device, (uint32_t)rank), &index->deck->cards,
        blank_card(index->path, rank == NO_RANK ? FROM_FRAMEWORK_FILES : FROM_CLUSTER_FILE));
    card->device = device;
    card->rank = rank;
    return card;
}

void add_step_row(struct card *card, struct card_step step)
{
    step.time[SHARE_WAITING] = NAN;
    for (enum share share = 0; share < SHARES; share++)
        card->whole.time[share] += step.time[share];
    card->kernel_us = card->whole.time[SHARE_COMPUTING];
    if (step.number != NO_STEP)
        array_push(&card->steps, step);
}

struct exchange_builder start_exchanges(struct card *card, struct texts *texts)
{
    struct exchange_builder builder = {card, .texts = texts};
    array_each (step, &card->steps)
        map_put(&builder.step_of_number, (uint64_t)step->number, array_index(&card->steps, step));
    return builder;
}

static void add_wait(struct card_step *step, double waited_ms)
{
    double *waited = &step->time[SHARE_WAITING];
    if (waited_ms >= 0)
        *waited = (isnan(*waited) ? 0 : *waited) + waited_ms * US_PER_MS;
}

void add_collective_row(struct exchange_builder *builder, int64_t step, const char *name,
                        const char *group, double elapsed_ms, double waited_ms)
{
    struct card *card = builder->card;
    if (starts_with(name, "Total ") || !(elapsed_ms >= 0 && elapsed_ms < 1e15))
        return;
    uint32_t place = map_get(&builder->step_of_number, (uint64_t)step);
    if (place != NO_INDEX)
        add_wait(&card->steps.at[place], waited_ms);
    add_wait(&card->whole, waited_ms);
    text_id type = text_add_bytes(builder->texts, name, collective_type_length(name));
    struct card_operator *op =
        map_element(&builder->operator_of_type, type, &card->operators,
                    (struct card_operator){type, TEXT_NA, .is_collective = true});
    op->count++;
    op->total_us += elapsed_ms * US_PER_MS;
    if (is_point_to_point(name)) {
        card->sends = true;
        return;
    }
    text_id id = text_add(builder->texts, group);
    map_element(&builder->group_of_id, id, &card->groups, (struct card_group){.group = id})
        ->count++;
    array_push(&card->arrivals,
               (struct card_arrival){id, text_add(builder->texts, name), elapsed_ms * US_PER_MS});
}

void add_link_row(struct exchange_builder *builder, const char *name, struct card_link link)
{
    if (starts_with(name, "Total ") || (strchr(name, '-') && !ends_with(name, "-total")) ||
        !(link.megabytes >= 0 && link.milliseconds >= 0 &&
          link.megabytes + link.milliseconds < 1e18))
        return;
    const int64_t identity[] = {link.group, link.transport, link.source, link.destination};
    struct card_link empty = link;
    empty.megabytes = empty.milliseconds = 0;
    struct card_link *sum =
        map_element(&builder->link_of_id, intern(&builder->link_ids, identity, sizeof identity),
                    &builder->card->links, empty);
    sum->megabytes += link.megabytes;
    sum->milliseconds += link.milliseconds;
}
