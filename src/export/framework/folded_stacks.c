/* Folded stacks for flame graphs, as torch_npu's export_stacks writes them: a line for each run of
 * an operator, with its Python frames from the outermost, and its own whole microseconds. */
#include <ctype.h>

#include "base/number.h"
#include "export/framework/operator_times.h"
#include "export/outputs.h"

struct flame_graph {
    const struct framework *framework;
    const struct operator_time *times; /* by operator */
    const struct bytes *folded;        /* by label; empty without a stack */
    bool on_device;
};

/* A control character would end the line, or reach a terminal. */
static void put_frame(struct buffer *out, const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    for (; start < end; start++)
        put_char(out, iscntrl((unsigned char)*start) ? (char)' ' : *start);
}

/* The record has the innermost frame first. */
static struct bytes fold(const char *stack)
{
    struct buffer out = {0};
    const char *end = stack + strlen(stack);
    for (const char *cut; (cut = memrchr(stack, ';', (size_t)(end - stack))); end = cut) {
        put_frame(&out, cut + 1, end);
        put_char(&out, ';');
    }
    put_frame(&out, stack, end);
    return (struct bytes){out.at, out.size};
}

/* NULL if no operator has a stack. */
static const struct bytes *fold_stacks(const struct profile *profile)
{
    const struct framework *framework = &profile->framework;
    struct bytes *folded = NULL;
    struct map first_label = {0}; /* of a stack */
    for (uint32_t i = 0; i < framework->labels.count; i++) {
        text_id stack = framework->labels.at[i].stack;
        if (stack == TEXT_EMPTY)
            continue;
        folded = folded ? folded : memory_zeroed(framework->labels.count, sizeof *folded);
        uint32_t first = map_get_or_put(&first_label, stack, i);
        folded[i] = first == i ? fold(profile_text(profile, stack)) : folded[first];
    }
    map_release(&first_label);
    return folded;
}

/* 0 for a run that has no line. */
static double own_microseconds(const struct flame_graph *graph, size_t index)
{
    const struct range *range = &graph->framework->operators.at[index];
    const struct operator_time *time = &graph->times[index];
    if (range->hidden || !graph->folded[range->label].size)
        return 0;
    return graph->on_device ? time->own[ANY_CORE] : (double)time->own_on_host / NS_PER_US;
}

static uint32_t render_lines(const void *context, struct buffer *out, size_t first, size_t end)
{
    const struct flame_graph *graph = context;
    uint32_t lines = 0;
    for (size_t i = first; i < end; i++) {
        double own = own_microseconds(graph, i);
        if (own <= 0)
            continue;
        struct bytes stack = graph->folded[graph->framework->operators.at[i].label];
        put_bytes(out, stack.at, stack.size);
        put_char(out, ' ');
        put_unsigned(out, (uint64_t)MIN(own, (double)INT64_MAX));
        put_char(out, '\n');
        lines++;
    }
    return lines;
}

static void add_graph(const struct exporter *exporter, document_list *documents, const char *name,
                      struct flame_graph graph)
{
    size_t count = graph.framework->operators.count, first = 0;
    while (first < count && own_microseconds(&graph, first) <= 0)
        first++;
    if (first == count)
        return;
    struct document *document = add_document(exporter, documents, name, "folded");
    array_push(&document->sections, (struct section){count, render_lines, lasting(graph)});
}

static void plan(const struct exporter *exporter, document_list *documents)
{
    const struct profile *profile = exporter->profile;
    struct flame_graph graph = {.framework = &profile->framework};
    if (profile->framework.kind != FRAMEWORK_TORCH)
        return;
    graph.folded = fold_stacks(profile);
    if (!graph.folded)
        return;
    graph.times = measure_operators(profile);
    add_graph(exporter, documents, "stacks_host", graph);
    graph.on_device = true;
    add_graph(exporter, documents, "stacks_device", graph);
}

const struct text_output FOLDED_STACKS = {"stacks", plan, NULL};
