/* The rows that belong to a capture as a whole. */
#include "analyze/callers.h"
#include "analyze/memory_peaks.h"
#include "query/filling.h"

/* A window keeps the operators around those that it keeps, so that every id joins. */
void number_operators(struct filling *filling)
{
    const struct profile *profile = filling->profile;
    const range_list *operators = &profile->framework.operators;
    bool *lists = memory_zeroed(operators->count, sizeof *lists);
    int64_t *ids = memory_zeroed(operators->count, sizeof *ids);
    bool wants_ids = wants_column(filling->demand, "operator_id");
    for (uint32_t op = operators->count; op--;) {
        lists[op] |= !operators->at[op].hidden;
        if (lists[op] && parent_operator(profile, op) != NO_INDEX)
            lists[parent_operator(profile, op)] = true;
    }
    for (uint32_t op = 0; wants_ids && op < operators->count; op++) {
        uint32_t launcher = program_operator(profile, op);
        ids[op] = lists[launcher] ? host_id(filling, launcher) : NO_VALUE;
    }
    filling->lists_operator = lists;
    filling->launcher_ids = ids;
}

void fill_calls(struct filling *filling)
{
    const struct profile *profile = filling->profile;
    struct facts *facts = &filling->facts;
    const char **levels = memory_zeroed(profile->call_kinds.count, sizeof *levels);
    for (uint32_t i = 0; i < profile->call_kinds.count; i++)
        levels[i] = term_or_number(API_LEVELS, profile->call_kinds.at[i].level);
    array_each (call, &profile->calls) {
        if (call->flags & CALL_HIDDEN)
            continue;
        uint32_t place = array_index(&profile->calls, call);
        facts->id = host_id(filling, place);
        facts->name = known_text(profile, call_name(profile, call));
        facts->kind = levels[site_of(profile, call)->kind];
        facts->thread = site_of(profile, call)->thread;
        facts->start_ns = call->start;
        facts->end_ns = call_end(profile, call);
        facts->duration_us = to_microseconds(call_duration(profile, call));
        facts->operator_id = launcher_id(filling, operator_of_call(&profile->framework, place));
        add_facts(filling->sheet, facts);
    }
}

void fill_operators(struct filling *filling)
{
    const struct profile *profile = filling->profile;
    const struct framework *framework = &profile->framework;
    struct facts *facts = &filling->facts;
    bool wants_callers =
        wants_column(filling->demand, "module") || wants_column(filling->demand, "line");
    struct callers callers =
        wants_callers ? find_callers_of_operators(profile) : (struct callers){0};
    uint32_t step = 0;
    array_each (range, &framework->operators) {
        uint32_t op = array_index(&framework->operators, range);
        if (!filling->lists_operator[op])
            continue;
        while (step < framework->steps.count &&
               framework->steps.at[step].host.end <= range->span.start)
            step++;
        bool is_in_step = step < framework->steps.count &&
                          framework->steps.at[step].host.start <= range->span.start;
        const struct label *label = label_of(framework, range);
        set_span(facts, range->span);
        facts->id = host_id(filling, op);
        facts->parent_id = host_id(filling, parent_operator(profile, op));
        facts->step = is_in_step ? (int64_t)framework->steps.at[step].number : NO_VALUE;
        facts->name = known_text(profile, label->name);
        facts->thread = range->thread;
        facts->inputs[TENSOR_SHAPE] = known_text(profile, label->shapes);
        facts->inputs[TENSOR_TYPE] = known_text(profile, label->types);
        facts->module = wants_callers ? module_of_operator(profile, &callers, op) : NULL;
        facts->line = wants_callers ? line_of_operator(&callers, op) : NULL;
        add_facts(filling->sheet, facts);
    }
}

static void add_mark(struct filling *filling, const struct mark *mark, struct interval span)
{
    struct facts *facts = &filling->facts;
    set_span(facts, span);
    facts->name = mark ? known_text(filling->profile, mark->message) : NULL;
    facts->kind = mark && mark->has_domain ? known_text(filling->profile, mark->domain) : NULL;
    facts->thread = mark ? mark->thread : NO_VALUE;
    add_facts(filling->sheet, facts);
}

void fill_marks(struct filling *filling)
{
    const struct profile *profile = filling->profile;
    filling->facts.device = filling->facts.stream = NO_VALUE;
    array_each (mark, &profile->marks)
        add_mark(filling, mark, mark->span);
    array_each (device, &profile->devices) {
        filling->facts.device = device_number(device);
        array_each (passage, &device->marks) {
            filling->facts.stream = passage->task.stream;
            add_mark(filling, passage->mark == NO_INDEX ? NULL : &profile->marks.at[passage->mark],
                     passage->span);
        }
    }
}

static void add_series(struct filling *filling, const struct series *series)
{
    struct facts *facts = &filling->facts;
    const char **labels = memory_zeroed(series->channels.count, sizeof *labels);
    array_each (channel, &series->channels) {
        const char *label = channel_label(channel);
        labels[array_index(&series->channels, channel)] = *label ? label : NULL;
    }
    facts->device = series->device ? series->device->id : NO_VALUE;
    facts->kind = series->kind->name;
    array_each (point, &series->points) {
        facts->group = labels[point->channel];
        facts->start_ns = point->time == NO_INSTANT ? NO_VALUE : point->time;
        for (uint32_t i = 0; !point->hidden && i < series->kind->width; i++) {
            const struct quantity *quantity = &series->kind->quantities[i];
            facts->name = quantity->name;
            facts->unit = *quantity->unit ? quantity->unit : NULL;
            facts->value = values_at(series, point)[i];
            add_facts(filling->sheet, facts);
        }
    }
}

void fill_counters(struct filling *filling)
{
    struct facts *facts = &filling->facts;
    array_each (series, &filling->profile->series)
        add_series(filling, series);
    facts->kind = "ai_core";
    facts->group = NULL;
    facts->name = "frequency";
    facts->unit = "MHz";
    array_each (device, &filling->profile->devices) {
        facts->device = device_number(device);
        array_each (level, &device->frequencies) {
            facts->start_ns = level->time;
            facts->value = level->value;
            add_facts(filling->sheet, facts);
        }
    }
}

static void add_memory_events(struct filling *filling, const memory_event_list *events,
                              const struct memory_block *blocks, uint32_t block_count)
{
    static const char *const ACTIONS[MEMORY_ACTIONS] = {"allocate", "free", "return"};
    const struct profile *profile = filling->profile;
    struct facts *facts = &filling->facts;
    const struct memory_block **block_of = memory_zeroed(events->count, sizeof(void *));
    for (uint32_t i = 0; i < block_count; i++)
        for (enum memory_action action = 0; action < MEMORY_ACTIONS; action++)
            if (blocks[i].events[action] != NO_INDEX)
                block_of[blocks[i].events[action]] = &blocks[i];
    array_each (event, events) {
        if (event->hidden)
            continue;
        const struct memory_block *block = block_of[array_index(events, event)];
        const struct memory_event *first = block && block->events[MEMORY_ALLOCATE] != NO_INDEX
                                               ? &events->at[block->events[MEMORY_ALLOCATE]]
                                               : event;
        uint32_t freed = block && first == event
                             ? MIN(block->events[MEMORY_FREE], block->events[MEMORY_BLOCK_FREE])
                             : NO_INDEX;
        bool has_size = first->size != NOT_RECORDED && first->size != INT64_MIN;
        facts->device = profile->provenance.format && profile->devices.count == 1
                            ? device_number(profile->devices.at) /* the file may not say */
                            : event->device;
        facts->kind = memory_pool_name(profile, event->pool);
        facts->type = event->external && !has_size ? NULL : ACTIONS[event->action];
        facts->name = first->action == MEMORY_ALLOCATE ? known_text(profile, first->owner) : NULL;
        facts->start_ns = event->time;
        facts->end_ns = freed == NO_INDEX ? NO_VALUE : events->at[freed].time;
        facts->size_bytes = has_size ? MAX(first->size, -first->size) : NO_VALUE;
        facts->allocated_bytes = known_count(event->allocated);
        facts->reserved_bytes = known_count(event->reserved);
        add_facts(filling->sheet, facts);
    }
    memory_release(block_of);
}

void fill_memory(struct filling *filling)
{
    const struct framework *framework = &filling->profile->framework;
    const struct engine_records *engine = &filling->profile->engine;
    add_memory_events(filling, &framework->memory, framework->blocks.at, framework->blocks.count);
    add_memory_events(filling, &engine->memory, engine->blocks.at, engine->blocks.count);
}
