/* The details view: basic information, the load of the compute units, and stored advice. */
#include "tools/optune/details.h"

#include <math.h>

#include "base/sort.h"
#include "base/texts.h"

enum { UNIT_PERCENT = 3 };

const char *core_name(struct tuned_operator *op, const char *text)
{
    const char *type = strcasestr(text, "cube") || starts_with(text, "aic")  ? "cube"
                       : strcasestr(text, "vec") || starts_with(text, "aiv") ? "vector"
                                                                             : NULL;
    if (!type)
        return keep_text(op, text);
    const char *digit = strpbrk(text, "0123456789");
    return keep_made(op, format_text("%s%.1s", type, digit ? digit : ""));
}

static void add_advice_lines(struct operator_details *details, const char *text)
{
    char *copy = format_text("%s", text), *rest = copy;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        line += strspn(line, " \t");
        if (*line)
            add_sample(&details->advice, (struct spread_key){keep_text(details->op, line), NULL},
                       (struct core_figure){0});
    }
    memory_release(copy);
}

void add_advice(struct operator_details *details, const struct node *advice)
{
    add_advice_lines(details, node_text(advice));
    node_each (sentence, advice)
        add_advice_lines(details, sentence->text);
}

/* Early files have ALL_ACTIVE, which names no unit. */
static bool is_total(const char *unit)
{
    return strncasecmp(unit, "all", 3) == 0;
}

void add_load(struct operator_details *details, double block, const char *core, const char *unit,
              double percent)
{
    struct core_figure sample = {percent, block, core};
    if (is_overlong(details, block))
        return;
    add_sample(&details->load, (struct spread_key){core, unit}, sample);
    /* The scalar unit counts as active while it waits for the other pipes. */
    if (!strcasestr(unit, "scalar") && !strcasestr(unit, "wait") && !is_total(unit))
        add_sample(&details->pipes, (struct spread_key){NULL, unit}, sample);
}

/* Early files have -1 for a figure that does not apply. */
static double figure(const struct node *root, const char *key)
{
    double value = member_real(root, key);
    return value >= 0 ? value : NAN;
}

static void take_basic_info(void *context, const struct node *root)
{
    struct operator_details *details = context;
    struct tuned_operator *op = details->op;
    if (op->name || !isnan(op->duration_us)) {
        diagnose_at(&op->diagnostics, SEVERITY_NOTE, op->files.bin, NO_OFFSET,
                    "a further block of basic information is skipped");
        return;
    }
    op->name = keep_long(op, member_text(root, "name"));
    op->soc = keep_known(op, member_text(root, "soc"));
    op->type = keep_known(op, member_text(root, "op_type"));
    op->duration_us = figure(root, "duration");
    op->block_dim = figure(root, "block_dim");
    op->mix_block_dim = figure(root, "mix_block_dim");
    op->device_id = figure(root, "device_id");
    op->pid = figure(root, "pid");
    op->frequency = figure(root, "cur_freq");
    op->rated_frequency = figure(root, "rated_freq");
    op->has_view[VIEW_DETAILS] = op->name || op->soc || !isnan(op->duration_us);
    add_block_durations(details, root);
    add_advice(details, member(root, "advice"));
}

static void add_load_record(struct operator_details *details, const struct node *record,
                            bool charted)
{
    static const char *const UNITS[] = {"us", "instructions", "bytes", "percent", "operations"};
    const struct node *nested = member(record, "data_detail"), *data = nested ? nested : record;
    if (!member(data, "name"))
        return;
    const char *core = core_name(details->op, member_text(record, "block_type"));
    const char *name = keep_text(details->op, member_text(data, "name"));
    double block = member_real(record, "block_id"), value = member_real(data, "value");
    double unit = member_real(data, "unit");
    if (charted && nested && unit != UNIT_PERCENT) { /* an early file: a fraction, called a count */
        value *= 100;
        unit = UNIT_PERCENT;
    }
    if (unit == UNIT_PERCENT)
        add_load(details, block, core, name, value);
    struct table *table = table_with_room(details->op, TABLE_BLOCK_LOAD);
    if (!table)
        return;
    add_count(table, block);
    add_text(table, core);
    add_text(table, name);
    add_number(table, value);
    add_if_given(table, unit >= 0 && unit < (int)COUNT_OF(UNITS)
                            ? UNITS[(int)unit]
                            : keep_known(details->op, member_text(data, "unit")));
    add_count(table, member_real(data, "origin_value"));
}

static void take_load(void *details, const struct node *record)
{
    add_load_record(details, record, false);
}

static void take_charted_load(void *details, const struct node *record)
{
    add_load_record(details, record, true);
}

void take_advice(void *details, const struct node *root)
{
    add_advice(details, member(root, "advice"));
}

DEFINE_ORDER(busier, struct core_spread, spread_mean(a) > spread_mean(b))
DEFINE_ORDER(commoner, struct core_spread, a->count > b->count)

static void finish_load(struct operator_details *details)
{
    struct table *table = details->op->tables[TABLE_LOAD];
    const struct core_spread *busiest = NULL, *total = NULL;
    array_sort(&details->load.groups, busier);
    array_each (load, &details->load.groups) {
        add_text(table, load->key.subject);
        add_text(table, load->key.measure);
        add_real(table, spread_mean(load), 2);
        add_real(table, load->least.value, 2);
        add_real(table, load->most.value, 2);
        if (!busiest &&
            find_spread(&details->pipes, (struct spread_key){NULL, load->key.measure})->count > 0)
            busiest = load;
        if (!total && is_total(load->key.measure))
            total = load;
    }
    if (busiest)
        say(&details->op->verdict,
            "Busiest unit, scalar aside: %s on %s, active for %.1f%% of a block "
            "on average and %.1f%% at most.",
            busiest->key.measure, busiest->key.subject, spread_mean(busiest), busiest->most.value);
    else if (total)
        say(&details->op->verdict,
            "The file has no load for each unit, only a total: %s is active "
            "for %.1f%% of a block on average and %.1f%% at most.",
            total->key.subject, spread_mean(total), total->most.value);
}

static void finish_advice(struct operator_details *details)
{
    struct table *table = details->op->tables[TABLE_ADVICE];
    array_sort(&details->advice.groups, commoner);
    array_each (advice, &details->advice.groups) {
        add_count(table, advice->count);
        add_text(table, advice->key.subject);
    }
}

void read_details(struct tuned_operator *op, bool whole)
{
    static const struct taker BASIC[] = {{NULL, take_basic_info}};
    static const struct taker CHART[] = {{"subblock_detail", take_charted_load},
                                         {NULL, take_advice}};
    static const struct taker LOAD[] = {{"subblock_detail", take_load}, {NULL, take_advice}};
    struct operator_details details = {.op = op};
    read_blocks(op, BLOCK_BASIC, BASIC, &details);
    if (!whole)
        return;
    read_blocks(op, BLOCK_LOAD_CHART, CHART, &details);
    read_blocks(op, BLOCK_LOAD_TABLE, LOAD, &details);
    read_memory(&details);
    read_roofline(&details);
    finish_load(&details);
    read_imbalance(&details);
    finish_advice(&details);
    for (enum operator_table table = 0; table < TABLE_COUNT; table++)
        if (table_in_view(table, VIEW_DETAILS) && table_rows(op->tables[table]))
            op->has_view[VIEW_DETAILS] = true;
}
