/* memory and memory_holders. */
#include <math.h>

#include "analyze/attribution/parts.h"
#include "analyze/memory_peaks.h"
#include "model/contents.h"

/* Of 1,024 by 1,024 bytes, as in the frameworks' files. */
static void add_megabytes(struct table *table, int64_t bytes)
{
    add_real(table, bytes < 0 ? NAN : (double)bytes / (1 << 20), 3);
}

/* An allocator runs on the host, ahead of the device. */
static int64_t step_number_at(const struct device *device, instant time)
{
    array_each (step, &device->numbered_steps) {
        struct interval span = step->host.start <= step->host.end ? step->host : step->span;
        if (time >= span.start && time < span.end)
            return (int64_t)step->number;
    }
    return -1;
}

static void add_moment(struct attribution *job, int64_t bytes, instant time)
{
    struct table *table = job->tables[SUMMARY_MEMORY];
    if (!profile_has(job->profile, HAS_START_TIMES)) /* a spreadsheet has rounded them */
        time = NO_INSTANT;
    add_megabytes(table, bytes);
    add_offset(table, job->profile, time);
    add_known(table, step_number_at(job->device, time));
}

static struct table *list_holders(const struct profile *profile, const struct memory_peak *peak)
{
    struct table *table = table_create("", HOLDER_COLUMNS);
    const char *pool = memory_pool_name(profile, peak->pool);
    double whole = (double)peak->most_allocated.allocated;
    array_each (holder, &peak->holders) {
        bool has_owner = holder->owner != TEXT_EMPTY && holder->owner != TEXT_NA;
        add_text(table, pool);
        add_text(table, has_owner ? profile_text(profile, holder->owner) : "(no operator)");
        add_megabytes(table, holder->bytes);
        add_percent(table, (double)holder->bytes, whole);
        add_integer(table, holder->blocks);
        add_megabytes(table, holder->largest);
    }
    if (peak->held_from_before) {
        add_text(table, pool);
        add_text(table, "(allocated earlier, or not recorded)");
        add_megabytes(table, peak->held_from_before);
        add_percent(table, (double)peak->held_from_before, whole);
        fill_row(table);
    }
    sort_rows(table, "size_mb");
    return table;
}

void fill_memory_tables(struct attribution *job)
{
    if (!wants(job, SUMMARY_MEMORY) && !wants(job, SUMMARY_MEMORY_HOLDERS))
        return;
    memory_peak_list peaks = find_memory_peaks(job->profile, job->device);
    array_each (peak, &peaks) {
        add_text(job->tables[SUMMARY_MEMORY], memory_pool_name(job->profile, peak->pool));
        add_moment(job, peak->most_allocated.allocated, peak->most_allocated.time);
        add_moment(job, peak->most_reserved.reserved, peak->most_reserved.time);
        const struct table *holders = list_holders(job->profile, peak);
        array_append(&job->tables[SUMMARY_MEMORY_HOLDERS]->cells, &holders->cells);
    }
}
