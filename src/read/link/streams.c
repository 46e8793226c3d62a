/* Where task ids are unique across streams, only whoever queued a task says which stream it was
 * on: the host, or the AI CPU. */
#include "read/link/linker.h"

static void find_stream(const struct map *stream_of_task, struct task_id *id)
{
    id->stream = (uint16_t)map_get(stream_of_task, id->task);
}

void find_streams(struct linker *linker, struct device *device, struct device_records *records)
{
    struct map stream_of_task = {0};
    array_each (report, &records->aicpu_movements)
        map_put(&stream_of_task, report->id.task, report->id.stream);
    array_each (launch, &linker->profile->launches)
        if (kind_of_launch(linker->profile, launch)->device == device->setup->id)
            map_put(&stream_of_task, launch->id.task, launch->id.stream);
    array_each (task, &device->tasks)
        find_stream(&stream_of_task, &task->id);
    array_each (reading, &records->counter_origins)
        find_stream(&stream_of_task, &reading->id);
    array_each (reading, &records->l2_readings)
        find_stream(&stream_of_task, &reading->id);
    array_each (run, &records->aicpu.operators)
        find_stream(&stream_of_task, &run->id);
    array_each (phase, &device->turn_phases)
        find_stream(&stream_of_task, &phase->id);
    array_each (bound, &records->aicpu_bounds) {
        find_stream(&stream_of_task, &bound->id);
        find_stream(&stream_of_task, &bound->driver);
    }
    map_release(&stream_of_task);
}
