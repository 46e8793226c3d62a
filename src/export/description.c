#include "export/description.h"

#include <math.h>

#include "analyze/description.h"
#include "io/table_text.h"

void json_description(struct json *json, const struct profile *profile)
{
    json_row(json, describe_capture(profile), 0);
    json_bool(json, "cut_short", profile->setup.cut_short);
    json_real(json, "host_counter_mhz", profile->setup.host_mhz > 0 ? profile->setup.host_mhz : NAN,
              6);
    json_text(json, "window", profile->window.text);
    json_table(json, "data", describe_data(profile), SIZE_MAX);
    json_begin_object(json, "links");
    json_unsigned(json, "linked_tasks", profile->links.linked_tasks);
    json_unsigned(json, "tasks_without_launch", profile->links.tasks_without_launch);
    json_unsigned(json, "launches_without_task", profile->links.launches_without_task);
    json_unsigned(json, "counters_without_task", profile->links.counters_without_task);
    json_end_object(json);
    json_table(json, "diagnostics", describe_diagnostics(&profile->diagnostics), SIZE_MAX);
}
