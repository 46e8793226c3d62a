/* The times of each step, which step_trace_time.csv and analysis.db both hold. */

#include <inttypes.h>

#include "export/csv/csv.h"

/* The frameworks' database counts from the first kernel or collective to the last, and their CSV
 * takes in the copies and events around those. */
static int64_t free_time(const struct step_work *work, bool of_database)
{
    if (!of_database)
        return work->activities[FREE];
    int64_t busy = work->activities[COMPUTING] + work->activities[EXPOSED_COMMUNICATION];
    return work->first_start == INT64_MAX ? 0 : MAX(0, work->last_end - work->first_start - busy);
}

struct table *step_time_table(const struct exporter *exporter, bool of_database)
{
    struct table *table = table_create(
        STEP_TRACE_TIME.kind, "Device_id,Step,Computing,Communication(Not "
                              "Overlapped),Overlapped,Communication,Free,Stage,"
                              "Bubble,Communication(Not Overlapped and Exclude Receive),Preparing");
    step_time_list times = measure_steps(exporter->profile, exporter->overlaps);
    array_each (time, &times) {
        const struct step_work *work = &time->work;
        int64_t exposed = work->activities[EXPOSED_COMMUNICATION],
                idle = free_time(work, of_database);
        add_integer(table, time->device);
        add_text(table, time->step ? format_text("%" PRIu64, time->step->number) : "");
        add_duration(table, work->activities[COMPUTING]);
        add_duration(table, exposed);
        add_duration(table, work->activities[COMMUNICATING] - exposed);
        add_duration(table, work->activities[COMMUNICATING]);
        add_duration(table, idle);
        add_duration(table, work->activities[COMPUTING] + exposed + idle - work->bubble);
        add_duration(table, work->bubble);
        add_duration(table, MAX(exposed - work->bubble, 0));
        add_duration(table, time->preparing);
    }
    return table;
}

static void plan(const struct exporter *exporter, document_list *documents)
{
    add_csv_table(exporter, documents, step_time_table(exporter, false));
}

const struct text_output STEP_TRACE_TIME = {"step_trace_time", plan, "no device did any work"};
