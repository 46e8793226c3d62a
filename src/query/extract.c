#include "query/extract.h"

#include "analyze/inferred_steps.h"
#include "base/parallel.h"
#include "query/filling.h"

/* One sheet to fill; several are filled at once. */
struct sheet_job {
    void (*fill)(struct filling *filling);
    struct filling filling;
};

struct extraction {
    struct extract result;
    struct filling filling;
    ARRAY(struct sheet_job) jobs;
};

static void plan_sheet(struct extraction *work, enum relation_id table, uint32_t summary,
                       void (*fill)(struct filling *filling))
{
    if (!work->filling.demand->tables[table])
        return;
    work->filling.sheet = new_sheet(table, summary, work->filling.demand);
    array_push(&work->result.sheets, work->filling.sheet);
    array_push(&work->jobs, (struct sheet_job){fill, work->filling});
}

static void run_job(void *context, size_t index)
{
    struct sheet_job *job = &((struct extraction *)context)->jobs.at[index];
    job->fill(&job->filling);
}

static void fill_capture(struct filling *filling)
{
    add_facts(filling->sheet, &filling->facts);
}

/* A file may state steps in which it shows no work. Their ids follow those of the others. */
static void fill_steps(struct filling *filling)
{
    const step_list *own = &filling->device->numbered_steps;
    struct facts *facts = &filling->facts;
    struct map place_of_number = {0};
    for (uint32_t i = 0; i < own->count; i++)
        map_put(&place_of_number, own->at[i].number, i);
    for (uint32_t row = 0; row < table_rows(facts->figures); row++) {
        uint64_t number = (uint64_t)cell_named(facts->figures, row, "step")->integer;
        uint32_t place = row < own->count && own->at[row].number == number
                             ? row
                             : map_remove(&place_of_number, number);
        facts->id = filling->first_step + (place == NO_INDEX ? own->count + row : place);
        facts->figure_row = row;
        add_facts(filling->sheet, facts);
    }
}

static int64_t integer_named(const struct table *overview, const char *column)
{
    const struct cell *cell = cell_named(overview, 0, column);
    return cell->type == CELL_INTEGER ? cell->integer : NO_VALUE;
}

static void plan_figures(struct extraction *work, uint32_t place, const struct summary *summary)
{
    const struct table *overview = summary->tables[SUMMARY_OVERVIEW];
    const struct cell *source = cell_named(overview, 0, "step_source");
    struct facts *facts = &work->filling.facts;
    facts->rank = integer_named(overview, "rank");
    facts->device = integer_named(overview, "device");
    facts->kind = source->type == CELL_TEXT ? source->text : NULL;
    facts->figures = overview;
    plan_sheet(work, TABLE_CAPTURES, place, fill_capture);
    facts->figures = summary->tables[SUMMARY_STEPS];
    plan_sheet(work, TABLE_STEPS, place, fill_steps);
}

static void plan_device(struct extraction *work, uint32_t place, const struct summary *summary)
{
    static const struct device NOTHING;
    struct filling *filling = &work->filling;
    const struct profile *profile = filling->profile;
    const struct device *device = filling->device =
        place < profile->devices.count ? &profile->devices.at[place] : &NOTHING;
    if (summary)
        plan_figures(work, place, summary);
    if (device != &NOTHING && !profile->provenance.saved) {
        const struct stated_figures *stated = &device->stated;
        filling->facts.rank =
            known_count(stated->is_of_cluster ? stated->rank : profile->setup.rank);
        filling->facts.device = device_number(device);
        plan_sheet(work, TABLE_KERNELS, place, fill_kernels);
        plan_sheet(work, TABLE_TASKS, place, fill_tasks);
        plan_sheet(work, TABLE_COLLECTIVES, place, fill_collectives);
        plan_sheet(work, TABLE_GAPS, place, fill_gaps);
    }
    filling->first_task += device->tasks.count;
    filling->first_collective += device->collectives.count;
    filling->first_step += device->numbered_steps.count;
    if (summary && (device->stated.steps.count || profile->provenance.saved))
        filling->first_step += table_rows(summary->tables[SUMMARY_STEPS]);
}

static const char *why_empty(const struct profile *profile, enum relation_id table)
{
    const struct provenance *provenance = &profile->provenance;
    const char *lack = describe_lack(profile, SCHEMA[table].needs);
    if (provenance->saved && table != TABLE_STEPS)
        return "a saved summary fills only captures and steps";
    if (provenance->has_no_tasks && table != TABLE_STEPS)
        return "these files hold only sums (use the raw capture, or more of its export)";
    if (lack)
        return provenance->format && table != TABLE_GAPS
                   ? format_text("the exported files that were read have %s", lack)
                   : lack;
    return profile->window.text ? format_text("nothing in %s", profile->window.text)
                                : SCHEMA[table].otherwise;
}

static void add_remark(struct extract *extract, enum relation_id table, const char *text)
{
    array_push(&extract->remarks, (struct remark){table, text});
}

static bool has_value(const struct extract *extract, enum relation_id table, const char *name)
{
    array_each (sheet, &extract->sheets)
        array_each (column, &(*sheet)->columns)
            if ((*sheet)->table == table && same_text(column->field.name, name))
                array_each (cell, &column->cells)
                    if (*cell != NO_VALUE)
                        return true;
    return false;
}

/* Only of columns that the SQL names: `select *` would get a note for each. */
static void remark_on_columns(struct extract *extract, const struct profile *profile,
                              const struct demand *demand, enum relation_id table)
{
    const struct relation *relation = &SCHEMA[table];
    const char *sql = demand->sql;
    for (uint32_t i = 0; i < relation->field_count; i++) {
        const struct sql_field *field = &relation->fields[i];
        if (!wants_field(demand, table, i) || !find_word(sql, field->name))
            continue;
        unsigned needs = starts_with(field->name, "step") ? HAS_STEPS : field->needs;
        const char *lack = describe_lack(profile, needs);
        if (!has_value(extract, table, field->name) && (lack || profile->provenance.format))
            add_remark(extract, table,
                       format_text("%s.%s is NULL: %s", relation->name, field->name,
                                   lack ? lack : "the exported files do not give it"));
    }
    if (table == TABLE_KERNELS && find_word(sql, "type") && !profile_has(profile, HAS_TYPES))
        add_remark(extract, table,
                   format_text("kernels.type is an estimate from the name, or NULL: %s",
                               describe_lack(profile, HAS_TYPES)));
}

static bool mentions_steps(const char *sql)
{
    return strcasestr(sql, "step");
}

static void remark_on_table(struct extract *extract, const struct profile *profile,
                            const struct demand *demand, enum relation_id table)
{
    if (!array_find(sheet, &extract->sheets, (*sheet)->table == table && (*sheet)->rows)) {
        add_remark(extract, table,
                   format_text("%s is empty: %s", SCHEMA[table].name, why_empty(profile, table)));
        return;
    }
    remark_on_columns(extract, profile, demand, table);
    if (array_find(device, &profile->devices, device->step_source == STEPS_INFERRED) &&
        (has_value(extract, table, "step") || mentions_steps(demand->sql)))
        add_remark(extract, table,
                   "steps are inferred from the repetition of kernels, since none were marked");
}

struct extract extract_rows(struct profile *profile, uint32_t capture,
                            const summary_list *summaries, const struct demand *demand)
{
    int64_t first_id = capture * IDS_PER_CAPTURE;
    struct extraction work = {
        .filling = {.profile = profile,
                    .demand = demand,
                    .capture = capture,
                    .first_task = first_id,
                    .first_collective = first_id,
                    .first_step = first_id,
                    .facts = {.capture = capture, .rank = known_count(profile->setup.rank)}}};
    if (demand->every_column || mentions_steps(demand->sql))
        array_each (device, &profile->devices)
            infer_steps(profile, device);
    number_operators(&work.filling);
    plan_sheet(&work, TABLE_CALLS, NO_INDEX, fill_calls);
    plan_sheet(&work, TABLE_OPERATORS, NO_INDEX, fill_operators);
    plan_sheet(&work, TABLE_MARKS, NO_INDEX, fill_marks);
    plan_sheet(&work, TABLE_COUNTERS, NO_INDEX, fill_counters);
    plan_sheet(&work, TABLE_MEMORY, NO_INDEX, fill_memory);
    for (uint32_t i = 0; i < MAX(profile->devices.count, summaries->count); i++)
        plan_device(&work, i, i < summaries->count ? &summaries->at[i] : NULL);
    parallel_for(work.jobs.count, run_job, &work);
    for (enum relation_id table = 0; table < RELATIONS; table++)
        if (demand->tables[table])
            remark_on_table(&work.result, profile, demand, table);
    array_each (column, &profile->metrics.columns) {
        const char *name = metric_field_name(&profile->metrics, column);
        if (name)
            array_push(&work.result.metrics, name);
    }
    return work.result;
}
