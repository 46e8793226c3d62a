#include "analyze/attribution/attribution.h"

#include "analyze/attribution/parts.h"
#include "base/parallel.h"
#include "model/contents.h"

static const struct attribution_table {
    const char *name, *columns;
    unsigned needs; /* of the profile's contents */
} TABLES[SUMMARY_TABLES] = {
    [SUMMARY_FRAMEWORK_OPS] = {"framework_ops", CALLER_COLUMNS, HAS_OPERATORS},
    [SUMMARY_MODULES] = {"modules", CALLER_COLUMNS, HAS_STACKS},
    [SUMMARY_MODULE_TYPES] = {"module_types", CALLER_COLUMNS, HAS_STACKS},
    [SUMMARY_LINES] = {"lines", LINE_COLUMNS, HAS_STACKS},
    [SUMMARY_RANGES] = {"ranges", RANGE_COLUMNS, HAS_MARKS | HAS_OPERATORS},
    [SUMMARY_SEQUENCES] = {"sequences", SEQUENCE_COLUMNS, HAS_START_TIMES},
    [SUMMARY_GAP_HISTOGRAM] = {"gap_histogram",
                               "length,count,total_us,share_percent,cumulative_percent,"
                               "host_late_us,from_us,below_us",
                               HAS_START_TIMES},
    [SUMMARY_EFFICIENCY] = {"efficiency", EFFICIENCY_COLUMNS, HAS_SHAPES},
    [SUMMARY_PEAK_SHARE] = {"peak_share", PEAK_SHARE_COLUMNS, HAS_SHAPES},
    [SUMMARY_MEMORY] = {"memory", MEMORY_COLUMNS, HAS_MEMORY},
    [SUMMARY_MEMORY_HOLDERS] = {"memory_holders", HOLDER_COLUMNS, HAS_MEMORY},
    [SUMMARY_TABLE_NOTES] = {"table_notes", "table,note", 0},
};

static struct table *empty_table(enum summary_table which)
{
    return table_create(TABLES[which].name, TABLES[which].columns);
}

static const struct {
    const char *name;
    int64_t from_us;
} BINS[GAP_BINS] = {{"under 2 us", 0},       {"2 to 5 us", 2},     {"5 to 10 us", 5},
                    {"10 to 20 us", 10},     {"20 to 50 us", 20},  {"50 to 100 us", 50},
                    {"100 to 1000 us", 100}, {"1 to 10 ms", 1000}, {"10 ms and more", 10000}};

void count_gap(struct gap_histogram *histogram, const struct gap *gap)
{
    size_t bin = 0;
    for (size_t i = 1; i < GAP_BINS; i++)
        bin += span_length(gap->span) >= BINS[i].from_us * NS_PER_US;
    histogram->bins[bin].count++;
    histogram->bins[bin].time += span_length(gap->span);
    histogram->bins[bin].late += gap->host_delay;
    histogram->count++;
    histogram->time += span_length(gap->span);
}

struct table *list_gaps_by_length(const struct gap_histogram *histogram)
{
    struct table *table = empty_table(SUMMARY_GAP_HISTOGRAM);
    int64_t so_far = 0;
    for (size_t bin = 0; histogram->count && bin < GAP_BINS; bin++) {
        so_far += histogram->bins[bin].time;
        add_text(table, BINS[bin].name);
        add_integer(table, histogram->bins[bin].count);
        add_duration(table, histogram->bins[bin].time);
        add_percent(table, (double)histogram->bins[bin].time, (double)histogram->time);
        add_percent(table, (double)so_far, (double)histogram->time);
        add_duration(table, histogram->bins[bin].late);
        add_duration(table, BINS[bin].from_us * NS_PER_US);
        if (bin + 1 < GAP_BINS)
            add_duration(table, BINS[bin + 1].from_us * NS_PER_US);
        fill_row(table);
    }
    return table;
}

void begin_attribution(struct summary *summary)
{
    for (enum summary_table which = SUMMARY_FRAMEWORK_OPS; which < SUMMARY_TABLES; which++)
        if (!summary->tables[which])
            summary->tables[which] = empty_table(which);
}

enum summary_table attribution_named(const char *name)
{
    enum summary_table which = SUMMARY_FRAMEWORK_OPS;
    while (which < SUMMARY_TABLES && !same_text(TABLES[which].name, name))
        which++;
    return which;
}

static void (*const PARTS[])(struct attribution *) = {fill_sequences, fill_caller_tables,
                                                      fill_efficiency_tables, fill_memory_tables};

static void work_out(void *context, size_t part)
{
    PARTS[part](context);
}

static const char *why_empty(const struct profile *profile, enum summary_table which)
{
    const char *lack = describe_lack(profile, TABLES[which].needs);
    if (profile->provenance.has_no_tasks && which < SUMMARY_MEMORY)
        return "these files list no kernels";
    if (lack)
        return format_text("the input has %s", lack);
    return profile->window.text ? "the window holds nothing for it"
                                : "the input holds nothing for it";
}

static void attribute_device(struct attribution *job)
{
    parallel_for(COUNT_OF(PARTS), work_out, job);
    for (enum summary_table which = SUMMARY_FRAMEWORK_OPS; which < SUMMARY_TABLE_NOTES; which++) {
        const char *note = job->notes[which];
        if (!note && !table_rows(job->tables[which]))
            note = why_empty(job->profile, which);
        if (!note || !wants(job, which))
            continue;
        add_text(job->tables[SUMMARY_TABLE_NOTES], TABLES[which].name);
        add_text(job->tables[SUMMARY_TABLE_NOTES], note);
    }
}

void attribute(summary_list *summaries, const struct profile *profile, summary_table_set wanted,
               struct given_peaks peaks)
{
    const struct device none = {.setup = &(struct device_setup){0}};
    summary_table_set possible = 0;
    for (enum summary_table which = SUMMARY_FRAMEWORK_OPS; which < SUMMARY_TABLES; which++)
        possible |= profile->contents & TABLES[which].needs ? TABLE_BIT(which) : 0;
    if (!profile->framework.python_calls.count) /* the stacks of operators name no modules */
        possible &= ~(TABLE_BIT(SUMMARY_MODULES) | TABLE_BIT(SUMMARY_MODULE_TYPES));
    for (uint32_t i = 0; !profile->provenance.saved && i < summaries->count; i++) {
        size_t kernel_names = table_rows(summaries->at[i].tables[SUMMARY_BY_NAME]);
        summaries->at[i].to_offer = possible & ~wanted &
                                    ~(kernel_names > 0 ? 0 : TABLE_BIT(SUMMARY_EFFICIENCY)) &
                                    ~(kernel_names > 1 ? 0 : TABLE_BIT(SUMMARY_SEQUENCES));
        attribute_device(&(struct attribution){
            .profile = profile,
            .device = i < profile->devices.count ? &profile->devices.at[i] : &none,
            .tables = summaries->at[i].tables,
            .wanted = wanted,
            .peaks = peaks});
    }
}
