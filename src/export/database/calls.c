#include "export/database/tables.h"

void write_call_table(struct database *db, const struct profile *profile)
{
    begin_table(db, "CANN_API",
                "startNs INTEGER, endNs INTEGER, type INTEGER, globalTid INTEGER, connectionId "
                "INTEGER PRIMARY KEY, name INTEGER");
    array_each (call, &profile->calls) {
        if (call->flags & CALL_HIDDEN)
            continue;
        db_integer(db, call->start);
        db_integer(db, call_end(profile, call));
        db_integer(db, kind_of_call(profile, call)->level);
        db_global_thread(db, profile->setup.pid, site_of(profile, call)->thread);
        db_integer(db, call_number(profile, array_index(&profile->calls, call)));
        db_name(db, call_name(profile, call));
    }
}
