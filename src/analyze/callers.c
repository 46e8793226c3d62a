#include "analyze/callers.h"

#include <ctype.h>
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

/* A stack has its innermost frame first, which serves if all are the framework's. */
static uint32_t line_in_stack(struct interner *lines, const char *stack)
{
    struct bytes chosen = {0};
    for (const char *frame = stack; *frame;) {
        while (isspace((unsigned char)*frame))
            frame++;
        size_t size = strcspn(frame, ";|\r\n");
        bool is_own = size && !is_in_framework(frame, size);
        if (is_own || !chosen.size)
            chosen = (struct bytes){frame, size};
        if (is_own)
            break;
        frame += size + (frame[size] != '\0');
    }
    return chosen.size ? intern(lines, chosen.at, chosen.size) : NO_INDEX;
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

/* Without a stack of its own, the function that the Python tracer saw around it. */
static uint32_t own_line(struct caller_search *search, const struct range *range)
{
    const struct framework *framework = &search->profile->framework;
    const struct label *label = label_of(framework, range);
    if (label->stack != TEXT_EMPTY)
        return line_of_text(search, label->stack);
    if (label->is_python && search->functions.counts[range->label])
        return line_of_text(search, label->name);
    if (range->link != NO_INDEX && framework->operators.at[range->link].thread == range->thread &&
        search->found.line_of_operator[range->link] != NO_INDEX &&
        (!framework->python_calls.count ||
         strstr(operator_name(search->profile, range->link), "::")))
        return search->found.line_of_operator[range->link];
    uint32_t call = range_at(&search->functions, range->thread, range->span.start);
    return call == NO_INDEX
               ? NO_INDEX
               : line_of_text(search, label_of(framework, &framework->python_calls.at[call])->name);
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
    uint32_t *modules = search->found.module_of_operator, *lines = search->found.line_of_operator;
    uint32_t op = array_index(operators, range), like = forward_operator(search, range);
    modules[op] = range_at(&search->modules, range->thread, range->span.start);
    lines[op] = own_line(search, range);
    if (like != NO_INDEX) {
        modules[op] = modules[like];
        lines[op] = lines[like];
    } else if (range->link != NO_INDEX && operators->at[range->link].thread == range->thread) {
        modules[op] = modules[op] == NO_INDEX ? modules[range->link] : modules[op];
        lines[op] = lines[op] == NO_INDEX ? lines[range->link] : lines[op];
    }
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
                  .line_of_operator = memory_zeroed(framework->operators.count, sizeof(uint32_t))},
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
    return profile_text(profile, label_of(framework, &framework->python_calls.at[module])->name) +
           strlen(MODULE_PREFIX);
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
