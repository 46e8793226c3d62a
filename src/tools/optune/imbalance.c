/* The details view: how unevenly the cores of one type share the work. */

#include "base/texts.h"
#include "tools/optune/details.h"

static const char DURATION[] = "duration_us", CYCLES[] = "cycles", BYTES[] = "bytes",
                  HIT_RATE[] = "l2_hit_percent";

/* The vendor flags any core that is 0.41 deviations above the mean, and so flags noise. */
static const double LEAST_OF_MEAN = 0.10, LEAST_OF_OPERATOR = 0.05;

/* Blocks and their operator may be timed in different replays, and so differ a little. */
static const double MOST_OF_OPERATOR = 1.25;

static uint64_t block_key(double block)
{
    uint64_t key;
    memcpy(&key, &block, sizeof key);
    return key;
}

bool is_overlong(const struct operator_details *details, double block)
{
    return map_get(&details->overlong_blocks, block_key(block)) != NO_INDEX;
}

static void add_balance(struct operator_details *details, const char *measure,
                        struct core_figure sample)
{
    const char *type = starts_with(sample.core, "cube")     ? keep_text(details->op, "cube")
                       : starts_with(sample.core, "vector") ? keep_text(details->op, "vector")
                                                            : sample.core;
    add_sample(&details->balance, (struct spread_key){type, measure}, sample);
}

static void add_core_duration(struct operator_details *details, double block, const char *core,
                              const struct node *duration)
{
    struct core_figure sample = {node_real(duration), block, core};
    double whole = details->op->duration_us;
    if (whole > 0 && sample.value > MOST_OF_OPERATOR * whole) {
        if (details->overlong_blocks.count < MOST_ROWS)
            map_put(&details->overlong_blocks, block_key(block), 0);
        if (sample.value > details->longest_overlong.value)
            details->longest_overlong = sample;
    } else {
        add_balance(details, DURATION, sample);
    }
    struct table *table = table_with_room(details->op, TABLE_BLOCK_DURATIONS);
    if (!table)
        return;
    add_count(table, block);
    add_text(table, core);
    add_real(table, sample.value, 6);
}

/* Block ID, then either Core Type and Duration, or a duration for each core of the block. */
static void add_duration_rows(struct operator_details *details, const struct node *detail,
                              const char *type)
{
    enum { MOST_COLUMNS = 16 };
    struct column {
        bool is_type, is_duration;
        const char *core;
    } columns[MOST_COLUMNS] = {0};
    const struct node *heading = first_of(member(detail, "head_name"));
    for (size_t i = 0; heading && i < MOST_COLUMNS; i++, heading = heading->next) {
        const char *word = strstr(heading->text, "Duration");
        columns[i] = (struct column){
            same_text(heading->text, "Core Type"), word != NULL,
            word && word != heading->text ? core_name(details->op, heading->text) : NULL};
    }
    node_each (row, member(detail, "row")) {
        const struct node *value = first_of(member(row, "value"));
        double block = node_real(value);
        const char *core = type;
        for (size_t i = 0; value && i < MOST_COLUMNS; i++, value = value->next) {
            if (columns[i].is_type)
                core = core_name(details->op, value->text);
            else if (columns[i].is_duration)
                add_core_duration(details, block, columns[i].core ? columns[i].core : core, value);
        }
    }
}

static void add_early_durations(struct operator_details *details, const struct node *record,
                                const char *type)
{
    static const char *const MIXED[] = {"cube0", "vector0", "vector1"};
    const struct node *durations = member(record, "duration"), *named = member(record, "core_type");
    double block = member_real(record, "block_id");
    const char *core = named ? core_name(details->op, named->text) : type;
    if (element(durations, 1))
        for (size_t i = 0; i < COUNT_OF(MIXED) && element(durations, i); i++)
            add_core_duration(details, block, MIXED[i], element(durations, i));
    else if (durations)
        add_core_duration(details, block, core, durations->first ? durations->first : durations);
}

void add_block_durations(struct operator_details *details, const struct node *basic_info)
{
    static const char *const KEYS[] = {"block_detail", "mix_block_detail"};
    const char *type = core_name(details->op, member_text(basic_info, "op_type"));
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const struct node *detail = member(basic_info, KEYS[i]);
        if (member(detail, "row"))
            add_duration_rows(details, detail, type);
        else
            node_each (record, detail)
                add_early_durations(details, record, type);
    }
}

static void take_core_load(void *context, const struct node *record)
{
    struct operator_details *details = context;
    double block = member_real(record, "core_id");
    node_each (detail, member(record, "core_detail")) {
        char *name = format_text("%s%s", member_text(detail, "subcore_type"),
                                 member_text(detail, "subcore_id"));
        const char *core = core_name(details->op, name);
        memory_release(name);
        double cycles = member_real(detail, "cycles"), bytes = member_real(detail, "throughput");
        double hit_rate = member_real(detail, "L2cache_hit_rate");
        if (!is_overlong(details, block))
            add_balance(details, CYCLES, (struct core_figure){cycles, block, core});
        add_balance(details, BYTES, (struct core_figure){bytes, block, core});
        add_balance(details, HIT_RATE, (struct core_figure){hit_rate, block, core});
        struct table *table = table_with_room(details->op, TABLE_CORE_COUNTERS);
        if (!table)
            continue;
        add_count(table, block);
        add_text(table, core);
        add_count(table, cycles);
        add_count(table, bytes);
        add_real(table, hit_rate, 6);
    }
}

/* Such cores pull down every mean, and say that the work was split into too few parts. */
static void report_nearly_idle(struct tuned_operator *op, const struct core_spread *durations)
{
    const double share = 0.05;
    const struct table *table = op->tables[TABLE_BLOCK_DURATIONS];
    unsigned count = 0;
    for (uint32_t row = 0; row < table_rows(table); row++)
        count += starts_with(cell_named(table, row, "core")->text, durations->key.subject) &&
                 cell_number(cell_named(table, row, DURATION)) < share * durations->most.value;
    if (count)
        say(&op->verdict,
            "Nearly idle, at under %.0f%% of that time: %u of "
            "those %.0f cores. The means include them.",
            100 * share, count, durations->count);
}

static void judge(struct operator_details *details)
{
    const struct core_spread *worst = NULL;
    double worst_excess = 0;
    bool compared = false;
    array_each (spread, &details->balance.groups) {
        if (spread->key.measure != DURATION || spread->count < 2)
            continue;
        double mean = spread_mean(spread), excess = spread->most.value - mean;
        compared = true;
        if (mean > 0 && excess > worst_excess && excess >= LEAST_OF_MEAN * mean &&
            !(excess < LEAST_OF_OPERATOR * details->op->duration_us)) {
            worst = spread;
            worst_excess = excess;
        }
    }
    if (worst) {
        say(&details->op->verdict,
            "The cores are imbalanced: %s of block %.0f takes %.3f us, %.0f%% "
            "more than the mean of the %s cores.",
            worst->most.core, worst->most.block, worst->most.value,
            100 * worst_excess / spread_mean(worst), worst->key.subject);
        report_nearly_idle(details->op, worst);
    } else if (compared) {
        array_push(&details->op->verdict, details->overlong_blocks.count
                                              ? "The other cores are balanced."
                                              : "The cores are balanced.");
    }
}

static void report_overlong(struct operator_details *details)
{
    struct tuned_operator *op = details->op;
    size_t count = details->overlong_blocks.count;
    if (!count)
        return;
    diagnose_format(&op->diagnostics, SEVERITY_NOTE, op->files.bin,
                    "block %.0f is recorded as %.3f us, longer than its whole operator's "
                    "%.3f us; one of the two is wrong",
                    details->longest_overlong.block, details->longest_overlong.value,
                    op->duration_us);
    say(&op->verdict,
        "%zu %s longer than the whole operator, which cannot be, and left out "
        "of the load, the bandwidths and the balance.",
        count, count == 1 ? "block is" : "blocks are");
}

void read_imbalance(struct operator_details *details)
{
    static const struct taker TAKERS[] = {{"op_detail", take_core_load}, {NULL, take_advice}};
    read_blocks(details->op, BLOCK_CORE_LOAD, TAKERS, details);
    struct table *table = details->op->tables[TABLE_IMBALANCE];
    array_each (spread, &details->balance.groups) {
        const struct core_figure *worst =
            spread->key.measure == HIT_RATE ? &spread->least : &spread->most;
        double mean = spread_mean(spread);
        add_text(table, spread->key.subject);
        add_text(table, spread->key.measure);
        add_count(table, spread->count);
        add_real(table, spread->least.value, 3);
        add_real(table, mean, 3);
        add_real(table, spread->most.value, 3);
        add_count(table, worst->block);
        add_text(table, worst->core);
        add_percent(table, worst->value - mean, mean);
    }
    report_overlong(details);
    judge(details);
}
