#include "analyze/description.h"

#include <math.h>
#include <time.h>

#include "base/buffer.h"

const char *status_name(const diagnostic_list *diagnostics)
{
    return diagnostics_reach(diagnostics, SEVERITY_ERROR)     ? "failed"
           : diagnostics_reach(diagnostics, SEVERITY_WARNING) ? "partial"
                                                              : "complete";
}

const char *format_date(instant time, const char *format)
{
    char text[64] = "";
    time_t seconds = time / NS_PER_SECOND;
    struct tm date;
    if (gmtime_r(&seconds, &date))
        strftime(text, sizeof text, format, &date);
    return format_text("%s", text);
}

struct table *describe_capture(const struct profile *profile)
{
    struct table *table =
        table_create("capture", "status,chip,driver,rank,host,devices,began,start_us,duration_us,"
                                "calls,tasks,kernels,collectives,steps,operators");
    if (!profile) {
        add_text(table, "failed");
        fill_row(table);
        return table;
    }
    const struct setup *setup = &profile->setup;
    struct buffer devices = {0};
    int64_t tasks = 0, kernels = 0, collectives = 0, steps = 0, framework_steps = 0;
    array_each (device, &profile->devices) {
        put_format(&devices, "%s%u", devices.size ? "," : "", device->setup->id);
        array_each (task, &device->tasks) {
            tasks += !(launch_of(profile, task)->flags & LAUNCH_HAS_CONTEXTS);
            kernels += operator_of(profile, task) != NULL;
        }
        collectives += device->collectives.count;
        steps += device->steps.count;
        if (device->step_source == STEPS_OF_FRAMEWORK)
            framework_steps = MAX(framework_steps, device->numbered_steps.count);
    }
    add_text(table, status_name(&profile->diagnostics));
    add_text(table, setup->chip->product);
    add_integer(table, (int64_t)setup->driver);
    add_known(table, setup->rank);
    add_text(table, setup->host_name);
    add_text(table, buffer_text(&devices));
    add_text(table, format_date(setup->span.start, "%Y-%m-%dT%H:%M:%SZ"));
    add_instant(table, setup->span.start);
    add_duration(table, setup->span.end - setup->span.start);
    add_integer(table, profile->calls.count);
    add_integer(table, tasks);
    add_integer(table, kernels);
    add_integer(table, collectives);
    add_integer(table, framework_steps ? framework_steps : steps);
    add_integer(table, profile->framework.operators.count);
    return table;
}

struct table *describe_data(const struct profile *profile)
{
    struct table *table = table_create("data", "folder,kind,bytes,records,skipped");
    array_each (tally, &profile->tallies) {
        add_text(table, tally->folder);
        add_text(table, tally->kind);
        add_integer(table, (int64_t)tally->bytes);
        add_real(table, tally->decoded ? (double)tally->records : NAN, 0);
        add_real(table, tally->decoded ? (double)tally->skipped : NAN, 0);
    }
    return table;
}

struct table *describe_diagnostics(const diagnostic_list *diagnostics)
{
    struct table *table = table_create("diagnostics", "severity,file,offset,count,cause");
    array_each (diagnostic, diagnostics) {
        add_text(table, severity_name(diagnostic->severity));
        add_text(table, diagnostic->file);
        add_real(table, diagnostic->offset == NO_OFFSET ? NAN : (double)diagnostic->offset, 0);
        add_integer(table, (int64_t)diagnostic->count);
        add_text(table, diagnostic->cause);
    }
    return table;
}
