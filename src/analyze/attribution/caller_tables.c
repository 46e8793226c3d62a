/* framework_ops, modules, module_types, lines and ranges. */
#include "analyze/attribution/caller_work.h"
#include "analyze/attribution/mark_work.h"
#include "analyze/attribution/parts.h"
#include "base/sort.h"
#include "base/words.h"
#include "model/contents.h"

DEFINE_ORDER(more_by_itself, struct named_work,
             a->self.time != b->self.time ? a->self.time > b->self.time
                                          : a->total.time > b->total.time)
DEFINE_ORDER(more_in_all, struct named_work,
             a->total.time != b->total.time ? a->total.time > b->total.time : a->host > b->host)

static void add_work_cells(struct table *table, const struct named_work *row,
                           const struct device_work *work)
{
    add_duration(table, row->self.time);
    add_duration(table, row->total.time);
    add_percent(table, (double)row->self.time, (double)work->whole.time);
    add_percent(table, (double)row->total.time, (double)work->whole.time);
    add_integer(table, row->total.tasks);
    add_duration(table, row->total.communication);
}

static const char *share_left_out(const named_work_list *rows, const struct device_work *work,
                                  const char *noun)
{
    int64_t rest = work->whole.time;
    array_each (row, rows)
        rest -= row->self.time;
    if (rest <= 0)
        return NULL;
    return format_text("%s of the device's work (%.3f us) has no known %s",
                       share_text((double)rest, (double)work->whole.time), (double)rest / NS_PER_US,
                       noun);
}

static void fill_callers(struct attribution *job, enum summary_table which, named_work_list rows,
                         const struct device_work *work)
{
    struct table *table = job->tables[which];
    bool is_line = which == SUMMARY_LINES;
    array_sort(&rows, more_by_itself);
    array_each (row, &rows) {
        if (!row->total.tasks)
            continue;
        add_text(table, row->name);
        if (!is_line) {
            add_text(table, row->within);
            add_integer(table, row->count);
        }
        add_work_cells(table, row, work);
        add_duration(table, row->total.backward);
        if (!is_line)
            add_duration(table, row->host);
    }
    job->notes[which] = share_left_out(&rows, work,
                                       is_line                          ? "line"
                                       : which == SUMMARY_FRAMEWORK_OPS ? "operator"
                                                                        : "module");
}

static void add_ranges(struct table *table, named_work_list rows, const char *kind,
                       const struct device_work *work)
{
    enum { WORK_CELLS = 6 };
    array_sort(&rows, more_in_all);
    array_each (row, &rows) {
        add_text(table, row->name);
        add_text(table, kind);
        add_integer(table, row->count);
        if (work)
            add_work_cells(table, row, work);
        for (int i = 0; !work && i < WORK_CELLS; i++)
            add_none(table);
        add_duration(table, row->host);
    }
}

static void fill_from_stacks(struct attribution *job, const struct work_sum *own,
                             const struct device_work *work)
{
    const struct profile *profile = job->profile;
    struct callers callers = find_callers_of_operators(profile);
    for (enum summary_table which = SUMMARY_MODULES; which <= SUMMARY_MODULE_TYPES; which++) {
        if (!wants(job, which))
            continue;
        named_work_list rows = work_by_module(profile, &callers, own, which != SUMMARY_MODULES);
        fill_callers(job, which, rows, work);
        if (!rows.count)
            job->notes[which] = "no call of a module was recorded (profile with with_modules=True)";
    }
    if (wants(job, SUMMARY_LINES))
        fill_callers(job, SUMMARY_LINES, work_by_line(profile, &callers, own), work);
}

void fill_caller_tables(struct attribution *job)
{
    const summary_table_set of_stacks =
        TABLE_BIT(SUMMARY_MODULES) | TABLE_BIT(SUMMARY_MODULE_TYPES) | TABLE_BIT(SUMMARY_LINES);
    const struct profile *profile = job->profile;
    bool by_operator =
        profile->framework.operators.count &&
        job->wanted & (of_stacks | TABLE_BIT(SUMMARY_FRAMEWORK_OPS) | TABLE_BIT(SUMMARY_RANGES));
    bool by_mark = profile->marks.count && wants(job, SUMMARY_RANGES);
    if (!by_operator && !by_mark)
        return;
    struct device_work work = list_device_work(profile, job->device);
    bool knows_launches = !work.pieces.count && !profile->provenance.has_no_tasks;
    bool knows_operators = knows_launches;
    array_each (piece, &work.pieces) {
        knows_launches |= piece->asked != NO_INSTANT;
        knows_operators |= piece->op != NO_INDEX;
    }
    if (by_mark)
        add_ranges(job->tables[SUMMARY_RANGES], work_by_mark(profile, job->device, &work), "mark",
                   knows_launches ? &work : NULL);
    if (by_operator) {
        struct work_sum *own = own_work_of_operators(profile, &work);
        named_work_list operators = work_by_operator(profile, own);
        if (wants(job, SUMMARY_FRAMEWORK_OPS))
            fill_callers(job, SUMMARY_FRAMEWORK_OPS, operators, &work);
        if (wants(job, SUMMARY_RANGES))
            add_ranges(job->tables[SUMMARY_RANGES], operators, "operator",
                       knows_operators ? &work : NULL);
        if (job->wanted & of_stacks && profile_has(profile, HAS_STACKS))
            fill_from_stacks(job, own, &work);
        memory_release(own);
    }
    if (by_mark && !table_rows(job->tables[SUMMARY_RANGES]))
        job->notes[SUMMARY_RANGES] = "every mark is an instant, not a range";
    else if (by_operator ? !knows_operators : !knows_launches)
        job->notes[SUMMARY_RANGES] = "the input does not say who launched the device's work";
    array_release(&work.pieces);
}
