/* op_summary: one row for each run of a kernel or a collective. The frameworks' kernel_details is
 * the same under other headings, with the step, and with fewer columns at level 0. */
#include <math.h>

#include "analyze/operators.h"
#include "export/csv/csv.h"
#include "export/spelling.h"
#include "io/escape.h"

struct operator_sheet {
    const struct exporter *exporter;
    operator_list runs;
    bool has_kernels, has_contexts; /* and with contexts, mixed kernels */
    bool is_brief;
    const struct bytes *tensor_cells; /* by tensors_id: a cell for each part */
    uint64_t shown_metrics;           /* a bit for each column */
    unsigned metric_cells;
    int cube_cycles, load_ratio, cube_ratio, vector_ratio; /* metric columns, or -1 */
};

static bool has_memory_bound(const struct operator_sheet *sheet)
{
    return sheet->load_ratio >= 0 && sheet->cube_ratio >= 0 && sheet->vector_ratio >= 0;
}

/* The vendor gives a memory bound only where one kind of core has all three pipes. */
static int find_ratio(const struct metric_plan *plan, const char *pipe)
{
    int column = find_metric(plan, CORE_CUBE, format_text("%s_ratio", pipe));
    if (column < 0)
        column = find_metric(plan, CORE_CUBE, format_text("%s_exe_ratio", pipe));
    return plan->separate_cores ? -1 : column;
}

static const struct bytes *escape_tensors(const struct exporter *exporter)
{
    uint32_t count = tensor_list_count(exporter->profile);
    struct bytes *cells = memory_zeroed(count, TENSOR_PARTS * sizeof *cells);
    for (enum tensor_part part = 0; part < TENSOR_PARTS; part++) {
        const char **spelled = spell_tensors(exporter->profile, part);
        for (size_t id = 0; id < count; id++)
            cells[id * TENSOR_PARTS + part] = escape_cell(exporter, spelled[id]);
    }
    return cells;
}

static void plan_metric_cells(struct operator_sheet *sheet, struct buffer *header)
{
    const struct metric_plan *plan = &sheet->exporter->profile->metrics;
    array_each (column, &plan->columns) {
        const char *heading = metric_heading(plan, column);
        if (heading) {
            sheet->shown_metrics |= UINT64_C(1) << column->place;
            put_char(header, ',');
            put_csv_cell(header, heading);
            sheet->metric_cells++;
        }
    }
    sheet->load_ratio = find_ratio(plan, "mte2");
    sheet->cube_ratio = find_ratio(plan, "mac");
    sheet->vector_ratio = find_ratio(plan, "vec");
    sheet->cube_cycles = find_metric(plan, CORE_CUBE, "mac_ratio") < 0
                             ? -1
                             : find_metric(plan, CORE_CUBE, TOTAL_CYCLES.name);
    if (has_memory_bound(sheet)) {
        put_text(header, ",memory_bound");
        sheet->metric_cells++;
    }
    if (sheet->cube_cycles >= 0) {
        put_text(header, ",cube_utilization(%)");
        sheet->metric_cells++;
    }
}

static void put_metrics(struct row_writer *row, const struct operator_sheet *sheet,
                        const struct device *device, const struct task *task)
{
    const struct metric_plan *plan = &sheet->exporter->profile->metrics;
    double values[MOST_METRICS];
    if (sheet->is_brief || !task_metrics(sheet->exporter->profile, plan, device, task, values)) {
        cells_absent(row, sheet->metric_cells);
        return;
    }
    array_each (column, &plan->columns) {
        double value = values[column->place];
        if (!(sheet->shown_metrics >> column->place & 1))
            continue;
        if (isnan(value) && device->given_metrics.count)
            cells_absent(row, 1);
        else if (column->metric->formula == FORMULA_CYCLES)
            put_fixed(begin_cell(row), value, 0);
        else
            cell_real(row, column->metric->unit == UNIT_NANOSECONDS ? value / NS_PER_US : value);
    }
    if (has_memory_bound(sheet))
        cell_real(row, memory_bound(values[sheet->load_ratio], values[sheet->cube_ratio],
                                    values[sheet->vector_ratio]));
    if (sheet->cube_cycles >= 0) {
        double possible = device->setup->nominal_mhz * device->setup->cores[CORE_CUBE] *
                          to_microseconds(task->duration);
        if (device->setup->nominal_mhz > 0 && device->setup->cores[CORE_CUBE])
            cell_real(row, possible > 0 ? 100 * values[sheet->cube_cycles] / possible : 0);
        else
            cells_absent(row, 1);
    }
}

static void cells_of_tensors(struct row_writer *row, const struct operator_sheet *sheet, size_t id)
{
    for (enum tensor_part part = 0; part < TENSOR_PARTS; part++)
        cell_escaped(row, sheet->tensor_cells[id * TENSOR_PARTS + part]);
}

static void put_kernel(struct row_writer *row, const struct operator_sheet *sheet,
                       const struct device *device, const struct operator_run *run)
{
    const struct exporter *exporter = sheet->exporter;
    const struct task *task = &device->tasks.at[run->index];
    const struct launch *launch = launch_of(exporter->profile, task);
    const struct kernel *kernel = kernel_of(exporter->profile, launch);
    if (!sheet->is_brief) {
        cell_unsigned(row, kind_of_launch(sheet->exporter->profile, launch)->model);
        cell_unsigned(row, task->id.task);
        cell_unsigned(row, task->id.stream);
    }
    cell_text(row, kernel->name);
    cell_text(row, kernel->op_type);
    if (!sheet->is_brief)
        cell_text(row, kernel->state);
    cell_text(row, kernel->task_type);
    cell_instant(row, task->start);
    cell_duration(row, to_nanoseconds(task->duration));
    cell_duration(row, operator_wait(sheet->exporter->profile, &sheet->runs, run));
    cell_unsigned(row, kernel->blocks);
    if (sheet->has_contexts)
        cell_unsigned(row, kernel->mix_blocks);
    if (!sheet->is_brief)
        cell_text(row, kernel->hf32);
    cells_of_tensors(row, sheet, kernel->inputs);
    cells_of_tensors(row, sheet, kernel->outputs);
    if (task->id.context == NO_CONTEXT || !sheet->has_contexts)
        cells_absent(row, sheet->has_contexts);
    else
        cell_unsigned(row, task->id.context);
    put_metrics(row, sheet, device, task);
}

static void put_collective(struct row_writer *row, const struct operator_sheet *sheet,
                           const struct device *device, const struct operator_run *run)
{
    enum { TENSOR_CELLS = 2 * TENSOR_PARTS };
    const struct collective *collective = &device->collectives.at[run->index];
    if (!sheet->is_brief) {
        cell_unsigned(row, collective->model);
        cells_absent(row, 2);
    }
    cell_text(row, collective->name);
    cell_text(row, collective->op_type);
    cells_absent(row, !sheet->is_brief);
    cell_word(row, "COMMUNICATION");
    cell_instant(row, collective->span.start);
    cell_duration(row, span_length(collective->span));
    cell_duration(row, operator_wait(sheet->exporter->profile, &sheet->runs, run));
    if (sheet->has_kernels) {
        cell_unsigned(row, 0);
        cells_absent(row, (sheet->is_brief ? TENSOR_CELLS : TENSOR_CELLS + 1U) +
                              sheet->has_contexts + sheet->metric_cells);
    }
    cells_absent(row, sheet->has_contexts);
}

static void write_row(const void *context, struct row_writer *row, size_t item)
{
    const struct operator_sheet *sheet = context;
    const struct operator_run *run = &sheet->runs.at[item];
    const struct device *device = &sheet->exporter->profile->devices.at[run->device];
    if (sheet->exporter->by_step) {
        const struct numbered_step *step =
            run->is_collective ? step_of_collective(device, &device->collectives.at[run->index])
                               : step_of_task(device, &device->tasks.at[run->index]);
        if (step)
            cell_unsigned(row, step->number);
        else
            cell_word(row, "");
    }
    cell_unsigned(row, device->setup->id);
    (run->is_collective ? put_collective : put_kernel)(row, sheet, device, run);
    end_row(row);
}

/* The headings up to the wait time come from the caller. */
static void add_rows(const struct exporter *exporter, document_list *documents, const char *kind,
                     const char *first_headings, bool is_brief)
{
    struct operator_sheet *sheet = memory_zeroed(1, sizeof *sheet);
    struct buffer header = {0};
    const char *blocks = exporter->options->block_dim ? "Block Dim" : "Block Num";
    *sheet = (struct operator_sheet){.exporter = exporter,
                                     .runs = list_operators(exporter->profile),
                                     .is_brief = is_brief,
                                     .tensor_cells = escape_tensors(exporter)};
    array_each (run, &sheet->runs)
        sheet->has_kernels |= !run->is_collective;
    sheet->has_contexts = exporter->profile->setup.chip->task_log != LOG_HWTS && !is_brief;
    put_format(&header, "%sDevice_id,%s", exporter->by_step ? "Step Id," : "", first_headings);
    if (sheet->has_kernels)
        put_format(&header,
                   ",%s%s%s,Input Shapes,Input Data Types,"
                   "Input Formats,Output Shapes,Output Data Types,Output Formats",
                   blocks, sheet->has_contexts ? format_text(",Mix %s", blocks) : "",
                   is_brief ? "" : ",HF32 Eligible");
    if (sheet->has_contexts)
        put_text(&header, ",Context ID");
    if (sheet->has_kernels && !is_brief)
        plan_metric_cells(sheet, &header);
    put_char(&header, '\n');
    add_csv(exporter, documents, kind, buffer_text(&header),
            (struct row_source){sheet->runs.count, write_row, sheet});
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
