/* The tables of the 950's CCU and DPUs. */
#include "export/database/tables.h"
#include "export/unit_details.h"

static struct detail_writer begin_array(struct buffer *text)
{
    text->size = 0;
    put_char(text, '[');
    return (struct detail_writer){text, .of_database = true};
}

static void db_array(struct database *db, struct buffer *text)
{
    text->at[text->size - 1] = ']'; /* in place of the last comma */
    db_string(db, buffer_text(text));
}

void write_unit_tables(struct database *db, const struct profile *profile)
{
    struct buffer text = {0};
    int64_t unused_id = (int64_t)(profile->launches.count + profile->unread.launches);
    begin_table(db, "CCU",
                "deviceId NUMERIC, globalTaskId NUMERIC, name NUMERIC, startNs NUMERIC, endNs "
                "NUMERIC, args NUMERIC");
    array_each (device, &profile->devices) {
        unused_id += device->marks.count;
        array_each (mission, &device->units.missions) {
            db_integer(db, device->setup->id);
            db_integer_if(db, mission->launch != NO_INDEX, launch_number(profile, mission->launch));
            db_string(db, mission_name(mission));
            db_integer(db, mission_span(mission).start);
            db_integer(db, mission_span(mission).end);
            put_mission_details(begin_array(&text), profile, mission);
            db_array(db, &text);
        }
    }
    begin_table(db, "DPU_TASK",
                "dpuDeviceId INTEGER, globalTid NUMERIC, startNs NUMERIC, endNs NUMERIC, "
                "globalTaskId NUMERIC, streamId NUMERIC, taskId NUMERIC, opName NUMERIC, args "
                "NUMERIC");
    array_each (task, &profile->dpu_tasks) {
        db_integer(db, task->dpu);
        db_integer(db, task->thread); /* the vendor leaves the pid out of this one */
        db_integer(db, task->span.start);
        db_integer(db, task->span.end);
        db_integer(db, unused_id++);
        db_integer(db, task->id.stream);
        db_integer(db, task->id.task);
        db_name(db, task->name);
        put_dpu_details(begin_array(&text), profile, task);
        db_array(db, &text);
    }
    buffer_release(&text);
}
