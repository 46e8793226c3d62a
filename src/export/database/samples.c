/* The tables of sampled kinds, and of the graph engine's memory. */
#include "base/names.h"
#include "export/database/tables.h"
#include "export/sampled/forms.h"

static void write_table(struct database *db, struct table *table)
{
    begin_table(db, table->name, join_names(&table->columns, ", "));
    array_each (cell, &table->cells) {
        if (cell->type == CELL_TEXT)
            db_string(db, cell->text);
        else if (cell->type == CELL_REAL)
            db_real(db, cell->real);
        else if (cell->type == CELL_NONE)
            db_null(db);
        else
            db_integer(db, cell->integer);
    }
    array_release(&table->cells);
}

static void write_memory_events(struct database *db, const struct profile *profile)
{
    begin_table(db, "NPU_OP_MEM",
                "operatorName INTEGER, addr INTEGER, type INTEGER, size INTEGER, timestampNs "
                "INTEGER, globalTid INTEGER, totalAllocate NUMERIC, totalReserve NUMERIC, "
                "component INTEGER, deviceId INTEGER");
    array_each (event, &profile->engine.memory) {
        if (event->hidden)
            continue;
        db_name(db, event->owner);
        db_integer(db, (int64_t)event->address);
        db_string(db, event->action == MEMORY_FREE ? "release" : "allocate");
        db_integer(db, event->size < 0 ? -MAX(event->size, -INT64_MAX) : event->size);
        db_integer(db, event->time);
        db_global_thread(db, profile->setup.pid, event->thread);
        db_integer(db, event->allocated);
        db_integer(db, event->reserved);
        db_string(db, "GE");
        db_integer(db, event->device);
    }
}

void write_sample_tables(struct database *db, const struct profile *profile)
{
    name_list written = {0};
    write_memory_events(db, profile);
    array_each (series, &profile->series) {
        const struct sampled_output *output = output_of(series);
        if (!output->kind || list_holds(&written, output->kind))
            continue;
        array_push(&written, output->kind);
        for (size_t i = 0; i < COUNT_OF(output->tables) && output->tables[i].name; i++)
            write_table(db, table_of_kind(profile, output->kind, &output->tables[i]));
    }
}
