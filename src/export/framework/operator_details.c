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

static uint32_t render_operators(const void *context, struct buffer *out, size_t first, size_t end)
{
    const struct details *details = context;
    const struct framework *framework = &details->exporter->profile->framework;
    uint32_t rows = 0;
    for (size_t i = first; i < end; i++) {
        const struct range *range = &framework->operators.at[i];
        const struct label *label = label_of(framework, range);
        const struct operator_time *time = &details->times[i];
        double on_host = (double)span_length(range->span) / NS_PER_US;
        if (label->is_step || label->is_python || range->hidden)
            continue;
        cell_text(out, details->exporter, label->name);
        cell_text(out, details->exporter, label->shapes);
        cell_text(out, details->exporter, label->stack);
        cell_real(out, (double)(span_length(range->span) - time->in_children) / NS_PER_US);
        cell_real(out, on_host);
        for (size_t filter = 0; filter < CORE_FILTERS; filter++) {
            cell_real(out, time->own[filter]);
            cell_real(out, time->total[filter]);
        }
        end_row(out);
        rows++;
    }
    return rows;
}

static uint32_t render_shapes(const void *context, struct buffer *out, size_t first, size_t end)
{
    const struct exporter *exporter = context;
    const struct framework *framework = &exporter->profile->framework;
    for (size_t i = first; i < end; i++) {
        const struct label *label = &framework->labels.at[framework->shape_labels.at[i]];
        cell_text(out, exporter, label->name);
        cell_text(out, exporter, label->shapes);
        end_row(out);
    }
    return (uint32_t)(end - first);
}

static void plan(const struct exporter *exporter, document_list *documents)
{
    const struct framework *framework = &exporter->profile->framework;
    if (framework->shape_labels.count) { /* MindSpore's own file has these two columns only */
        add_csv(exporter, documents, OPERATOR_DETAILS.kind, "Name,Input Shapes\n",
                (struct section){framework->shape_labels.count, render_shapes, exporter});
        return;
    }
    struct details *details = memory_zeroed(1, sizeof *details);
    *details = (struct details){exporter, measure_operators(exporter->profile)};
    add_csv(exporter, documents, OPERATOR_DETAILS.kind,
            "Name,Input Shapes,Call Stack,Host Self Duration(us),Host Total Duration(us),"
            "Device Self Duration(us),Device Total Duration(us),"
            "Device Self Duration With AICore(us),Device Total Duration With AICore(us)\n",
            (struct section){framework->operators.count, render_operators, details});
}

const struct text_output OPERATOR_DETAILS = {"operator_details", plan,
                                             "no operator was recorded: CPU activity was off"};
