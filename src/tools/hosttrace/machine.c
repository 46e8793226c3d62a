#include "tools/hosttrace/machine.h"

#include <string.h>

void machine_init(struct machine *machine)
{
    static const char IDLE[] = "<idle>";
    *machine = (struct machine){0};
    texts_init(&machine->texts);
    thread_named(machine, &(struct named_pid){{IDLE, strlen(IDLE)}, IDLE_PID}, false);
}

const char *machine_limit(const struct machine *machine)
{
    if (machine->threads.count > MOST_THREADS)
        return format_text("%d threads", MOST_THREADS);
    if (machine->placements.count >= MOST_PAIRS || machine->hits.count >= MOST_PAIRS)
        return format_text("%d combinations of thread, CPU and interrupt", MOST_PAIRS);
    if (machine->sources.count >= MOST_SOURCES)
        return format_text("%d interrupt sources", MOST_SOURCES);
    return NULL;
}

struct cpu *cpu_numbered(struct machine *machine, uint32_t number)
{
    while (machine->cpus.count <= number)
        array_push(&machine->cpus,
                   (struct cpu){.thread = NO_INDEX, .open = {{NO_INDEX, 0}, {NO_INDEX, 0}}});
    return &machine->cpus.at[number];
}

uint32_t thread_named(struct machine *machine, const struct named_pid *named, bool trusted)
{
    size_t size = MIN(named->name.size, LONGEST_NAME_KEPT);
    uint32_t index = map_get(&machine->thread_by_pid, named->pid);
    if (index != NO_INDEX) {
        const struct thread *known = &machine->threads.at[index];
        if (!trusted || index == IDLE_THREAD ||
            (known->name_size == size && memcmp(known->name, named->name.at, size) == 0))
            return index;
        if (known->state == STATE_EXITED) /* its pid has been given out again */
            index = NO_INDEX;
    }
    if (index == NO_INDEX) {
        index = machine->threads.count;
        map_put(&machine->thread_by_pid, named->pid, index);
        array_push(&machine->threads,
                   (struct thread){named->pid, .last_run = NO_INDEX, .placement = NO_INDEX});
    }
    struct thread *thread = &machine->threads.at[index];
    thread->name_size = (uint8_t)size;
    memcpy(thread->name, named->name.at, size);
    return index;
}

uint32_t placement_of(struct machine *machine, uint32_t thread, uint32_t cpu)
{
    uint32_t *last = &machine->threads.at[thread].placement;
    if (*last == NO_INDEX || machine->placements.at[*last].cpu != cpu) {
        const struct occupancy *found =
            map_element(&machine->placement_by_pair, pair_key(thread, cpu), &machine->placements,
                        (struct occupancy){.thread = thread, .cpu = cpu});
        *last = array_index(&machine->placements, found);
    }
    return *last;
}

/* Handlers can share a line, so the name is part of what tells sources apart. */
static uint32_t source_of(struct machine *machine, enum interrupt_kind kind,
                          const struct trace_event *entry)
{
    struct {
        uint32_t kind, number;
        char name[LONGEST_NAME_KEPT];
    } key = {kind, entry->interrupt, ""};
    size_t size = MIN(entry->interrupt_name.size, sizeof key.name);
    memcpy(key.name, entry->interrupt_name.at, size);
    uint32_t source = intern(&machine->source_keys, &key, 2 * sizeof(uint32_t) + size);
    if (source == machine->sources.count) {
        text_id name = text_add_bytes(&machine->texts, key.name, size);
        array_push(&machine->sources,
                   (struct interrupt_source){kind, key.number, text_of(&machine->texts, name)});
    }
    return source;
}

uint32_t hit_of(struct machine *machine, uint32_t placement, enum interrupt_kind kind,
                const struct trace_event *entry)
{
    uint32_t source = source_of(machine, kind, entry);
    const struct hit *hit =
        map_element(&machine->hit_by_pair, pair_key(placement, source), &machine->hits,
                    (struct hit){.placement = placement, .source = source});
    return array_index(&machine->hits, hit);
}

text_id thread_name(struct machine *machine, uint32_t thread)
{
    const struct thread *named = &machine->threads.at[thread];
    return text_add_bytes(&machine->texts, named->name, named->name_size);
}

const char *thread_label(struct machine *machine, uint32_t thread)
{
    const char *name = text_of(&machine->texts, thread_name(machine, thread));
    return thread == IDLE_THREAD ? name
                                 : format_text("%s (%u)", name, machine->threads.at[thread].pid);
}

const char *source_label(struct machine *machine, uint32_t source)
{
    const struct interrupt_source *named = &machine->sources.at[source];
    return format_text("%s (%s %u)", named->name, named->kind == HARD ? "irq" : "softirq",
                       named->number);
}
