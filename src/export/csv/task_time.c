/* task_time: one row for everything that a device ran. */
#include "export/csv/csv.h"

struct task_place {
    uint32_t device, task;
};

struct listing {
    const struct exporter *exporter;
    ARRAY(struct task_place) places;
};

static uint32_t render(const void *context, struct buffer *out, size_t first, size_t end)
{
    const struct listing *listing = context;
    const struct exporter *exporter = listing->exporter;
    const struct profile *profile = exporter->profile;
    for (size_t i = first; i < end; i++) {
        const struct device *device = &profile->devices.at[listing->places.at[i].device];
        const struct task *task = &device->tasks.at[listing->places.at[i].task];
        cell_unsigned(out, device->setup->id);
        cell_text(out, exporter, launch_of(profile, task)->binary);
        cell_text(out, exporter, task_class(profile, task));
        cell_unsigned(out, task->id.stream);
        cell_unsigned(out, task->id.task);
        cell_duration(out, to_nanoseconds(task->duration));
        cell_instant(out, task->start);
        cell_instant(out, task_end(task));
        end_row(out);
    }
    return (uint32_t)(end - first);
}

static void plan(const struct exporter *exporter, document_list *documents)
{
    const struct profile *profile = exporter->profile;
    struct listing *listing = memory_zeroed(1, sizeof *listing);
    listing->exporter = exporter;
    array_each (device, &profile->devices)
        array_each (task, &device->tasks)
            if (!(launch_of(profile, task)->flags & LAUNCH_HAS_CONTEXTS))
                array_push(&listing->places,
                           (struct task_place){array_index(&profile->devices, device),
                                               array_index(&device->tasks, task)});
    add_csv(exporter, documents, TASK_TIME.kind,
            "Device_id,kernel_name,kernel_type,stream_id,task_id,task_time(us),task_start(us),task_"
            "stop(us)\n",
            (struct section){listing->places.count, render, listing});
}

const struct text_output TASK_TIME = {"task_time", plan, "no device logged a task"};
