#include "export/database/tables.h"

static void (*const WRITERS[])(struct database *, const struct exporter *) = {
    write_session_tables, write_call_table,    write_task_tables, write_communication_tables,
    write_mark_tables,    write_sample_tables, write_unit_tables,
};

void write_capture_tables(struct database *db, const struct exporter *exporter)
{
    /* torch_npu takes the id 0 for a missing string, and links nothing if "launch" has it. */
    string_id(db, "N/A");
    for (size_t i = 0; i < COUNT_OF(WRITERS); i++)
        WRITERS[i](db, exporter);
}

static void fill(struct database *db, const void *exporter)
{
    write_capture_tables(db, exporter);
}

void write_profile_database(const struct exporter *exporter, struct staging *staging)
{
    write_database(staging, format_text("msprof_%s.db", exporter->stamp), DATABASE_KIND,
                   &exporter->profile->texts, fill, exporter);
}
