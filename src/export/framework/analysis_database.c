#include "export/framework/analysis_database.h"

#include "export/analysis/traffic_tables.h"
#include "export/outputs.h"

struct contents {
    const struct exporter *exporter;
    const struct table *steps;
};

static void fill(struct database *db, const void *context)
{
    const struct contents *contents = context;
    const struct profile *profile = contents->exporter->profile;
    begin_table(db, "StepTraceTime",
                "deviceId INTEGER, step TEXT, computing NUMERIC, communication_not_overlapped "
                "NUMERIC, overlapped NUMERIC, communication NUMERIC, free NUMERIC, stage NUMERIC, "
                "bubble NUMERIC, communication_not_overlapped_and_exclude_receive NUMERIC, "
                "preparing NUMERIC");
    array_each (cell, &contents->steps->cells) {
        if (cell->type == CELL_INTEGER)
            db_integer(db, cell->integer);
        else if (cell->type == CELL_DURATION)
            db_real(db, (double)cell->integer / NS_PER_US);
        else if (*cell->text)
            db_text(db, cell->text);
        else
            db_null(db);
    }
    const struct device *device = communicating_device(profile);
    if (!device || profile->framework.level0)
        return;
    collective_groups groups = group_collectives(profile, device, contents->exporter->by_step);
    write_traffic_times(db, profile, device, &groups);
    write_ranked_links(db, profile, device, &groups);
}

void write_step_database(const struct exporter *exporter, struct staging *staging)
{
    struct contents contents = {exporter, step_time_table(exporter, true)};
    if (table_rows(contents.steps))
        write_database(staging, path_join(exporter->folder, "analysis.db"), ANALYSIS_DATABASE_KIND,
                       NULL, fill, &contents);
}
