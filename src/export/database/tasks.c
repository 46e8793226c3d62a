/* Tasks, and what is known about kernels, their counters and copies. */
#include "export/database/tables.h"
#include "export/spelling.h"

/* The marks that devices passed are rows of TASK too, with ids after those of the launches. */
static void write_passages(struct database *db, const struct profile *profile)
{
    int64_t id = (int64_t)(profile->launches.count + profile->unread.launches);
    array_each (device, &profile->devices) {
        array_each (passage, &device->marks) {
            db_integer(db, passage->span.start);
            db_integer(db, passage->span.end);
            db_integer(db, device->setup->id);
            db_integer(db, (int64_t)mark_connection(true, passage->id));
            db_integer(db, id++);
            db_integer(db, profile->setup.pid);
            db_string(db, "MsTx");
            db_integer(db, UINT32_MAX);
            db_integer(db, passage->task.stream);
            db_integer(db, passage->task.task);
            db_integer(db, passage->model);
        }
    }
}

static void write_runs(struct database *db, const struct profile *profile)
{
    begin_indexed_table(db, "TASK",
                        "startNs INTEGER, endNs INTEGER, deviceId INTEGER, connectionId INTEGER, "
                        "globalTaskId INTEGER, globalPid INTEGER, taskType INTEGER, contextId "
                        "INTEGER, streamId INTEGER, taskId INTEGER, modelId INTEGER",
                        "CREATE INDEX TaskIndex ON TASK (startNs,globalTaskId)",
                        profile->devices.count == 1 && !profile->devices.at->marks.count);
    array_each (device, &profile->devices) {
        array_each (task, &device->tasks) {
            const struct launch *launch = launch_of(profile, task);
            db_integer(db, task->start);
            db_integer(db, task_end(task));
            db_integer(db, device->setup->id);
            db_integer(db, call_number(profile, launch->call));
            db_integer(db, launch_number(profile, task->launch));
            db_integer(db, profile->setup.pid);
            db_name(db, task_type(profile, launch, task));
            db_integer(db, context_number(task->id));
            db_integer(db, task->id.stream);
            db_integer(db, task->id.task);
            db_integer(db, kind_of_launch(profile, launch)->model);
        }
    }
    write_passages(db, profile);
}

/* Each list's texts are looked up in STRING_IDS once, when it is first written. */
struct tensor_strings {
    const char **texts[TENSOR_PARTS];
    uint32_t (*ids)[TENSOR_PARTS]; /* plus one */
};

static void db_tensors(struct database *db, struct tensor_strings *strings, tensors_id list)
{
    for (int part = TENSOR_FORMAT; part >= TENSOR_SHAPE; part--) {
        if (!strings->ids[list][part])
            strings->ids[list][part] = (uint32_t)string_id(db, strings->texts[part][list]) + 1;
        db_integer(db, strings->ids[list][part] - 1);
    }
}

static void write_kernels(struct database *db, const struct profile *profile)
{
    struct tensor_strings strings = {
        .ids = memory_zeroed(tensor_list_count(profile), sizeof *strings.ids)};
    for (enum tensor_part part = 0; part < TENSOR_PARTS; part++)
        strings.texts[part] = spell_tensors(profile, part);
    begin_table(db, "COMPUTE_TASK_INFO",
                "name INTEGER, globalTaskId INTEGER PRIMARY KEY, blockNum INTEGER, mixBlockNum "
                "INTEGER, taskType INTEGER, opType INTEGER, inputFormats INTEGER, inputDataTypes "
                "INTEGER, inputShapes INTEGER, outputFormats INTEGER, outputDataTypes INTEGER, "
                "outputShapes INTEGER, attrInfo INTEGER, opState INTEGER, hf32Eligible INTEGER, "
                "gridDim INTEGER, blockDim INTEGER");
    array_each (launch, &profile->launches) {
        const struct kernel *kernel = kernel_of(profile, launch);
        if (!kernel || kernel->flags & KERNEL_SCHEDULES)
            continue;
        db_name(db, kernel->name);
        db_integer(db, launch_number(profile, array_index(&profile->launches, launch)));
        db_integer(db, kernel->blocks);
        db_integer(db, kernel->mix_blocks);
        db_name(db, kernel->task_type);
        db_name(db, kernel->op_type);
        db_tensors(db, &strings, kernel->inputs);
        db_tensors(db, &strings, kernel->outputs);
        db_name(db, kernel->attributes);
        db_name(db, kernel->state);
        db_name(db, kernel->hf32);
        db_name(db, kernel->grid);
        db_name(db, kernel->block);
    }
}

static void write_schedulers(struct database *db, const struct profile *profile)
{
    begin_table(db, "COMMUNICATION_SCHEDULE_TASK_INFO",
                "name INTEGER, globalTaskId INTEGER PRIMARY KEY, taskType INTEGER, opType INTEGER");
    array_each (launch, &profile->launches) {
        const struct kernel *kernel = kernel_of(profile, launch);
        if (!kernel || !(kernel->flags & KERNEL_SCHEDULES))
            continue;
        db_name(db, kernel->name);
        db_integer(db, launch_number(profile, array_index(&profile->launches, launch)));
        db_name(db, kernel->task_type);
        db_name(db, kernel->op_type);
    }
}

static void write_counters(struct database *db, const struct profile *profile)
{
    const struct metric_plan *plan = &profile->metrics;
    int64_t names[MOST_METRICS];
    double values[MOST_METRICS];
    for (uint32_t i = 0; i < plan->columns.count; i++)
        names[i] = string_id(db, metric_database_name(plan, &plan->columns.at[i]));
    begin_table(db, "TASK_PMU_INFO", "globalTaskId INTEGER, name INTEGER, value NUMERIC");
    array_each (device, &profile->devices) {
        array_each (task, &device->tasks) {
            if (!task_metrics(profile, plan, device, task, values))
                continue;
            for (uint32_t i = 0; i < plan->columns.count; i++) {
                db_integer(db, launch_number(profile, task->launch));
                db_integer(db, names[i]);
                db_real(db, values[i]);
            }
        }
    }
}

static void write_copies(struct database *db, const struct profile *profile)
{
    begin_table(db, "MEMCPY_INFO",
                "globalTaskId INTEGER PRIMARY KEY, size NUMERIC, memcpyOperation INTEGER");
    array_each (copy, &profile->copies) {
        db_integer(db, launch_number(profile, copy->launch));
        db_integer(db, (int64_t)copy->bytes);
        db_integer(db, copy->direction);
    }
}

void write_task_tables(struct database *db, const struct profile *profile)
{
    write_runs(db, profile);
    write_kernels(db, profile);
    write_schedulers(db, profile);
    write_counters(db, profile);
    write_copies(db, profile);
}
