/* What torch_npu adds: operators with their stacks, the task queue, Python calls and steps. */
#include "base/sort.h"
#include "read/import/database/reading.h"

struct stack_row {
    int64_t chain, depth;
    text_id text;
};

DEFINE_ORDER(frame_before, struct stack_row,
             a->chain != b->chain ? a->chain < b->chain : a->depth < b->depth)

static struct map read_stacks(struct database_reading *reading)
{
    struct sql_file *file = reading->file;
    ARRAY(struct stack_row) frames = {0};
    struct map stack_of_chain = {0};
    struct buffer stack = {0};
    for (select_rows(file, "PYTORCH_CALLCHAINS", "id stack stackDepth"); next_row(file);)
        array_push(&frames, (struct stack_row){integer_in(file, 0, -1), integer_in(file, 2, 0),
                                               name_in(reading, 1, TEXT_NA)});
    array_sort(&frames, frame_before);
    array_each (frame, &frames) {
        const char *text = profile_text(reading->profile, frame->text);
        if (!afford(file, strlen(text)))
            break;
        put_text(&stack, text);
        if (frame != array_last(&frames) && frame[1].chain == frame->chain) {
            put_text(&stack, ";\r\n");
            continue;
        }
        map_put(&stack_of_chain, (uint64_t)frame->chain,
                builder_text(reading->builder, buffer_text(&stack)));
        stack.size = 0;
    }
    array_release(&frames);
    buffer_release(&stack);
    return stack_of_chain;
}

struct operator_reading {
    struct map stack_of_chain;
    struct map flow_of_id; /* to a number of our own, which an enqueue and its dequeue share */
};

static struct map read_flows(struct database_reading *reading)
{
    struct sql_file *file = reading->file;
    struct map flow_of_id = {0}, flows = {0};
    for (select_rows(file, "CONNECTION_IDS", "id connectionId"); next_row(file);)
        map_put(&flow_of_id, (uint64_t)integer_in(file, 0, -1),
                map_get_or_put(&flows, (uint64_t)integer_in(file, 1, -1), (uint32_t)flows.count));
    map_release(&flows);
    return flow_of_id;
}

enum { START, END, NAME, THREAD, CONNECTION, SEQUENCE, FORWARD_THREAD, TYPES, SHAPES, CHAIN, KIND };
enum { KIND_QUEUE = 50002, KIND_PYTHON = 50003 };

static struct range *add_row(struct database_reading *reading, range_list *list, struct label label,
                             struct interval span, uint64_t number)
{
    struct builder *builder = reading->builder;
    struct range *range = add_range(builder, list, add_label(builder, label), span,
                                    thread_in(reading, THREAD), number);
    range->pid = process_in(reading, THREAD);
    return range;
}

static bool holds_letters(const struct profile *profile, text_id id)
{
    const char *text = profile_text(profile, id);
    return text[strspn(text, "0123456789,;- []\r\n")];
}

static void add_operator(struct database_reading *reading, const struct operator_reading *all,
                         text_id name, struct interval span)
{
    struct profile *profile = reading->profile;
    struct label label = label_named(name);
    text_id shapes = name_in(reading, SHAPES, TEXT_EMPTY),
            types = name_in(reading, TYPES, TEXT_EMPTY);
    /* Some releases filled each of these two columns with the other's values. */
    bool is_swapped = holds_letters(profile, shapes) && !holds_letters(profile, types);
    afford(reading->file, profile->texts.table.entries.at[shapes].size / 16 +
                              profile->texts.table.entries.at[types].size / 16);
    label.shapes = is_swapped ? types : shapes;
    label.types = is_swapped ? shapes : types;
    text_id stack = lookup_in(reading, CHAIN, &all->stack_of_chain);
    label.stack = stack == NO_INDEX ? TEXT_EMPTY : stack;
    add_row(reading, &profile->framework.operators, label, span,
            (uint64_t)integer_in(reading->file, SEQUENCE, -1))
        ->forward_thread = (uint32_t)integer_in(reading->file, FORWARD_THREAD, 0);
}

/* Named Enqueue@NAME or Dequeue@NAME. */
static void add_queue_range(struct database_reading *reading, const struct operator_reading *all,
                            text_id name, struct interval span)
{
    struct framework *framework = &reading->profile->framework;
    const char *text = profile_text(reading->profile, name), *bare = strchr(text, '@');
    uint32_t flow = lookup_in(reading, CONNECTION, &all->flow_of_id);
    add_row(reading, starts_with(text, "Enqueue") ? &framework->enqueues : &framework->dequeues,
            label_named(bare ? builder_text(reading->builder, bare + 1) : TEXT_NA), span,
            flow == NO_INDEX ? NO_FLOW : flow);
}

/* The first schema names only the dequeue. */
static void name_enqueues(struct framework *framework)
{
    struct map label_of_flow = {0};
    array_each (dequeue, &framework->dequeues)
        map_put(&label_of_flow, dequeue->number, dequeue->label);
    array_each (enqueue, &framework->enqueues) {
        uint32_t label = map_get(&label_of_flow, enqueue->number);
        if (label_of(framework, enqueue)->name == TEXT_NA && enqueue->number != NO_FLOW &&
            label != NO_INDEX)
            enqueue->label = label;
    }
    map_release(&label_of_flow);
}

/* The table leaves out who called whom, which follows from the times. */
static void find_callers(range_list *calls)
{
    struct map last_of_thread = {0};
    uint32_t *callers = memory_resize(NULL, calls->count, sizeof *callers);
    sort_ranges(calls);
    array_each (call, calls) {
        uint32_t index = array_index(calls, call),
                 caller = map_put(&last_of_thread, call->thread, index);
        while (caller != NO_INDEX && calls->at[caller].span.end < call->span.end)
            caller = callers[caller];
        callers[index] = caller;
        call->number = index;
        call->link = caller == NO_INDEX ? 0 : caller;
    }
    memory_release(callers);
    map_release(&last_of_thread);
}

static void read_ranges(struct database_reading *reading)
{
    struct sql_file *file = reading->file;
    struct framework *framework = &reading->profile->framework;
    struct operator_reading all = {read_stacks(reading), read_flows(reading)};
    struct interval span;
    select_rows(
        file, "PYTORCH_API",
        "startNs endNs name ? globalTid connectionId sequenceNumber fwdThreadId inputDtypes "
        "inputShapes callchainId type");
    while (next_row(file)) {
        text_id name = name_in(reading, NAME, TEXT_NA);
        const char *text = profile_text(reading->profile, name);
        int64_t kind = integer_in(file, KIND, 0);
        if (!span_in(reading, START, &span) || !afford(file, strlen(text) / 16))
            continue;
        if (kind == KIND_QUEUE || starts_with(text, "Enqueue") || starts_with(text, "Dequeue@"))
            add_queue_range(reading, &all, name, span);
        else if (kind == KIND_PYTHON)
            add_row(reading, &framework->python_calls, label_named(name), span, 0);
        else
            add_operator(reading, &all, name, span);
    }
    name_enqueues(framework);
    find_callers(&framework->python_calls);
    map_release(&all.stack_of_chain);
    map_release(&all.flow_of_id);
}

void read_operator_tables(struct database_reading *reading)
{
    struct sql_file *file = reading->file;
    struct framework *framework = &reading->profile->framework;
    struct interval span;
    read_ranges(reading);
    for (select_rows(file, "STEP_TIME", "startNs endNs id"); next_row(file);)
        if (span_in(reading, 0, &span) && integer_in(file, 2, -1) >= 0)
            add_host_step(reading->builder, (uint64_t)integer_in(file, 2, 0), span);
    for (select_rows(file, "GC_RECORD", "startNs endNs ? globalTid"); next_row(file);)
        if (span_in(reading, 0, &span))
            array_push(&framework->collections, (struct range){.span = span,
                                                               .pid = process_in(reading, 2),
                                                               .thread = thread_in(reading, 2)});
    if (framework->kind == FRAMEWORK_NONE && framework->steps.count && !framework->operators.count)
        framework->kind = FRAMEWORK_TORCH;
}
