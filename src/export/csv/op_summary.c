/* op_summary: one row for each run of a kernel or a collective. The frameworks' kernel_details is
 * the same under other headings, with the step, and with fewer columns at level 0. */
#include "analyze/operators.h"
#include "export/csv/csv.h"
#include "io/escape.h"

struct summary {
    const struct exporter *exporter;
    operator_list runs;
    bool has_kernels, has_contexts; /* and with contexts, mixed kernels */
    bool is_brief;
    unsigned metric_cells;
    int cube_cycles, load_ratio, cube_ratio, vector_ratio; /* metric columns, or -1 */
};

static bool has_memory_bound(const struct summary *summary)
{
    return summary->load_ratio >= 0 && summary->cube_ratio >= 0 && summary->vector_ratio >= 0;
}

static int find_either(const struct metric_plan *plan, const char *name, const char *other)
{
    int column = find_metric(plan, name);
    return column >= 0 ? column : find_metric(plan, other);
}

static void plan_metric_cells(struct summary *summary, struct buffer *header)
{
    const struct metric_plan *plan = &summary->exporter->profile->metrics;
    array_each (column, &plan->columns) {
        if (column->heading) {
            put_char(header, ',');
            put_csv_cell(header, column->heading);
            summary->metric_cells++;
        }
    }
    summary->load_ratio = find_either(plan, "mte2_ratio", "mte2_exe_ratio");
    summary->cube_ratio = find_either(plan, "mac_ratio", "mac_exe_ratio");
    summary->vector_ratio = find_either(plan, "vec_ratio", "vec_exe_ratio");
    summary->cube_cycles = find_either(plan, "aic_mac_ratio", "mac_ratio") < 0
                               ? -1
                               : find_either(plan, "aic_total_cycles", "total_cycles");
    if (has_memory_bound(summary)) {
        put_text(header, ",memory_bound");
        summary->metric_cells++;
    }
    if (summary->cube_cycles >= 0) {
        put_text(header, ",cube_utilization(%)");
        summary->metric_cells++;
    }
}

static void put_metrics(struct buffer *out, const struct summary *summary,
                        const struct device *device, const struct task *task,
                        const struct kernel *kernel)
{
    const struct metric_plan *plan = &summary->exporter->profile->metrics;
    double values[MOST_METRICS];
    compute_metrics(plan, device->setup, &device->counters, task->counters, kernel, values);
    array_each (column, &plan->columns) {
        double value = values[array_index(&plan->columns, column)];
        if (!column->heading)
            continue;
        if (column->metric->formula == FORMULA_CYCLES) {
            put_fixed(out, value, 0);
            put_char(out, ',');
        } else {
            cell_real(out, is_time_metric(column->metric) ? value / NS_PER_US : value);
        }
    }
    if (has_memory_bound(summary))
        cell_real(out, memory_bound(values[summary->load_ratio], values[summary->cube_ratio],
                                    values[summary->vector_ratio]));
    if (summary->cube_cycles >= 0) {
        double possible = device->setup->nominal_mhz * device->setup->cores[CORE_CUBE] *
                          to_microseconds(task->duration);
        cell_real(out, possible > 0 ? 100 * values[summary->cube_cycles] / possible : 0);
    }
}

static void put_tensors(struct buffer *out, const struct exporter *exporter,
                        const struct tensor_texts *tensors)
{
    cell_text(out, exporter, tensors->shapes);
    cell_text(out, exporter, tensors->types);
    cell_text(out, exporter, tensors->formats);
}

static void put_kernel(struct buffer *out, const struct summary *summary,
                       const struct device *device, const struct operator_run *run)
{
    const struct exporter *exporter = summary->exporter;
    const struct task *task = &device->tasks.at[run->index];
    const struct launch *launch = launch_of(exporter->profile, task);
    const struct kernel *kernel = kernel_of(exporter->profile, launch);
    if (!summary->is_brief) {
        cell_unsigned(out, launch->model);
        cell_unsigned(out, task->id.task);
        cell_unsigned(out, task->id.stream);
    }
    cell_text(out, exporter, kernel->name);
    cell_text(out, exporter, kernel->op_type);
    if (!summary->is_brief)
        cell_text(out, exporter, kernel->state);
    cell_text(out, exporter, kernel->task_type);
    cell_instant(out, task->start);
    cell_duration(out, to_nanoseconds(task->duration));
    cell_duration(out, run->wait);
    cell_unsigned(out, kernel->blocks);
    if (summary->has_contexts)
        cell_unsigned(out, kernel->mix_blocks);
    if (!summary->is_brief)
        cell_text(out, exporter, kernel->hf32);
    put_tensors(out, exporter, &kernel->inputs);
    put_tensors(out, exporter, &kernel->outputs);
    if (task->id.context == NO_CONTEXT || !summary->has_contexts)
        cells_absent(out, summary->has_contexts);
    else
        cell_unsigned(out, task->id.context);
    if (task->counters == NO_INDEX || summary->is_brief)
        cells_absent(out, summary->metric_cells);
    else
        put_metrics(out, summary, device, task, kernel);
}

static void put_collective(struct buffer *out, const struct summary *summary,
                           const struct device *device, const struct operator_run *run)
{
    enum { TENSOR_CELLS = 6 };
    const struct collective *collective = &device->collectives.at[run->index];
    if (!summary->is_brief) {
        cell_unsigned(out, collective->model);
        cells_absent(out, 2);
    }
    cell_text(out, summary->exporter, collective->name);
    cell_text(out, summary->exporter, collective->op_type);
    cells_absent(out, !summary->is_brief);
    put_text(out, "COMMUNICATION,");
    cell_instant(out, run->start);
    cell_duration(out, collective->span.end - run->start);
    cell_duration(out, run->wait);
    if (summary->has_kernels) {
        put_text(out, "0,");
        cells_absent(out, (summary->is_brief ? TENSOR_CELLS : TENSOR_CELLS + 1U) +
                              summary->has_contexts + summary->metric_cells);
    }
    cells_absent(out, summary->has_contexts);
}

static uint32_t render(const void *context, struct buffer *out, size_t first, size_t end)
{
    const struct summary *summary = context;
    const step_list *steps = &summary->exporter->steps;
    for (size_t i = first; i < end; i++) {
        const struct operator_run *run = &summary->runs.at[i];
        const struct device *device = &summary->exporter->profile->devices.at[run->device];
        if (steps->count) {
            uint32_t step = step_at(steps, run->start);
            if (step != NO_INDEX)
                put_unsigned(out, steps->at[step].number);
            put_char(out, ',');
        }
        cell_unsigned(out, device->setup->id);
        (run->is_collective ? put_collective : put_kernel)(out, summary, device, run);
        end_row(out);
    }
    return (uint32_t)(end - first);
}

/* The headings up to the wait time come from the caller. */
static void add_rows(const struct exporter *exporter, document_list *documents, const char *kind,
                     const char *first_headings, bool is_brief)
{
    struct summary *summary = memory_zeroed(1, sizeof *summary);
    struct buffer header = {0};
    const char *blocks = exporter->options->block_dim ? "Block Dim" : "Block Num";
    *summary = (struct summary){exporter, list_operators(exporter->profile), .is_brief = is_brief};
    array_each (run, &summary->runs)
        summary->has_kernels |= !run->is_collective;
    summary->has_contexts = exporter->profile->setup.chip->task_log != LOG_HWTS && !is_brief;
    put_format(&header, "%sDevice_id,%s", exporter->steps.count ? "Step Id," : "", first_headings);
    if (summary->has_kernels)
        put_format(&header,
                   ",%s%s%s,Input Shapes,Input Data Types,"
                   "Input Formats,Output Shapes,Output Data Types,Output Formats",
                   blocks, summary->has_contexts ? format_text(",Mix %s", blocks) : "",
                   is_brief ? "" : ",HF32 Eligible");
    if (summary->has_contexts)
        put_text(&header, ",Context ID");
    if (summary->has_kernels && !is_brief)
        plan_metric_cells(summary, &header);
    put_char(&header, '\n');
    add_csv(exporter, documents, kind, buffer_text(&header),
            (struct section){summary->runs.count, render, summary});
}

static void plan(const struct exporter *exporter, document_list *documents)
{
    add_rows(exporter, documents, OP_SUMMARY.kind,
             "Model ID,Task ID,Stream ID,Op Name,OP Type,OP State,Task Type,Task Start Time(us),"
             "Task Duration(us),Task Wait Time(us)",
             false);
}

static void plan_details(const struct exporter *exporter, document_list *documents)
{
    bool is_brief = exporter->profile->framework.level0;
    add_rows(exporter, documents, KERNEL_DETAILS.kind,
             format_text("%s,Accelerator Core,Start Time(us),Duration(us),Wait Time(us)",
                         is_brief ? "Name,Type" : "Model ID,Task ID,Stream ID,Name,Type,OP State"),
             is_brief);
}

#define NO_ROWS "no kernel and no collective was recorded on a device"

const struct text_output OP_SUMMARY = {"op_summary", plan, NO_ROWS};
const struct text_output KERNEL_DETAILS = {"kernel_details", plan_details, NO_ROWS};
