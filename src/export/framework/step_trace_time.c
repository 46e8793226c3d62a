/* The times of each step, which step_trace_time.csv and analysis.db both hold. */

#include <inttypes.h>

#include "export/csv/csv.h"

struct table *step_time_table(const struct exporter *exporter)
{
    struct table *table = table_create(
        STEP_TRACE_TIME.kind, "Device_id,Step,Computing,Communication(Not "
                              "Overlapped),Overlapped,Communication,Free,Stage,"
                              "Bubble,Communication(Not Overlapped and Exclude Receive),Preparing");
    step_time_list times = measure_steps(exporter->profile, exporter->overlaps);
    array_each (time, &times) {
        const struct step_work *work = &time->work;
        int64_t exposed = work->activities[EXPOSED_COMMUNICATION];
        add_integer(table, time->device);
        add_text(table, time->step ? format_text("%" PRIu64, time->step->number) : "");
        add_duration(table, work->activities[COMPUTING]);
        add_duration(table, exposed);
        add_duration(table, work->activities[COMMUNICATING] - exposed);
        add_duration(table, work->activities[COMMUNICATING]);
        add_duration(table, work->activities[FREE]);
        add_duration(table,
                     work->activities[COMPUTING] + exposed + work->activities[FREE] - work->bubble);
        add_duration(table, work->bubble);
        add_duration(table, MAX(exposed - work->bubble, 0));
        add_duration(table, time->preparing);
    }
    return table;
}

static void plan(const struct exporter *exporter, document_list *documents)
{
    add_csv_table(exporter, documents, step_time_table(exporter));
}

const struct text_output STEP_TRACE_TIME = {"step_trace_time", plan, "no device did any work"};
