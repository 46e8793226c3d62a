/* Takes a timeline's events one at a time. Most are known by their category or their arguments. */
#include <math.h>

#include "read/import/timeline/drawing.h"

enum { MOST_EVENTS_DRAWN = 1000000000, MOST_PROCESSES = 10000, MOST_THREADS = 1000000 };

static text_id text_in(struct drawing *drawing, const struct node *args, const char *key,
                       text_id otherwise)
{
    const struct node *node = member(args, key);
    return node ? builder_text(drawing->builder, node->text) : otherwise;
}

static uint32_t number_in(const struct node *args, const char *key, uint32_t otherwise)
{
    uint64_t number = whole_or(member_text(args, key), otherwise);
    return number > UINT32_MAX ? otherwise : (uint32_t)number;
}

static uint16_t term_in(const struct node *args, const char *key, const struct term *terms,
                        uint16_t otherwise)
{
    const char *text = member_text(args, key);
    for (; terms->name; terms++)
        if (*terms->name == *text && same_text(terms->name, text))
            return (uint16_t)terms->code;
    return (uint16_t)whole_or(text, otherwise);
}

static struct task_id task_id_of(uint32_t task, uint32_t stream, uint32_t context)
{
    return (struct task_id){task, (uint16_t)stream, (uint16_t)MIN(context, NO_CONTEXT)};
}

static uint32_t thread_of(struct drawing *drawing, const struct timeline_event *event)
{
    if (drawing->last_thread < drawing->threads.count &&
        drawing->threads.at[drawing->last_thread].tid == event->tid &&
        process_of(drawing, drawing->last_thread)->pid == event->pid)
        return drawing->last_thread;
    const int64_t key[] = {drawing->device_of_file, event->pid, event->tid};
    uint32_t thread = intern(&drawing->thread_keys, key, sizeof key);
    if (thread == drawing->threads.count) {
        uint32_t process = intern(&drawing->process_keys, key, sizeof key - sizeof *key);
        if (process == drawing->processes.count)
            array_push(&drawing->processes, (struct drawn_process){.pid = event->pid,
                                                                   .sort_index = -1,
                                                                   .device = key[0],
                                                                   .name = TEXT_EMPTY});
        array_push(&drawing->threads, (struct drawn_thread){event->tid, process, TEXT_EMPTY});
        if (process == MOST_PROCESSES)
            drawing->limit = "has more than the limit of 10,000 processes";
        if (thread == MOST_THREADS)
            drawing->limit = "has more than the limit of a million threads";
    }
    return drawing->last_thread = thread;
}

static void take_metadata(struct drawing *drawing, const struct timeline_event *event)
{
    uint32_t index = thread_of(drawing, event);
    struct drawn_thread *thread = &drawing->threads.at[index];
    struct drawn_process *process = &drawing->processes.at[thread->process];
    const char *label = member_text(event->args, "labels");
    if (same_text(event->name, "thread_name"))
        thread->name = text_in(drawing, event->args, "name", TEXT_EMPTY);
    else if (same_text(event->name, "process_name"))
        process->name = text_in(drawing, event->args, "name", TEXT_EMPTY);
    else if (same_text(event->name, "process_sort_index"))
        process->sort_index = number_in(event->args, "sort_index", UINT32_MAX);
    else if (starts_with(label, "NPU ") && whole_or(label + 4, UINT64_MAX) <= UINT16_MAX)
        process->device = (int64_t)whole_or(label + 4, 0);
    process->is_host |= same_text(label, "CPU");
}

static struct call_title read_title(struct drawing *drawing, const char *title,
                                    const struct node *args)
{
    static const struct term PREFIXES[] = {
        {LEVEL_ACL, "AscendCL@"},       {LEVEL_RUNTIME, "Runtime@"},
        {LEVEL_MODEL, "Model@"},        {LEVEL_MODEL, "GE@"},
        {LEVEL_NODE, "Node@"},          {LEVEL_COMMUNICATION, "Communication@"},
        {LEVEL_COMMUNICATION, "Hccl@"}, {0}};
    const struct term *prefix = PREFIXES;
    const char *sign = strchr(title, '@');
    while (prefix->name && !starts_with(title, prefix->name))
        prefix++;
    return (struct call_title){prefix->name ? (uint16_t)prefix->code
                                            : term_in(args, "level", API_LEVELS, LEVEL_ACL),
                               builder_text(drawing->builder, sign ? sign + 1 : title)};
}

uint32_t add_titled_call(struct drawing *drawing, const char *title, struct interval span,
                         uint32_t thread, const struct node *args)
{
    struct profile *profile = drawing->builder->profile;
    uint32_t known = intern_text(&drawing->call_names, title);
    bool is_new = known == drawing->call_titles.count;
    if (is_new)
        array_push(&drawing->call_titles, read_title(drawing, title, args));
    struct call_title parts = drawing->call_titles.at[known];
    uint32_t index = add_call(drawing->builder, parts.level, parts.name, span, thread);
    struct call *call = &profile->calls.at[index];
    if (is_new)
        profile->call_kinds.at[site_of(profile, call)->kind].mode =
            text_in(drawing, args, "Mode", parts.name);
    if (parts.level == LEVEL_NODE || parts.level == LEVEL_MODEL)
        set_call_item(profile, call, text_in(drawing, args, "item_id", TEXT_NA));
    array_push(&drawing->call_connections, number_in(args, "connection_id", NO_CONNECTION));
    return index;
}

static void take_call(struct drawing *drawing, const struct timeline_event *event)
{
    if (!lacks(drawing->builder, PART_CALLS))
        return;
    struct profile *profile = drawing->builder->profile;
    add_titled_call(drawing, event->name, event_span(event), (uint32_t)event->tid, event->args);
    struct call *call = array_last(&profile->calls);
    *call = make_call(&profile->call_sites, call->site, call->start, event->duration);
}

static void take_copy(struct drawing *drawing, const struct node *args)
{
    enum { OTHER_DIRECTION = 65535 };
    bool is_old = !member(args, "size(B)");
    uint64_t bytes =
        whole_or(member_text(args, is_old ? "data size(Byte)" : "size(B)"), UINT64_MAX);
    uint16_t direction =
        term_in(args, is_old ? "memcpy direction" : "operation", COPY_DIRECTIONS, OTHER_DIRECTION);
    if (bytes != UINT64_MAX)
        array_push(&drawing->copies,
                   (struct drawn_copy){drawing->tasks.count - 1, {NO_INDEX, direction, bytes}});
}

static uint32_t stream_in(const struct timeline_event *event)
{
    uint32_t stream = number_in(event->args, "Physic Stream Id", NO_INDEX);
    return stream != NO_INDEX ? stream : number_in(event->args, "Stream Id", (uint32_t)event->tid);
}

static void take_task(struct drawing *drawing, const struct timeline_event *event, const char *type)
{
    const struct node *args = event->args;
    struct drawn_task task = {.start = event->start,
                              .duration = MAX(event->duration, 0),
                              .id = task_id_of(number_in(args, "Task Id", 0), stream_in(event),
                                               number_in(args, "Subtask Id", NO_CONTEXT)),
                              .thread = thread_of(drawing, event),
                              .connection = number_in(args, "connection_id", NO_CONNECTION),
                              .model = number_in(args, "Model Id", NO_MODEL),
                              .name = builder_text(drawing->builder, event->name),
                              .type = builder_text(drawing->builder, type),
                              .batch = (uint16_t)number_in(args, "Batch Id", 0)};
    if (!lacks(drawing->builder, PART_TASKS))
        return;
    drawing->builder->giving |= PART_TASKS;
    array_push(&drawing->tasks, task);
    if (*event->name == 'M' && same_text(event->name, "MEMCPY_ASYNC"))
        take_copy(drawing, args);
}

static void take_transfer(struct drawing *drawing, const struct timeline_event *event)
{
    enum { NOTIFY_BYTES = 4 };
    const struct node *args = event->args;
    double estimate = member_real(args, "duration estimated(us)");
    struct movement movement = {
        .notify = whole_or(member_text(args, "notify_id"), UINT64_MAX),
        .bytes = whole_or(member_text(args, "size(Byte)"), 0),
        .estimated_us = isnan(estimate) ? 0 : estimate,
        .name = builder_text(drawing->builder, event->name),
        .local_rank = number_in(args, "src rank", UINT32_MAX),
        .remote_rank = number_in(args, "dst rank", UINT32_MAX),
        .transport = term_in(args, "transport type", COMM_TRANSPORTS, COMM_INVALID),
        .link = term_in(args, "link type", COMM_LINKS, COMM_INVALID),
        .data_type = term_in(args, "data type", COMM_DATA_TYPES, COMM_INVALID),
        .rdma = COMM_INVALID};
    movement.reported = movement.local_rank != UINT32_MAX;
    /* A timeline does not say what an RDMA send carries, but a notification is one word. */
    if (same_text(event->name, "RDMASend"))
        movement.rdma = movement_bytes(&movement) > NOTIFY_BYTES ? RDMA_PAYLOAD : 0;
    struct drawn_transfer transfer = {
        .start = event->start,
        .duration = MAX(event->duration, 0),
        .id = task_id_of(number_in(args, "task id", 0), number_in(args, "stream id", 0),
                         number_in(args, "context id", NO_CONTEXT)),
        .thread = thread_of(drawing, event),
        .movement = intern(&drawing->movements, &movement, sizeof movement)};
    array_push(&drawing->transfers, transfer);
}

static void take_step(struct drawing *drawing, const struct timeline_event *event)
{
    struct drawn_step step = {
        {.span = event_span(event),
         .forward_start = parse_event_time(member_text(event->args, "FP Start")),
         .backward_end = parse_event_time(member_text(event->args, "BP End")),
         .index = whole_or(member_text(event->args, "Iteration ID"), 0)},
        thread_of(drawing, event)};
    array_push(&drawing->steps, step);
}

static void take_mark(struct drawing *drawing, const struct timeline_event *event)
{
    const struct node *args = event->args;
    struct mark mark = {.span = event_span(event),
                        .payload = whole_or(member_text(args, "Payload_value"), 0),
                        .thread = (uint32_t)event->tid,
                        .type = term_in(args, "event_type", MARK_TYPES, 0),
                        .category = number_in(args, "Category", 0),
                        .payload_type = (int32_t)number_in(args, "Payload_type", 0),
                        .message_type = (int32_t)number_in(args, "Message_type", 0),
                        .message = builder_text(drawing->builder, event->name),
                        .domain = text_in(drawing, args, "domain", TEXT_NA),
                        .has_domain = member(args, "domain")};
    if (!lacks(drawing->builder, PART_TASKS))
        return;
    array_push(&drawing->builder->profile->marks, mark);
    array_push(&drawing->mark_threads, thread_of(drawing, event));
}

static struct label read_label(struct drawing *drawing, const char *name, const struct node *args)
{
    return (struct label){.name = builder_text(drawing->builder, name),
                          .shapes = text_in(drawing, args, "Input Dims", TEXT_EMPTY),
                          .types = text_in(drawing, args, "Input type", TEXT_EMPTY),
                          .stack = text_in(drawing, args, "Call stack", TEXT_EMPTY),
                          .modules = text_in(drawing, args, "Module Hierarchy", TEXT_EMPTY),
                          .flops = text_in(drawing, args, "flops", TEXT_EMPTY),
                          .custom_info = text_in(drawing, args, "custom_info", TEXT_EMPTY)};
}

/* False if the category is none of a framework's. */
static bool take_range(struct drawing *drawing, const struct timeline_event *event)
{
    struct framework *framework = &drawing->builder->profile->framework;
    const char *category = event->category, *name = event->name, *key = "correlation_id";
    bool is_python = same_text(category, "python_function");
    range_list *list = NULL;
    if (is_python && member(event->args, "Python id")) {
        list = &framework->python_calls;
        key = "Python id";
    } else if (is_python || same_text(category, "cpu_op")) {
        list = &framework->operators;
        key = "Sequence number";
    } else if (same_text(category, "enqueue") || same_text(category, "dequeue")) {
        list = *category == 'e' ? &framework->enqueues : &framework->dequeues;
        name = strchr(name, '@') ? strchr(name, '@') + 1 : name;
    } else if (same_text(category, "GC")) {
        list = &framework->collections;
    }
    if (!list || !lacks(drawing->builder, PART_OPERATORS))
        return list;
    struct label label = read_label(drawing, name, event->args);
    label.is_python = is_python && list == &framework->operators;
    struct range *range =
        add_range(drawing->builder, list, add_label(drawing->builder, label), event_span(event),
                  (uint32_t)event->tid, whole_or(member_text(event->args, key), NO_FLOW));
    range->pid = (uint32_t)event->pid;
    range->forward_thread = number_in(event->args, "Fwd thread id", 0);
    range->link = number_in(event->args, "Python parent id", NO_INDEX);
    return true;
}

/* The Overlap Analysis is worked out anew. */
static bool is_overlap(const struct timeline_event *event)
{
    return !first_of(event->args) &&
           (same_text(event->name, "Computing") || same_text(event->name, "Free") ||
            starts_with(event->name, "Communication"));
}

static void take_other_slice(struct drawing *drawing, const struct timeline_event *event)
{
    const struct node *args = event->args;
    struct slice_detail detail = {
        .count = whole_or(member_text(args, "count"), UINT64_MAX),
        .algorithm = text_in(drawing, args, "alg_type", TEXT_NA),
        .model = number_in(args, "model id", NO_MODEL),
        .ranks = number_in(args, "rank_size", 0),
        .task = number_in(args, "Task Id", NO_INDEX),
        .data_type = term_in(args, "data_type", COMM_DATA_TYPES, COMM_NOT_REPORTED),
        .stream = (uint16_t)stream_in(event),
        .relay = same_text(member_text(args, "relay"), "yes"),
        .retry = same_text(member_text(args, "retry"), "yes")};
    struct unplaced_slice slice = {.span = event_span(event),
                                   .thread = thread_of(drawing, event),
                                   .connection = number_in(args, "connection_id", NO_CONNECTION),
                                   .detail = intern(&drawing->details, &detail, sizeof detail),
                                   .name = builder_text(drawing->builder, event->name)};
    array_push(&drawing->slices, slice);
}

/* A DPU's task, or a part of a fused task: each has a type and an id, but is no task of a stream.
 */
static bool is_beside_tasks(const struct node *args)
{
    return member(args, "Fusion Task Type") ||
           (member(args, "Thread Id") && member(args, "Physic Stream Id"));
}

static void take_slice(struct drawing *drawing, const struct timeline_event *event)
{
    const struct node *args = event->args, *type;
    if (*event->category && take_range(drawing, event))
        return;
    if (member(args, "Thread Id") && member(args, "level"))
        take_call(drawing, event);
    else if (is_beside_tasks(args))
        return;
    else if ((type = member(args, "Task Type")))
        take_task(drawing, event, type->text);
    else if (member(args, "transport type"))
        take_transfer(drawing, event);
    else if (same_text(event->category, "Iteration Time"))
        take_step(drawing, event);
    else if (member(args, "event_type"))
        take_mark(drawing, event);
    else if (!is_overlap(event))
        take_other_slice(drawing, event);
}

static void take_arrow_end(struct drawing *drawing, const struct timeline_event *event)
{
    static const char *const CATEGORIES[ARROW_KINDS] = {"HostToDevice", "async_npu", "MsTx",
                                                        "async_mindspore"};
    for (enum arrow_kind kind = 0; kind < ARROW_KINDS; kind++) {
        if (!same_text(event->category, CATEGORIES[kind]))
            continue;
        uint64_t id = whole_or(event->id, NO_FLOW);
        /* The vendor's may have more than 64 bits. */
        for (const char *digit = id == NO_FLOW ? event->id : ""; *digit; digit++)
            id = id * 11 + (unsigned char)*digit;
        struct arrow_end end = {id, event->start, thread_of(drawing, event)};
        array_push(event->phase == 's' ? &drawing->tails[kind] : &drawing->heads[kind], end);
        return;
    }
}

static void take_counter(struct drawing *drawing, const struct timeline_event *event)
{
    const struct node *unit = member(event->args, "acc_id");
    char *numbered = unit ? format_text("%s %s", event->name, unit->text) : NULL;
    struct drawn_sample sample = {
        .time = event->start,
        .thread = thread_of(drawing, event),
        .curve = builder_text(drawing->builder, numbered ? numbered : event->name)};
    memory_release(numbered);
    node_each (value, event->args) {
        sample.value = node_real(value);
        sample.key = builder_text(drawing->builder, value->key);
        if (value != unit && !isnan(sample.value))
            array_push(&drawing->samples, sample);
    }
}

void gather_event(void *context, const struct node *node)
{
    struct drawing *drawing = context;
    struct timeline_event event;
    if (drawing->limit)
        return;
    if (++drawing->events == MOST_EVENTS_DRAWN)
        drawing->limit = "has more than the limit of a billion events";
    bool is_event = read_timeline_event(node, &event);
    if (is_event && event.phase == 'M') {
        take_metadata(drawing, &event);
    } else if (!is_event || event.start == NO_INSTANT || event.duration == NO_INSTANT) {
        drawing->builder->skipped++;
        return;
    } else if (event.phase == 'X' || event.phase == 'i') {
        take_slice(drawing, &event);
    } else if (event.phase == 's' || event.phase == 'f') {
        take_arrow_end(drawing, &event);
    } else if (event.phase == 'C') {
        take_counter(drawing, &event);
    }
    drawing->builder->records++;
}
