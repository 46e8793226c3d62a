#include "export/database/tables.h"

void write_capture_tables(struct database *db, const struct exporter *exporter)
{
    /* torch_npu takes the id 0 for a missing string, and links nothing if "launch" has it. */
    string_id(db, "N/A");
    write_session_tables(db, exporter);
    write_call_table(db, exporter->profile);
    write_task_tables(db, exporter->profile);
    write_communication_tables(db, exporter->profile);
    write_mark_tables(db, exporter->profile);
    write_sample_tables(db, exporter->profile);
    write_unit_tables(db, exporter->profile);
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
