/* Removes or hides what lies outside a profile's window. */
#include "analyze/overlap.h"
#include "analyze/window.h"

static bool holds(const interval_list *set, instant time)
{
    return set_place(set, time) != NO_INDEX;
}

/* `sums` has the length of the set's first so many intervals. */
static int64_t length_before(const interval_list *set, const int64_t *sums, instant time)
{
    uint32_t rank = set_rank(set, time);
    return sums[rank] + (rank < set->count ? MAX(0, time - set->at[rank].start) : 0);
}

static bool mostly_holds(const interval_list *set, const int64_t *sums, struct interval span)
{
    int64_t inside = length_before(set, sums, span.end) - length_before(set, sums, span.start);
    return inside > span_length(span) - inside;
}

static bool wants_step(const struct window *window, const struct numbered_step *step)
{
    return step && step->number >= window->first_step && step->number <= window->last_step;
}

/* Steps may overlap, so walking the set for each could be quadratic. */
static void cut_steps(struct device *device, const struct window *window)
{
    const interval_list *set = &window->device;
    int64_t *sums = memory_zeroed(set->count + 1, sizeof *sums);
    bool *keeps = memory_zeroed(device->numbered_steps.count, sizeof *keeps);
    for (uint32_t i = 0; i < set->count; i++)
        sums[i + 1] = sums[i] + span_length(set->at[i]);
    array_keep(step, &device->steps, mostly_holds(set, sums, step->span));
    array_each (step, &device->numbered_steps)
        keeps[array_index(&device->numbered_steps, step)] =
            window->by_step ? wants_step(window, step) : mostly_holds(set, sums, step->span);
    if (device->step_source == STEPS_OF_FRAMEWORK) { /* whatever is kept keeps its Step Id */
        array_each (task, &device->tasks)
            if (step_of_task(device, task))
                keeps[task->step] = true;
    }
    keep_steps(device, keeps);
    memory_release(keeps);
    memory_release(sums);
}

static bool keeps_collective(struct device *device, const struct window *window,
                             const struct collective *collective)
{
    if (window->by_step ? wants_step(window, step_of_collective(device, collective))
                        : holds(&window->device, collective->span.start))
        return true;
    extend_set(&device->cut_communication, collective->span);
    return false;
}

/* A collective is kept whole or not at all. Returns which tasks are kept. */
static bool *cut_collectives(struct device *device, const struct window *window)
{
    bool *keeps = memory_zeroed(device->tasks.count, sizeof *keeps);
    array_each (task, &device->tasks)
        keeps[array_index(&device->tasks, task)] =
            window->by_step ? wants_step(window, step_of_task(device, task))
                            : holds(&window->device, task->start);
    array_each (transfer, &device->transfers)
        keeps[transfer->task] = false;
    array_keep(collective, &device->collectives, keeps_collective(device, window, collective));
    __typeof__(device->transfers) kept = {0};
    array_each (collective, &device->collectives) {
        uint32_t first = collective->first_transfer;
        collective->first_transfer = kept.count;
        for (uint32_t i = 0; i < collective->transfer_count; i++) {
            struct transfer *transfer = array_add(&kept, device->transfers.at[first + i]);
            transfer->collective = array_index(&device->collectives, collective);
            keeps[transfer->task] = true;
        }
    }
    array_release(&device->transfers);
    device->transfers = kept;
    return keeps;
}

static void cut_tasks(const struct profile *profile, struct device *device)
{
    bool *keeps = cut_collectives(device, &profile->window);
    array_each (task, &device->tasks)
        if (!keeps[array_index(&device->tasks, task)] && is_computing(profile, task))
            extend_set(&device->cut_computing, (struct interval){task->start, task_end(task)});
    interval_list all_communication = device->cut_communication;
    device->cut_communication = set_difference(&all_communication, &device->cut_computing);
    array_release(&all_communication);
    uint32_t *place = memory_resize(NULL, device->tasks.count, sizeof *place);
    for (uint32_t i = 0, next = 0; i < device->tasks.count; next += keeps[i++])
        place[i] = next;
    array_keep(task, &device->tasks, keeps[array_index(&device->tasks, task)]);
    array_each (transfer, &device->transfers)
        transfer->task = place[transfer->task];
    array_keep(block, &device->units.blocks, keeps[block->task]);
    array_each (block, &device->units.blocks)
        block->task = place[block->task];
    memory_release(keeps);
    memory_release(place);
}

/* The frequency at the window's start is that of the last change before it. */
static void cut_frequencies(level_list *levels, struct interval hull)
{
    array_keep(level, levels,
               level->time < hull.end &&
                   (level == array_last(levels) || level[1].time > hull.start));
    if (levels->count)
        levels->at[0].time = MAX(levels->at[0].time, hull.start);
}

static bool has_run(const struct map *ran, struct task_id id)
{
    return map_get(ran, pair_key(id.stream, id.task)) != NO_INDEX;
}

/* They have no times, so they go with their tasks. */
static void cut_task_results(struct device *device)
{
    struct map ran = {0};
    if (!device->l2_results.count && !device->tlb_results.count && !device->page_faults.count)
        return;
    array_each (task, &device->tasks)
        map_put(&ran, pair_key(task->id.stream, task->id.task), 0);
    array_keep(result, &device->l2_results, has_run(&ran, result->id));
    array_keep(result, &device->tlb_results, has_run(&ran, result->id));
    array_keep(faults, &device->page_faults, has_run(&ran, faults->id));
    map_release(&ran);
}

static void cut_device(const struct profile *profile, struct device *device)
{
    const interval_list *set = &profile->window.device;
    cut_tasks(profile, device);
    cut_task_results(device);
    array_keep(phase, &device->turn_phases, holds(set, phase->start));
    array_keep(mission, &device->units.missions, holds(set, mission_span(mission).start));
    array_keep(part, &device->units.fused_parts, holds(set, part->span.start));
    array_keep(run, &device->units.pipe_runs, holds(set, run->start));
    cut_steps(device, &profile->window);
    array_keep(passage, &device->marks, holds(set, passage->span.start));
    cut_frequencies(&device->frequencies,
                    set->count ? (struct interval){set->at[0].start, array_last(set)->end}
                               : NO_SPAN);
}

/* Returns which calls launched work that is kept. */
static bool *cut_launches(struct profile *profile)
{
    bool *launched = memory_zeroed(profile->calls.count, sizeof *launched);
    array_each (launch, &profile->launches)
        launch->flags &= (uint16_t)~LAUNCH_RAN;
    array_each (device, &profile->devices) {
        array_each (task, &device->tasks)
            profile->launches.at[task->launch].flags |= LAUNCH_RAN;
        array_each (collective, &device->collectives)
            if (collective->call != NO_INDEX)
                launched[collective->call] = true;
    }
    array_each (launch, &profile->launches) {
        if (!(launch->flags & LAUNCH_RAN))
            launch->kernel = NO_INDEX;
        else if (launch->call != NO_INDEX)
            launched[launch->call] = true;
    }
    array_keep(copy, &profile->copies, profile->launches.at[copy->launch].flags & LAUNCH_RAN);
    return launched;
}

static void cut_marks(struct profile *profile)
{
    uint32_t *place = memory_zeroed(profile->marks.count, sizeof *place), kept = 0;
    array_each (device, &profile->devices)
        array_each (passage, &device->marks)
            if (passage->mark != NO_INDEX)
                place[passage->mark] = 1;
    for (uint32_t i = 0; i < profile->marks.count; i++) {
        if (!place[i] && !holds(&profile->window.host, profile->marks.at[i].span.start))
            continue;
        profile->marks.at[kept] = profile->marks.at[i];
        place[i] = kept++;
    }
    profile->marks.count = kept;
    array_each (device, &profile->devices)
        array_each (passage, &device->marks)
            if (passage->mark != NO_INDEX)
                passage->mark = place[passage->mark];
}

/* What either side's clock may have timed. Samples stay, for the CSVs that sum up the capture. */
static void cut_reports(struct profile *profile, const interval_list *set)
{
    struct engine_records *engine = &profile->engine;
    array_each (series, &profile->series)
        array_each (point, &series->points)
            point->hidden = point->time != NO_INSTANT && !holds(set, point->time);
    array_each (event, &engine->memory)
        event->hidden = !holds(set, event->time);
    array_keep(block, &engine->blocks, !engine->memory.at[block->events[MEMORY_ALLOCATE]].hidden);
    array_each (device, &profile->devices) {
        struct aicpu_records *aicpu = &device->aicpu;
        array_keep(run, &aicpu->operators, holds(set, run->span.start));
        array_keep(report, &aicpu->queue_actions, holds(set, report->time));
        array_keep(wait, &aicpu->queue_waits, wait->time == NO_INSTANT || holds(set, wait->time));
    }
}

static void hide_outside(range_list *ranges, const interval_list *set)
{
    array_each (range, ranges)
        range->hidden = !holds(set, range->span.start) && !set_meets(set, range->span);
}

static void cut_framework(struct profile *profile, const bool *launched)
{
    struct framework *framework = &profile->framework;
    const struct window *window = &profile->window;
    hide_outside(&framework->operators, &window->host);
    hide_outside(&framework->enqueues, &window->host);
    hide_outside(&framework->python_calls, &window->host);
    hide_outside(&framework->collections, &window->host);
    hide_outside(&framework->dequeues, &window->host);
    array_each (dequeue, &framework->dequeues)
        if (dequeue->link != NO_INDEX)
            dequeue->hidden = framework->enqueues.at[dequeue->link].hidden;
    for (uint32_t call = 0; call < profile->calls.count; call++)
        if (launched[call] && operator_of_call(framework, call) != NO_INDEX)
            framework->operators.at[operator_of_call(framework, call)].hidden = false;
    array_each (event, &framework->memory)
        event->hidden = !holds(&window->host, event->time);
    array_keep(block, &framework->blocks,
               !framework->memory.at[block->events[MEMORY_ALLOCATE]].hidden);
}

void cut_to_window(struct profile *profile)
{
    const struct window *window = &profile->window;
    array_each (device, &profile->devices)
        cut_device(profile, device);
    bool *launched = cut_launches(profile);
    array_each (call, &profile->calls)
        if (!launched[array_index(&profile->calls, call)] && !holds(&window->host, call->start) &&
            !set_meets(&window->host, (struct interval){call->start, call_end(profile, call)}))
            call->flags |= CALL_HIDDEN;
    cut_marks(profile);
    array_keep(call, &profile->os_calls, holds(&window->host, call->span.start));
    interval_list either = set_union(&window->host, &window->device);
    array_keep(task, &profile->dpu_tasks, holds(&either, task->span.start));
    cut_reports(profile, &either);
    cut_framework(profile, launched);
    memory_release(launched);
}

const char *cut_rank(struct rank *rank, const struct window_request *request, struct texts *texts)
{
    if (request->kind == WINDOW_NONE || same_text(text_of(texts, rank->window), request->text))
        return NULL;
    if (request->kind != WINDOW_STEPS)
        return "needs a raw capture, or a summary that was saved with the same window";
    double before = rank->steps.count;
    array_keep(step, &rank->steps,
               (uint64_t)step->number >= request->first_step &&
                   (uint64_t)step->number <= request->last_step);
    if (!rank->steps.count)
        return "no such step";
    /* The rest is not kept by step, so each step is given an equal share, which no gate judges. */
    double share = rank->steps.count / before;
    rank->has_shares_of_steps = share < 1;
    rank->window = text_add(texts, request->text);
    rank->kernel_us = 0;
    array_each (op, &rank->operators) {
        op->count = (op->count - op->outside_count) * share;
        op->total_us = (op->total_us - op->outside_us) * share;
        op->outside_count = op->outside_us = 0;
        rank->kernel_us += op->is_collective ? 0 : op->total_us;
    }
    array_each (group, &rank->groups)
        group->count *= share;
    array_each (link, &rank->links) {
        link->megabytes *= share;
        link->milliseconds *= share;
    }
    return NULL;
}
