/* operator_details.csv: each run of an operator, with its time on the host and on the device. */
#include "export/csv/csv.h"
#include "export/outputs.h"

enum { ANY_CORE, CUBE_CORE, CORE_FILTERS };

struct operator_time {
    double own[CORE_FILTERS], total[CORE_FILTERS]; /* microseconds on the device */
    int64_t in_children;                           /* nanoseconds on the host */
    instant children_end;
};

struct details {
    const struct exporter *exporter;
    struct operator_time *times; /* by operator */
};

static void add_device_times(struct operator_time *times, const struct profile *profile,
                             const struct device *device)
{
    text_id cube = find_interned(&profile->texts.table, "AI_CORE", strlen("AI_CORE"));
    launched_list launched = list_launched(profile, device);
    array_each (work, &launched) {
        uint32_t owner = operator_of_call(&profile->framework, work->call);
        if (owner == NO_INDEX)
            continue;
        const struct task *task = work->is_collective ? NULL : &device->tasks.at[work->index];
        double time = to_microseconds(task ? task->duration : span_duration(work->span));
        times[owner].own[ANY_CORE] += time;
        if (task && task_class(profile, task) == cube)
            times[owner].own[CUBE_CORE] += time;
    }
    array_release(&launched);
}

static struct operator_time *measure_operators(const struct profile *profile)
{
    const range_list *operators = &profile->framework.operators;
    struct operator_time *times = memory_zeroed(operators->count, sizeof *times);
    array_each (device, &profile->devices)
        add_device_times(times, profile, device);
    for (uint32_t i = operators->count; i--;) { /* children come after their parent */
        const struct range *range = &operators->at[i];
        for (size_t filter = 0; filter < CORE_FILTERS; filter++) {
            times[i].total[filter] += times[i].own[filter];
            if (range->link != NO_INDEX)
                times[range->link].total[filter] += times[i].total[filter];
        }
    }
    array_each (range, operators) { /* children on two threads may overlap */
        if (range->link == NO_INDEX)
            continue;
        struct operator_time *parent = &times[range->link];
        parent->in_children += span_length(not_yet_covered(&parent->children_end, range->span));
    }
    return times;
}

static void write_operator(const void *context, struct row_writer *row, size_t item)
{
    const struct details *details = context;
    const struct framework *framework = &details->exporter->profile->framework;
    const struct range *range = &framework->operators.at[item];
    const struct label *label = label_of(framework, range);
    const struct operator_time *time = &details->times[item];
    double on_host = (double)span_length(range->span) / NS_PER_US;
    if (label->is_step || label->is_python || range->hidden)
        return;
    cell_text(row, label->name);
    cell_text(row, label->shapes);
    cell_text(row, label->stack);
    cell_real(row, (double)(span_length(range->span) - time->in_children) / NS_PER_US);
    cell_real(row, on_host);
    for (size_t filter = 0; filter < CORE_FILTERS; filter++) {
        cell_real(row, time->own[filter]);
        cell_real(row, time->total[filter]);
    }
    end_row(row);
}

static void write_shape(const void *context, struct row_writer *row, size_t item)
{
    const struct exporter *exporter = context;
    const struct framework *framework = &exporter->profile->framework;
    const struct label *label = &framework->labels.at[framework->shape_labels.at[item]];
    cell_text(row, label->name);
    cell_text(row, label->shapes);
    end_row(row);
}

static void plan(const struct exporter *exporter, document_list *documents)
{
    const struct framework *framework = &exporter->profile->framework;
    if (framework->shape_labels.count) { /* MindSpore's own file has these two columns only */
        add_csv(exporter, documents, OPERATOR_DETAILS.kind, "Name,Input Shapes\n",
                (struct row_source){framework->shape_labels.count, write_shape, exporter});
        return;
    }
    struct details *details = memory_zeroed(1, sizeof *details);
    *details = (struct details){exporter, measure_operators(exporter->profile)};
    add_csv(exporter, documents, OPERATOR_DETAILS.kind,
            "Name,Input Shapes,Call Stack,Host Self Duration(us),Host Total Duration(us),"
            "Device Self Duration(us),Device Total Duration(us),"
            "Device Self Duration With AICore(us),Device Total Duration With AICore(us)\n",
            (struct row_source){framework->operators.count, write_operator, details});
}

const struct text_output OPERATOR_DETAILS = {"operator_details", plan,
                                             "no operator was recorded: CPU activity was off"};
