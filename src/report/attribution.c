#include "report/attribution.h"

#include <math.h>

#include "base/buffer.h"
#include "base/texts.h"
#include "base/words.h"

static double number_in(const struct table *table, uint32_t row, const char *column)
{
    return cell_number(cell_named(table, row, column));
}

static const char *text_in(const struct table *table, uint32_t row, const char *column)
{
    const struct cell *cell = cell_named(table, row, column);
    return cell->type == CELL_TEXT ? cell->text : "";
}

const char *note_on_table(const struct summary *summary, enum summary_table which)
{
    const struct table *notes = summary->tables[SUMMARY_TABLE_NOTES];
    const struct table *table = summary->tables[which];
    for (uint32_t row = 0; row < table_rows(notes); row++)
        if (same_text(text_in(notes, row, "table"), table->name))
            return text_in(notes, row, "note");
    return which >= SUMMARY_FRAMEWORK_OPS && which < SUMMARY_TABLE_NOTES && !table_rows(table)
               ? "the summary was saved without this table"
               : NULL;
}

/* The longest gaps say nothing of idle time that is made of short ones. */
static void tell_short_gaps(name_list *verdict, const struct summary *summary)
{
    enum { SHORT_US = 50 };
    const struct table *bins = summary->tables[SUMMARY_GAP_HISTOGRAM];
    double count = 0, time = 0, idle = 0;
    for (uint32_t row = 0; row < table_rows(bins); row++) {
        bool is_short = number_in(bins, row, "below_us") <= SHORT_US;
        count += is_short ? number_in(bins, row, "count") : 0;
        time += is_short ? number_in(bins, row, "total_us") : 0;
        idle += number_in(bins, row, "total_us");
    }
    if (count > 1 && time > idle / 2 &&
        idle > number_in(summary->tables[SUMMARY_OVERVIEW], 0, "duration_us") / 10)
        say(verdict, "%s under %d us are %s of the idle time.", counted(count, "gap"), SHORT_US,
            share_text(time, idle));
}

static const char *percent_text(double percent)
{
    return percent < 0.1 ? "under 0.1%" : format_text("%.1f%%", percent);
}

static void tell_peak_share(name_list *verdict, const struct table *shares)
{
    if (!table_rows(shares) || isnan(number_in(shares, 0, "tflops")))
        return;
    double overall = number_in(shares, 0, "peak_percent");
    double running = number_in(shares, 0, "cube_peak_percent");
    double uncounted = number_in(shares, 0, "uncounted_us");
    const char *of_peak = isnan(overall) ? "of a peak that is unknown"
                          : running > 100
                              ? "but exceed the peak, so it or their count is wrong"
                              : format_text("%s of the peak (%s while they run)",
                                            percent_text(overall), percent_text(running));
    say(verdict, "Matrix kernels do an estimated %.3f TFLOPS over the whole time, %s.%s",
        number_in(shares, 0, "tflops"), of_peak,
        uncounted > 0
            ? format_text(" That leaves out %s of their time, whose work is unknown.",
                          share_text(uncounted, uncounted + number_in(shares, 0, "cube_us")))
            : "");
}

static void tell_memory(name_list *verdict, const struct table *pools)
{
    if (!table_rows(pools))
        return;
    double allocated = number_in(pools, 0, "allocated_mb");
    double reserved = number_in(pools, 0, "reserved_mb");
    if (!isnan(allocated + reserved))
        say(verdict, "Memory (%s) peaks at %.0f MB allocated and %.0f MB reserved.",
            text_in(pools, 0, "pool"), allocated, reserved);
}

void tell_attribution(name_list *verdict, const struct summary *summary)
{
    tell_short_gaps(verdict, summary);
    tell_peak_share(verdict, summary->tables[SUMMARY_PEAK_SHARE]);
    tell_memory(verdict, summary->tables[SUMMARY_MEMORY]);
    if (table_rows(summary->tables[SUMMARY_FRAMEWORK_OPS]) &&
        note_on_table(summary, SUMMARY_FRAMEWORK_OPS))
        say(verdict, "By framework operator, %s.", note_on_table(summary, SUMMARY_FRAMEWORK_OPS));
}

const char *offer_tables(const summary_list *summaries)
{
    struct buffer names = {0};
    for (enum summary_table which = SUMMARY_MODULES; which < SUMMARY_TABLE_NOTES; which++) {
        bool is_offered = false;
        array_each (summary, summaries)
            is_offered |=
                summary->to_offer & TABLE_BIT(which) || table_rows(summary->tables[which]);
        if (is_offered)
            put_format(&names, "%s%s", names.size ? ", " : "", summaries->at->tables[which]->name);
    }
    return names.size ? format_text("More with --table: %s.", buffer_text(&names)) : NULL;
}
