/* task_time: one row for everything that a device ran. */
#include "base/sort.h"
#include "export/csv/csv.h"

struct listing {
    const struct exporter *exporter;
    index_array omissions; /* for each task that has no row, the number of rows before it */
};

DEFINE_ORDER(row_before, uint32_t, *a < *b)

static void write_row(const void *context, struct row_writer *row, size_t item)
{
    const struct listing *listing = context;
    const struct profile *profile = listing->exporter->profile;
    const struct device *device = profile->devices.at;
    size_t index = item + array_rank(&listing->omissions, &(uint32_t){(uint32_t)item}, row_before);
    for (; index >= device->tasks.count; device++)
        index -= device->tasks.count;
    const struct task *task = &device->tasks.at[index];
    cell_unsigned(row, device->setup->id);
    cell_text(row, kind_of_launch(profile, launch_of(profile, task))->binary);
    cell_text(row, task_class(profile, task));
    cell_unsigned(row, task->id.stream);
    cell_unsigned(row, task->id.task);
    cell_duration(row, to_nanoseconds(task->duration));
    cell_instant(row, task->start);
    cell_instant(row, task_end(task));
    end_row(row);
}

static void plan(const struct exporter *exporter, document_list *documents)
{
    const struct profile *profile = exporter->profile;
    struct listing *listing = lasting((struct listing){.exporter = exporter});
    uint32_t rows = 0;
    array_each (device, &profile->devices) {
        array_each (task, &device->tasks) {
            if (launch_of(profile, task)->flags & LAUNCH_HAS_CONTEXTS)
                array_push(&listing->omissions, rows);
            else
                rows++;
        }
    }
    add_csv(exporter, documents, TASK_TIME.kind,
            "Device_id,kernel_name,kernel_type,stream_id,task_id,task_time(us),task_start(us),task_"
            "stop(us)\n",
            (struct row_source){rows, write_row, listing});
}

const struct text_output TASK_TIME = {"task_time", plan, "no device logged a task"};
