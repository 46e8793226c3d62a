#include "analyze/callers.h"

#include <string.h>

#include "model/sweep.h"

#define MODULE_PREFIX "nn.Module: "

uint32_t program_operator(const struct profile *profile, uint32_t op)
{
    enum { DEEPEST_WRAPPING = 3 };
    uint32_t outer = op;
    for (int depth = 0; outer != NO_INDEX && depth < DEEPEST_WRAPPING; depth++) {
        const char *name = operator_name(profile, outer);
        if (strstr(name, "::"))
            return starts_with(name, "autograd::engine") ? op : outer;
        outer = parent_operator(profile, outer);
    }
    return op;
}

static bool is_in_framework(const char *frame, size_t size)
{
    static const char *const FOLDERS[] = {"/torch/", "/torch_npu/", "/mindspore/"};
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++) {
        size_t length = strlen(FOLDERS[i]);
        if (memmem(frame, size, FOLDERS[i], length) ||
            (size >= length && !memcmp(frame, FOLDERS[i] + 1, length - 1)))
            return true;
    }
    return false;
}

static struct bytes next_frame(const char **stack)
{
    *stack += strspn(*stack, ";| \t\r\n");
    struct bytes frame = {*stack, strcspn(*stack, ";|\r\n")};
    *stack += frame.size;
    return frame;
}

struct bytes next_own_frame(const char **stack)
{
    struct bytes frame = next_frame(stack);
    while (frame.size && is_in_framework(frame.at, frame.size))
        frame = next_frame(stack);
    return frame;
}

/* The innermost frame serves if all are the framework's. */
static uint32_t line_in_stack(struct interner *lines, const char *stack)
{
    struct bytes frame = next_own_frame(&(const char *){stack});
    frame = frame.size ? frame : next_frame(&stack);
    return frame.size ? intern(lines, frame.at, frame.size) : NO_INDEX;
}

struct caller_search {
    const struct profile *profile;
    struct callers found;
    struct sweep modules, functions;
    struct map line_of_stack;
    struct map forward_of_number;
};

static uint32_t line_of_text(struct caller_search *search, text_id stack)
{
    uint32_t line = map_get(&search->line_of_stack, stack);
    if (line == NO_INDEX) {
        line = line_in_stack(&search->found.lines, profile_text(search->profile, stack));
        if (line != NO_INDEX)
            map_put(&search->line_of_stack, stack, line);
    }
    return line;
}

/* An operator without a stack has that of the operator that called it. Failing that, the function
 * that a tracer saw around it is a stack of one frame. */
static text_id find_stack(struct caller_search *search, const struct range *range, uint32_t caller)
{
    const struct framework *framework = &search->profile->framework;
    const struct label *label = label_of(framework, range);
    text_id inherited = caller == NO_INDEX ? TEXT_EMPTY : search->found.stack_of_operator[caller];
    if (label->stack != TEXT_EMPTY)
        return label->stack;
    if (label->is_python && search->functions.counts[range->label])
        return label->name;
    uint32_t call = range_at(&search->functions, range->thread, range->span.start);
    if (call == NO_INDEX ||
        (inherited != TEXT_EMPTY &&
         framework->python_calls.at[call].span.start <= framework->operators.at[caller].span.start))
        return inherited;
    return label_of(framework, &framework->python_calls.at[call])->name;
}

/* torch gives an operator the number that its thread's next node of the gradient will have, so the
 * last with a number made that node. Threads count apart: a number that two have used tells
 * nothing. */
static uint32_t forward_operator(struct caller_search *search, const struct range *range)
{
    const uint32_t ambiguous = NO_INDEX - 1;
    const struct framework *framework = &search->profile->framework;
    if (framework->kind == FRAMEWORK_MINDSPORE || range->number == NO_FLOW)
        return NO_INDEX;
    uint32_t last = map_get(&search->forward_of_number, range->number);
    if (range->forward_thread)
        return last == ambiguous ? NO_INDEX : last;
    bool is_shared = last == ambiguous ||
                     (last != NO_INDEX && framework->operators.at[last].thread != range->thread);
    map_put(&search->forward_of_number, range->number,
            is_shared ? ambiguous : array_index(&framework->operators, range));
    return NO_INDEX;
}

static void find_caller(struct caller_search *search, const struct range *range)
{
    const range_list *operators = &search->profile->framework.operators;
    uint32_t *modules = search->found.module_of_operator;
    text_id *stacks = search->found.stack_of_operator;
    uint32_t op = array_index(operators, range), forward = forward_operator(search, range);
    uint32_t caller = range->link != NO_INDEX && operators->at[range->link].thread == range->thread
                          ? range->link
                          : NO_INDEX;
    modules[op] = forward != NO_INDEX
                      ? modules[forward]
                      : range_at(&search->modules, range->thread, range->span.start);
    if (modules[op] == NO_INDEX && caller != NO_INDEX)
        modules[op] = modules[caller];
    stacks[op] = forward != NO_INDEX ? stacks[forward] : find_stack(search, range, caller);
    search->found.line_of_operator[op] = line_of_text(search, stacks[op]);
}

struct callers find_callers_of_operators(const struct profile *profile)
{
    const struct framework *framework = &profile->framework;
    bool *is_module = memory_zeroed(framework->labels.count, sizeof *is_module);
    bool *is_own_function = memory_zeroed(framework->labels.count, sizeof *is_own_function);
    for (uint32_t i = 0; i < framework->labels.count; i++) {
        const char *name = profile_text(profile, framework->labels.at[i].name);
        is_module[i] = starts_with(name, MODULE_PREFIX);
        is_own_function[i] = strstr(name, ".py") && !is_in_framework(name, strlen(name));
    }
    struct caller_search search = {
        .profile = profile,
        .found = {.module_of_operator = memory_zeroed(framework->operators.count, sizeof(uint32_t)),
                  .line_of_operator = memory_zeroed(framework->operators.count, sizeof(uint32_t)),
                  .stack_of_operator = memory_zeroed(framework->operators.count, sizeof(text_id))},
        .modules = {&framework->python_calls, .counts = is_module},
        .functions = {&framework->python_calls, .counts = is_own_function}};
    array_each (range, &framework->operators)
        find_caller(&search, range);
    search.found.outer_module = search.modules.outer;
    map_release(&search.modules.innermost);
    sweep_release(&search.functions);
    map_release(&search.line_of_stack);
    map_release(&search.forward_of_number);
    memory_release(is_module);
    memory_release(is_own_function);
    return search.found;
}

const char *module_name(const struct profile *profile, uint32_t module)
{
    const struct framework *framework = &profile->framework;
    const char *name =
        profile_text(profile, label_of(framework, &framework->python_calls.at[module])->name);
    return starts_with(name, MODULE_PREFIX) ? name + strlen(MODULE_PREFIX) : NULL;
}

const char *module_of_operator(const struct profile *profile, const struct callers *callers,
                               uint32_t op)
{
    return op == NO_INDEX || callers->module_of_operator[op] == NO_INDEX
               ? NULL
               : module_name(profile, callers->module_of_operator[op]);
}

const char *line_of_operator(const struct callers *callers, uint32_t op)
{
    return op == NO_INDEX || callers->line_of_operator[op] == NO_INDEX
               ? NULL
               : interned(&callers->lines, callers->line_of_operator[op]);
}
