#include "analyze/description.h"

#include <math.h>
#include <time.h>

#include "analyze/stated.h"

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

static void add_span(struct table *table, const struct profile *profile)
{
    struct interval span = profile->setup.span;
    if (profile->provenance.no_starts ||
        (profile->provenance.has_no_tasks && !profile->calls.count &&
         !profile->framework.operators.count)) {
        for (int cell = 0; cell < 3; cell++)
            add_none(table);
        return;
    }
    add_text(table, format_date(span.start, "%Y-%m-%dT%H:%M:%SZ"));
    add_instant(table, span.start);
    add_duration(table, span_length(span));
}

/* -1 where exported files have neither the events nor their totals. */
static int64_t count_or_stated(const struct profile *profile, int64_t count,
                               const stated_totals *totals)
{
    array_each (total, totals)
        count += total->count;
    return count || !profile->provenance.format ? count : -1;
}

struct table *describe_capture(const struct profile *profile)
{
    struct table *table = table_create(
        "capture", "status,chip,driver,rank,host,devices,began,start_us,duration_us,"
                   "calls,tasks,kernels,collectives,steps,operators,source,source_files");
    if (!profile) {
        add_text(table, "failed");
        fill_row(table);
        return table;
    }
    const struct setup *setup = &profile->setup;
    struct buffer devices = {0};
    int64_t tasks = 0, kernels = 0, collectives = 0, steps = 0, framework_steps = 0;
    array_each (device, &profile->devices) {
        if (!device->stated.has_no_id && !device->stated.is_of_cluster)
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
    const struct provenance *provenance = &profile->provenance;
    bool is_exported = provenance->format, has_tasks = !provenance->has_no_tasks;
    add_if_given(table, is_exported && setup->chip == unknown_chip() ? NULL : setup->chip->product);
    add_known(table, is_exported && !setup->driver ? -1 : (int64_t)setup->driver);
    add_known(table, setup->rank);
    (is_exported ? add_if_given : add_text)(table, setup->host_name);
    (is_exported ? add_if_given : add_text)(table, buffer_text(&devices));
    add_span(table, profile);
    add_known(table, count_or_stated(profile, count_calls(profile), &provenance->calls));
    add_known(table, has_tasks ? tasks : -1);
    add_known(table, has_tasks ? kernels : -1);
    add_known(table, has_tasks || collectives ? collectives : -1);
    add_known(table, provenance->saved ? -1 : framework_steps ? framework_steps : steps);
    add_known(table,
              count_or_stated(profile, profile->framework.operators.count, &provenance->operators));
    add_text(table, source_name(provenance));
    add_if_given(table, list_source_files(provenance));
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
