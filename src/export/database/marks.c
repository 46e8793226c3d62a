#include "export/database/tables.h"

void write_mark_tables(struct database *db, const struct profile *profile)
{
    begin_table(db, "MSTX_EVENTS",
                "startNs INTEGER, endNs INTEGER, eventType INTEGER, rangeId INTEGER, category "
                "INTEGER, message INTEGER, globalTid INTEGER, endGlobalTid INTEGER, domainId "
                "INTEGER, connectionId INTEGER");
    array_each (mark, &profile->marks) {
        db_integer(db, mark->span.start);
        db_integer(db, mark->span.end);
        db_integer(db, mark->type);
        db_integer(db, UINT32_MAX);
        db_integer(db, mark->has_domain ? UINT32_MAX : mark->category);
        db_name(db, mark->message);
        db_global_thread(db, mark->pid, mark->thread);
        db_global_thread(db, mark->pid, mark->thread);
        db_name(db, mark->domain);
        db_integer(db, (int64_t)mark_connection(mark->has_domain, mark->id));
    }
    begin_table(db, "OSRT_API", "name NUMERIC, globalTid NUMERIC, startNs NUMERIC, endNs NUMERIC");
    array_each (call, &profile->os_calls) {
        db_name(db, call->name);
        db_global_thread(db, profile->setup.pid, call->thread);
        db_integer(db, call->span.start);
        db_integer(db, call->span.end);
    }
}
