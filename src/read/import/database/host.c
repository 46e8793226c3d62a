/* What the host's threads did: API calls, marks, and calls into the operating system. */
#include "read/import/database/reading.h"

static void read_calls(struct database_reading *reading)
{
    enum { START, END, NAME, LEVEL, THREAD, CONNECTION };
    struct sql_file *file = reading->file;
    struct interval span;
    select_rows(file, "CANN_API", "startNs endNs name ? type globalTid connectionId");
    while (next_row(file)) {
        if (!span_in(reading, START, &span))
            continue;
        uint32_t call = add_call(reading->builder, (uint16_t)integer_in(file, LEVEL, 0),
                                 name_in(reading, NAME, TEXT_NA), span, thread_in(reading, THREAD));
        int64_t id = integer_in(file, CONNECTION, -1);
        if (id >= 0)
            map_put(&reading->call_of_id, (uint64_t)id, call);
        if (!call)
            reading->profile->setup.pid = process_in(reading, THREAD);
    }
}

static void read_marks(struct database_reading *reading)
{
    enum { START, END, MESSAGE, TYPE, CATEGORY, THREAD, DOMAIN, CONNECTION };
    struct sql_file *file = reading->file;
    mark_list *marks = &reading->profile->marks;
    select_rows(file, "MSTX_EVENTS",
                "startNs endNs message ? eventType category globalTid domainId connectionId");
    while (next_row(file)) {
        uint64_t connection = (uint64_t)integer_in(file, CONNECTION, 0);
        struct mark mark = {.pid = process_in(reading, THREAD),
                            .thread = thread_in(reading, THREAD),
                            .type = (uint32_t)integer_in(file, TYPE, 0),
                            .category = (uint32_t)integer_in(file, CATEGORY, 0),
                            .message = name_in(reading, MESSAGE, TEXT_NA),
                            .domain = lookup_in(reading, DOMAIN, &reading->text_of_id),
                            .has_domain = connection >= mark_connection(true, 0)};
        if (!span_in(reading, START, &mark.span))
            continue;
        if (mark.domain == NO_INDEX) /* older files have a number there */
            mark.domain = TEXT_NA;
        if (mark.has_domain) {
            mark.id = connection - mark_connection(true, 0);
            map_put(&reading->mark_of_id, connection, marks->count);
        }
        array_push(marks, mark);
    }
}

static void read_os_calls(struct database_reading *reading)
{
    enum { START, END, NAME, THREAD };
    struct sql_file *file = reading->file;
    struct interval span;
    for (select_rows(file, "OSRT_API", "startNs endNs name ? globalTid"); next_row(file);) {
        if (!span_in(reading, START, &span))
            continue;
        array_push(&reading->profile->os_calls, (struct os_call){span, thread_in(reading, THREAD),
                                                                 name_in(reading, NAME, TEXT_NA)});
        reading->profile->setup.pid = process_in(reading, THREAD);
    }
}

void read_host_tables(struct database_reading *reading)
{
    read_os_calls(reading);
    read_calls(reading);
    read_marks(reading);
}
