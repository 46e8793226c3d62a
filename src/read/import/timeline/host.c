/* A timeline's processes, what the host did, and which call launched what. */
#include "read/import/timeline/drawing.h"

enum layer_role role_of(const struct drawing *drawing, uint32_t thread)
{
    static const struct term ROLES[] = {{ROLE_CALLS, "CANN"},
                                        {ROLE_COMMUNICATION, "HCCL"},
                                        {ROLE_COMMUNICATION, "Communication"},
                                        {ROLE_FRAMEWORK, "Python"},
                                        {ROLE_FRAMEWORK, "MindSpore"},
                                        {ROLE_OS_CALLS, "OS Runtime API"},
                                        {ROLE_OTHER, NULL}};
    const char *name = drawn_text(drawing, process_of(drawing, thread)->name);
    const struct term *role = ROLES;
    while (role->name && !same_text(role->name, name))
        role++;
    return role->code;
}

/* Before 2025 the label is only "NPU", but the pid ends in the layer's place and the device: in
 * five bits each or, until early 2024, with two digits for the device. */
static int64_t device_in_pid(const struct drawn_process *process)
{
    enum { HOST_NUMBER = 31 };
    if (process->pid > 0 && (process->pid >> 5 & 31) == process->sort_index && process->pid >> 10 &&
        (process->pid & 31) != HOST_NUMBER)
        return process->pid & 31;
    return process->pid >= 100 && process->pid / 100 == process->sort_index ? process->pid % 100
                                                                            : ANY_DEVICE;
}

void settle_processes(struct drawing *drawing)
{
    struct profile *profile = drawing->builder->profile;
    array_each (process, &drawing->processes) {
        if (same_text(drawn_text(drawing, process->name), "MindSpore"))
            profile->framework.kind = FRAMEWORK_MINDSPORE;
        if (process->is_host || process->name == TEXT_EMPTY)
            continue;
        if (process->device == ANY_DEVICE)
            process->device = device_in_pid(process);
        array_push(&profile->provenance.device_layers,
                   (struct device_layer_id){process->pid, process->device});
    }
}

struct map tails_by_head(const struct drawing *drawing, enum arrow_kind kind)
{
    struct map by_id = {0}, by_head = {0};
    array_each (tail, &drawing->tails[kind])
        map_put(&by_id, tail->id, array_index(&drawing->tails[kind], tail));
    array_each (head, &drawing->heads[kind]) {
        uint32_t tail = map_get(&by_id, head->id);
        if (tail != NO_INDEX)
            map_put(&by_head, moment_key(head->thread, head->time), tail);
    }
    map_release(&by_id);
    return by_head;
}

/* MindSpore's queue is drawn only as arrows. */
static void settle_queue(struct drawing *drawing)
{
    struct builder *builder = drawing->builder;
    struct framework *framework = &builder->profile->framework;
    struct map head_at = {0};
    array_each (head, &drawing->heads[ARROW_QUEUE])
        map_put(&head_at, moment_key((uint32_t)drawing->threads.at[head->thread].tid, head->time),
                array_index(&drawing->heads[ARROW_QUEUE], head));
    for (uint32_t i = 0; head_at.count && i < framework->operators.count; i++) {
        struct range *range = &framework->operators.at[i];
        uint32_t head = map_get(&head_at, moment_key(range->thread, range->span.start));
        if (head != NO_INDEX)
            range->number = drawing->heads[ARROW_QUEUE].at[head].id;
    }
    array_each (tail, &drawing->tails[ARROW_QUEUE])
        add_range(builder, &framework->enqueues, add_label(builder, label_named(TEXT_EMPTY)),
                  (struct interval){tail->time, tail->time},
                  (uint32_t)drawing->threads.at[tail->thread].tid, tail->id);
    map_release(&head_at);
}

static void settle_host_slice(struct drawing *drawing, const struct unplaced_slice *slice)
{
    struct builder *builder = drawing->builder;
    enum layer_role role = role_of(drawing, slice->thread);
    uint32_t tid = (uint32_t)drawing->threads.at[slice->thread].tid;
    if (role == ROLE_CALLS && lacks(builder, PART_CALLS)) {
        add_titled_call(drawing, drawn_text(drawing, slice->name), slice->span, tid, NULL);
        *array_last(&drawing->call_connections) = slice->connection;
    } else if (role == ROLE_FRAMEWORK && lacks(builder, PART_OPERATORS)) {
        add_range(builder, &builder->profile->framework.operators,
                  add_label(builder, label_named(slice->name)), slice->span, tid, NO_FLOW);
    } else if (role == ROLE_OS_CALLS && lacks(builder, PART_TASKS)) {
        array_push(&builder->profile->os_calls, (struct os_call){slice->span, tid, slice->name});
    }
}

/* Most calls launch nothing, so only the connections that work names are kept. */
static void connect_calls(struct drawing *drawing)
{
    const uint32_t wanted = NO_INDEX - 1;
    const struct profile *profile = drawing->builder->profile;
    uint32_t first = profile->calls.count - drawing->call_connections.count;
    struct map *calls = &drawing->call_of_connection;
    array_each (task, &drawing->tasks)
        map_put(calls, task->connection, wanted);
    array_each (slice, &drawing->slices)
        map_put(calls, slice->connection, wanted);
    map_remove(calls, NO_CONNECTION);
    array_each (connection, &drawing->call_connections) {
        uint32_t call = first + array_index(&drawing->call_connections, connection);
        uint32_t known = map_get(calls, *connection);
        if (known == wanted ||
            (known != NO_INDEX &&
             kind_of_call(profile, &profile->calls.at[call])->level == LEVEL_NODE))
            map_put(calls, *connection, call);
    }
    array_release(&drawing->call_connections);
}

void settle_host(struct drawing *drawing)
{
    array_each (slice, &drawing->slices)
        settle_host_slice(drawing, slice);
    if (lacks(drawing->builder, PART_OPERATORS))
        settle_queue(drawing);
    connect_calls(drawing);
}

/* At level 0 the frameworks draw no calls, but the arrows still say when work was launched. */
static uint32_t call_at_tail(struct drawing *drawing, const struct arrow_end *tail)
{
    struct builder *builder = drawing->builder;
    uint32_t tid = (uint32_t)drawing->threads.at[tail->thread].tid;
    uint32_t call = map_get_or_put(&drawing->call_of_tail, moment_key(tid, tail->time),
                                   builder->profile->calls.count);
    if (call == builder->profile->calls.count) {
        unsigned giving = builder->giving;
        add_call(builder, LEVEL_NODE, builder_text(builder, "launch"),
                 (struct interval){tail->time, tail->time}, tid);
        builder->profile->calls.at[call].flags |= CALL_HIDDEN;
        builder->giving = giving;
    }
    return call;
}

uint32_t launching_call(struct drawing *drawing, uint32_t connection, uint32_t thread, instant time)
{
    uint32_t call = map_get(&drawing->call_of_connection, connection);
    if (call < drawing->builder->profile->calls.count)
        return call;
    for (enum arrow_kind kind = 0; !drawing->has_launch_arrows && kind <= ARROW_OPERATOR; kind++)
        drawing->launch_arrows[kind] = tails_by_head(drawing, kind);
    drawing->has_launch_arrows = true;
    for (enum arrow_kind kind = 0; kind <= ARROW_OPERATOR; kind++) {
        uint32_t tail = map_get(&drawing->launch_arrows[kind], moment_key(thread, time));
        if (tail != NO_INDEX)
            return call_at_tail(drawing, &drawing->tails[kind].at[tail]);
    }
    return NO_INDEX;
}
