/* The timeline view: which files it is read from, and its tables of instructions. */
#include "tools/optune/timeline.h"

#include <errno.h>
#include <math.h>

#include "base/sort.h"

enum form { FORM_BLOCKS, FORM_WHOLE_KERNEL, FORM_CORES, FORM_COUNT };

static void read_trace_file(struct tuned_operator *op, struct kernel_timeline *timeline,
                            const char *path)
{
    struct extent text = {.path = path};
    int descriptor = open_regular(path, &text.size);
    if (descriptor < 0) {
        diagnose(&op->diagnostics, SEVERITY_WARNING, path, file_problem(errno));
        return;
    }
    close_descriptor(&descriptor);
    read_events(op, timeline, text, NULL, core_of_trace(path));
}

static struct kernel_timeline *read_form(struct tuned_operator *op, enum form form)
{
    struct kernel_timeline *timeline = lasting((struct kernel_timeline){.origin_us = NAN});
    if (form == FORM_BLOCKS) {
        array_each (block, &op->blocks)
            if (block->type == BLOCK_TIMELINE)
                read_events(op, timeline, block->payload, block, NULL);
    } else if (form == FORM_WHOLE_KERNEL) {
        if (op->files.trace)
            read_trace_file(op, timeline, op->files.trace);
    } else {
        array_each (path, &op->files.core_traces)
            read_trace_file(op, timeline, *path);
    }
    return timeline;
}

static void release_sets(struct kernel_timeline *timeline)
{
    array_each (pipe, &timeline->pipes) {
        array_release(&pipe->busy.spans);
        array_release(&pipe->waiting.spans);
    }
}

/* The innermost frame. */
static const char *location_of(struct tuned_operator *op, const char *stack)
{
    return stack ? keep_made(op, format_text("%.*s", (int)strcspn(stack, "\n"), stack)) : NULL;
}

static void add_runs(struct tuned_operator *op, const struct kernel_timeline *timeline,
                     struct longest_runs *longest, struct table *table)
{
    trim_runs(longest);
    array_each (run, &longest->runs) {
        const struct instruction *instruction = &timeline->instructions.at[run->instruction];
        const struct pipe *pipe = &timeline->tracks.at[run->track].pipe;
        add_text(table, instruction->name);
        add_text(table, pipe->core);
        add_text(table, pipe->name);
        add_real(table, timeline->origin_us + microseconds(run->span.start), 3);
        add_real(table, microseconds(span_length(run->span)), 3);
        add_if_given(table, instruction->address);
        add_if_given(table, location_of(op, instruction->stack));
        add_if_given(table, run->detail);
    }
}

DEFINE_ORDER(takes_longer, struct instruction, a->total_us > b->total_us)

/* Leaves only those that ran, so runs no longer find theirs. */
static void add_instructions(struct tuned_operator *op, struct kernel_timeline *timeline)
{
    struct table *table = op->tables[TABLE_TIME_BY_INSTRUCTION];
    array_keep(instruction, &timeline->instructions,
               instruction->executed > 0 &&
                   is_execution_pipe(timeline->tracks.at[instruction->track].pipe.name));
    array_sort(&timeline->instructions, takes_longer);
    array_each (instruction, &timeline->instructions) {
        add_text(table, instruction->name);
        add_if_given(table, instruction->address);
        add_text(table, timeline->tracks.at[instruction->track].pipe.name);
        add_count(table, instruction->executed);
        add_real(table, instruction->total_us, 3);
        add_real(table, instruction->longest_us, 3);
        add_if_given(table, location_of(op, instruction->stack));
    }
}

const struct kernel_timeline *read_timeline(struct tuned_operator *op)
{
    struct kernel_timeline *best = read_form(op, FORM_BLOCKS);
    for (enum form form = FORM_WHOLE_KERNEL; form < FORM_COUNT && (best->damaged || !best->events);
         form++) {
        struct kernel_timeline *other = read_form(op, form);
        bool better = other->events > best->events || !best->texts.count ||
                      (other->events == best->events && other->events && !other->damaged);
        release_sets(better ? best : other);
        best = better ? other : best;
    }
    op->traces = best->texts;
    if (!best->events)
        return NULL;
    op->has_view[VIEW_TIMELINE] = true;
    op->timeline_start_us = best->origin_us + microseconds(best->span.start);
    op->timeline_duration_us = microseconds(best->span.end - best->span.start);
    if (isnan(op->duration_us))
        op->duration_us = op->timeline_duration_us;
    measure_pipes(op, best);
    release_sets(best);
    add_runs(op, best, &best->longest, op->tables[TABLE_LONGEST]);
    add_runs(op, best, &best->waits, op->tables[TABLE_WAITS]);
    add_instructions(op, best);
    return best;
}
