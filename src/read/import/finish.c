/* Brings what the readers have added into the order that a profile promises. */
#include "base/sort.h"
#include "model/contents.h"
#include "read/import/builder.h"

struct keyed {
    int64_t key;
    uint32_t index;
};

DEFINE_ORDER(key_before, struct keyed, a->key < b->key)

/* Sorts by the 64-bit number at `offset` in each item. Gives each one's new index, or NULL if none
 * moved. */
static uint32_t *sort_by_instant(void *items, uint32_t count, size_t size, size_t offset)
{
    struct keyed *order = memory_resize(NULL, count, sizeof *order);
    bool is_sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        order[i].index = i;
        memcpy(&order[i].key, (char *)items + i * size + offset, sizeof order[i].key);
        is_sorted &= !i || order[i - 1].key <= order[i].key;
    }
    uint32_t *places = NULL;
    if (!is_sorted) {
        sort_items(order, count, sizeof *order, key_before);
        char *copy = memory_copy(items, count, size);
        places = memory_resize(NULL, count, sizeof *places);
        for (uint32_t i = 0; i < count; i++) {
            memcpy((char *)items + i * size, copy + order[i].index * size, size);
            places[order[i].index] = i;
        }
        memory_release(copy);
    }
    memory_release(order);
    return places;
}

#define sort_by(array, member)                                                                     \
    sort_by_instant((array)->at, (array)->count, sizeof *(array)->at,                              \
                    offsetof(__typeof__(*(array)->at), member))

static void move_index(uint32_t *index, const uint32_t *places)
{
    if (places && *index != NO_INDEX)
        *index = places[*index];
}

static void finish_calls(struct profile *profile)
{
    uint32_t *places = sort_by(&profile->calls, start);
    array_each (launch, &profile->launches) {
        move_index(&launch->call, places);
        if (launch->call == NO_INDEX)
            continue;
        profile->calls.at[launch->call].flags |= ends_flow(profile, launch) ? CALL_STARTS_FLOW : 0;
        if (launch->time == NO_INSTANT)
            launch->time = profile->calls.at[launch->call].start;
    }
    array_each (device, &profile->devices)
        array_each (collective, &device->collectives)
            move_index(&collective->call, places);
    memory_release(places);
}

DEFINE_ORDER(transfer_before, struct transfer,
             a->collective != b->collective ? a->collective < b->collective
             : a->plane != b->plane         ? a->plane < b->plane
                                            : a->task < b->task)

/* A step that rows have named lasts from the end of the one before to the end of its own work. */
static void finish_numbered_steps(const struct profile *profile, struct device *device)
{
    step_list *steps = &device->numbered_steps;
    if (!steps->count)
        return;
    uint32_t *places = sort_by(steps, number);
    array_each (task, &device->tasks)
        move_index(&task->step, places);
    array_each (collective, &device->collectives)
        move_index(&collective->step, places);
    memory_release(places);
    settle_steps(profile, device);
    instant reached = profile->setup.span.start;
    array_each (step, steps) {
        bool has_work = step->work.start <= step->work.end;
        step->span = (struct interval){reached, has_work ? MAX(reached, step->work.end) : reached};
        reached = step->span.end;
    }
}

static void finish_device(struct profile *profile, struct device *device)
{
    uint32_t *tasks = sort_by(&device->tasks, start);
    uint32_t *collectives = sort_by(&device->collectives, span.start);
    memory_release(sort_by(&device->steps, span.end));
    memory_release(sort_by(&device->frequencies, time));
    array_each (transfer, &device->transfers) {
        move_index(&transfer->task, tasks);
        move_index(&transfer->collective, collectives);
    }
    array_sort(&device->transfers, transfer_before);
    array_each (transfer, &device->transfers) {
        struct collective *collective = &device->collectives.at[transfer->collective];
        if (!collective->transfer_count++)
            collective->first_transfer = array_index(&device->transfers, transfer);
    }
    array_each (task, &device->tasks) {
        struct launch *launch = &profile->launches.at[task->launch];
        struct launch_kind kind = *kind_of_launch(profile, launch);
        kind.device = (uint16_t)device->setup->id;
        launch->kind = add_launch_kind(profile, kind);
        launch->flags |= launch->time == NO_INSTANT ? LAUNCH_UNSEEN : 0;
        launch->time = launch->time == NO_INSTANT ? task->start : launch->time;
        profile->links.linked_tasks += !(launch->flags & LAUNCH_UNSEEN);
        profile->links.tasks_without_launch += !!(launch->flags & LAUNCH_UNSEEN);
    }
    memory_release(tasks);
    memory_release(collectives);
}

static void order_devices(struct profile *profile)
{
    uint32_t count = profile->devices.count;
    struct keyed *order = memory_resize(NULL, count, sizeof *order);
    struct device *devices = memory_resize(NULL, count, sizeof *devices);
    struct device_setup *setups = memory_resize(NULL, count, sizeof *setups);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (struct keyed){profile->setup.devices.at[i].id, i};
    sort_items(order, count, sizeof *order, key_before);
    for (uint32_t i = 0; i < count; i++) {
        setups[i] = profile->setup.devices.at[order[i].index];
        devices[i] = profile->devices.at[order[i].index];
        devices[i].setup = &setups[i];
    }
    array_each (series, &profile->series)
        for (uint32_t i = 0; series->device && i < count; i++)
            series->device = setups[i].id == series->device->id ? &setups[i] : series->device;
    profile->devices.at = devices;
    profile->setup.devices.at = setups;
    profile->devices.capacity = profile->setup.devices.capacity = count;
}

static void finish_framework(struct framework *framework)
{
    range_list *lists[] = {&framework->operators, &framework->enqueues, &framework->dequeues,
                           &framework->python_calls, &framework->collections};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        sort_ranges(lists[i]);
    memory_release(sort_by(&framework->memory, time));
    memory_release(sort_by(&framework->steps, host.start));
    for (uint32_t i = 1; i < framework->steps.count; i++) {
        struct interval *before = &framework->steps.at[i - 1].host;
        before->end = MIN(before->end, framework->steps.at[i].host.start);
    }
}

/* A span that a file has stated stays. */
static void find_span(struct profile *profile)
{
    struct setup *setup = &profile->setup;
    struct interval span = NO_SPAN;
    array_each (call, &profile->calls)
        widen(&span, (struct interval){call->start, call_end(profile, call)});
    array_each (range, &profile->framework.operators)
        widen(&span, range->span);
    array_each (device, &profile->devices) {
        array_each (task, &device->tasks)
            widen(&span, (struct interval){task->start, task_end(task)});
        array_each (collective, &device->collectives)
            widen(&span, collective->span);
    }
    profile->provenance.has_no_span = setup->span.start >= setup->span.end;
    if (profile->provenance.has_no_span)
        setup->span = span.start <= span.end ? span : (struct interval){0, 0};
    array_each (device, &setup->devices) {
        device->span = setup->span;
        device->anchor = setup->span.start;
        device->pid = device->pid ? device->pid : setup->pid;
    }
}

DEFINE_ORDER(copy_before, struct copy, a->launch < b->launch)

/* A launch has one copy, whatever a file repeats. */
static void finish_copies(struct profile *profile)
{
    uint32_t kept = 0, contradictions = 0;
    array_sort(&profile->copies, copy_before);
    array_each (copy, &profile->copies) {
        const struct copy *first = kept ? &profile->copies.at[kept - 1] : NULL;
        if (first && first->launch == copy->launch)
            contradictions += first->bytes != copy->bytes || first->direction != copy->direction;
        else
            profile->copies.at[kept++] = *copy;
    }
    profile->copies.count = kept;
    diagnose_count(
        &profile->diagnostics, SEVERITY_WARNING, "", contradictions,
        "a memory copy is listed again with another size or direction; the first is kept");
}

void finish_profile(struct builder *builder)
{
    struct profile *profile = builder->profile;
    order_devices(profile);
    finish_calls(profile);
    finish_copies(profile);
    array_each (device, &profile->devices)
        finish_device(profile, device);
    finish_framework(&profile->framework);
    find_span(profile);
    array_each (device, &profile->devices)
        finish_numbered_steps(profile, device);
    profile->setup.has_host = profile->calls.count > 0;
    profile->provenance.has_no_tasks = lacks(builder, PART_TASKS);
    if (!profile->provenance.no_starts && !profile->provenance.has_no_tasks)
        profile->contents |= HAS_START_TIMES;
}
