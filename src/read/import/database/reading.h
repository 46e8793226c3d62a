/* What the readers of a profile's database share. Its tables refer to each other by ids. */
#pragma once

#include "read/import/builder.h"
#include "read/import/database/sql_file.h"

/* A row of TASK. A task of a graph has one id, and a row for each time that it ran. */
struct task_run {
    uint32_t device, task; /* places in the profile, and in that device */
    uint32_t next;         /* with the same id, or NO_INDEX */
};

struct database_reading {
    struct sql_file *file;
    struct builder *builder;
    struct profile *profile;
    struct map text_of_id, call_of_id, mark_of_id, run_of_id; /* the last gives the first run */
    ARRAY(struct task_run) runs;                              /* by start */
    uint64_t lost_names, odd_times, odd_devices;
};

/* The text that a column refers to in STRING_IDS. */
text_id name_in(struct database_reading *reading, int column, text_id if_null);
/* These three count the row as left out when they fail. */
bool instant_in(struct database_reading *reading, int column, instant *time);
bool span_in(struct database_reading *reading, int start_column, struct interval *span);
struct device *device_in(struct database_reading *reading, int column);

/* The index that a map has for a column's id, or NO_INDEX. */
static inline uint32_t lookup_in(struct database_reading *reading, int column,
                                 const struct map *map)
{
    return map_get(map, (uint64_t)integer_in(reading->file, column, INT64_MIN));
}

/* Of a globalTid, whose upper half is the process. */
static inline uint32_t thread_in(struct database_reading *reading, int column)
{
    return (uint32_t)integer_in(reading->file, column, 0);
}

static inline uint32_t process_in(struct database_reading *reading, int column)
{
    return (uint32_t)((uint64_t)integer_in(reading->file, column, 0) >> 32);
}

static inline struct task *task_of_run(const struct database_reading *reading, uint32_t run)
{
    const struct task_run *place = &reading->runs.at[run];
    return &reading->profile->devices.at[place->device].tasks.at[place->task];
}

/* In this order. False if the schema is one that we cannot read. */
bool read_session_tables(struct database_reading *reading);
void read_host_tables(struct database_reading *reading);
void read_task_tables(struct database_reading *reading);
void read_metric_table(struct database_reading *reading);
void read_communication_tables(struct database_reading *reading);
void read_operator_tables(struct database_reading *reading);
void read_memory_tables(struct database_reading *reading);
void read_sample_tables(struct database_reading *reading);
