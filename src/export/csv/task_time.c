/* task_time: one row for everything that a device ran. */
#include "export/csv/csv.h"

struct listing {
    const struct exporter *exporter;
    index_array tasks, device_ends; /* by row, and the row after each device's last */
};

static void write_row(const void *context, struct row_writer *row, size_t item)
{
    const struct listing *listing = context;
    const struct profile *profile = listing->exporter->profile;
    const struct device *device = profile->devices.at;
    for (const uint32_t *end = listing->device_ends.at; *end <= item; end++)
        device++;
    const struct task *task = &device->tasks.at[listing->tasks.at[item]];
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
    array_each (device, &profile->devices) {
        array_each (task, &device->tasks)
            if (!(launch_of(profile, task)->flags & LAUNCH_HAS_CONTEXTS))
                array_push(&listing->tasks, array_index(&device->tasks, task));
        array_push(&listing->device_ends, listing->tasks.count);
    }
    add_csv(exporter, documents, TASK_TIME.kind,
            "Device_id,kernel_name,kernel_type,stream_id,task_id,task_time(us),task_start(us),task_"
            "stop(us)\n",
            (struct row_source){listing->tasks.count, write_row, listing});
}

const struct text_output TASK_TIME = {"task_time", plan, "no device logged a task"};
