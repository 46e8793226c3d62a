/* step_trace: one row a step, and the same as a small timeline. */
#include "export/csv/csv.h"
#include "export/timeline/layers.h"
#include "export/timeline/trace_file.h"

/* A point that was never marked is printed as 0, as the vendor prints it. */
static void add_step(struct table *table, const struct device *device, const struct step *step)
{
    bool forward = step->forward_start != NO_INSTANT, backward = step->backward_end != NO_INSTANT;
    add_integer(table, device->setup->id);
    add_integer(table, (int64_t)step->index);
    add_instant(table, forward ? step->forward_start : 0);
    add_instant(table, backward ? step->backward_end : 0);
    add_instant(table, step->span.end);
    add_duration(table, step->span.end - step->span.start);
    add_duration(table, forward && backward ? step->backward_end - step->forward_start : 0);
    add_duration(table, backward ? step->span.end - step->backward_end : 0);
    add_duration(table, step->data_wait);
    add_integer(table, step->model);
    for (uint32_t i = 0; i < step->phase_count && table->cells.count % table->columns.count; i++) {
        const struct step_phase *phase = &device->step_phases.at[step->first_phase + i];
        if (phase->is_reduction) {
            add_instant(table, phase->span.start);
            add_duration(table, phase->span.end - phase->span.start);
        }
    }
    fill_row(table);
}

static void plan(const struct exporter *exporter, document_list *documents)
{
    enum { MOST_REDUCTIONS = 256 }; /* every row is as wide as the widest */
    const struct profile *profile = exporter->profile;
    struct table *table = table_create(
        "step_trace",
        "Device_id,Iteration ID,FP Start(us),BP End(us),Iteration End(us),Iteration Time(us),FP to "
        "BP Time(us),Iteration Refresh(us),Data Aug Bound(us),Model ID");
    uint32_t reductions = 0;
    array_each (device, &profile->devices)
        array_each (step, &device->steps)
            for (uint32_t own = count_reductions(device, step);
                 reductions < MIN(own, MOST_REDUCTIONS); reductions++)
                table_add_columns(table, "Reduce Start(us),Reduce Duration(us)");
    array_each (device, &profile->devices)
        array_each (step, &device->steps)
            add_step(table, device, step);
    add_csv_table(exporter, documents, table);

    struct timeline *timeline = timeline_create(exporter);
    add_step_layer(timeline);
    add_timeline(timeline, documents, "step_trace");
}

const struct text_output STEP_TRACE = {"step_trace", plan, "no step was marked, and no graph ran"};
