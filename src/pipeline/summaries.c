#include "pipeline/summaries.h"

#include <math.h>

#include "analyze/kinship.h"
#include "analyze/stated.h"
#include "analyze/summary.h"
#include "read/import/saved_tables.h"

static const char *text_named(const struct summary *summary, const char *column)
{
    const struct cell *cell = cell_named(summary->tables[SUMMARY_OVERVIEW], 0, column);
    return cell->type == CELL_TEXT ? cell->text : "";
}

summary_list summaries_of(const struct loaded_capture *item, const struct window_request *window,
                          size_t most_gaps)
{
    struct profile *profile = item->profile;
    summary_list own = summarize(profile, item->capture->path, most_gaps);
    for (uint32_t i = 0; i < own.count; i++)
        apply_provenance(&own.at[i], profile,
                         i < profile->devices.count ? &profile->devices.at[i]
                                                    : &(struct device){0});
    if (!profile->provenance.saved)
        return own;
    summary_list saved = parse_summary_tables(profile->provenance.saved, own.at);
    array_each (summary, &saved) {
        if (window && window->kind != WINDOW_NONE &&
            !same_text(text_named(summary, "window"), window->text)) {
            diagnose_format(
                &profile->diagnostics, SEVERITY_ERROR, "",
                "%s: needs a raw capture, or a summary that was saved with the same window",
                window->text);
            return (summary_list){0};
        }
        struct table *overview = summary->tables[SUMMARY_OVERVIEW];
        for (uint32_t i = 0; i < overview->columns.count; i++)
            if (same_text(overview->columns.at[i], "source") ||
                same_text(overview->columns.at[i], "source_files"))
                overview->cells.at[i] = own.at->tables[SUMMARY_OVERVIEW]->cells.at[i];
    }
    return saved;
}

static bool may_agree(const struct summary *a, const struct summary *b, const char *column)
{
    return !(fabs(figure_of(a, column) - figure_of(b, column)) > 0.5);
}

/* No two runs have kernels that add up to the same nanosecond. Captures come first in the list. */
void drop_repeated_runs(struct inputs *inputs, summary_list *summaries)
{
    struct map first_with = {0};
    uint32_t kept = 0;
    array_each (summary, summaries) {
        double kernels = figure_of(summary, "kernels"), time = figure_of(summary, "kernel_us");
        uint32_t place = kept;
        if (kernels > 1 && time > 0 && kernels + time < 1e15)
            place = map_get_or_put(&first_with,
                                   hash_mix((uint64_t)kernels, 0x9E3779B97F4A7C15) +
                                       (uint64_t)llround(time * 1000),
                                   kept);
        const struct summary *first = &summaries->at[place];
        if (place == kept || same_text(text_named(summary, "source"), "raw") ||
            same_text(text_named(summary, "source"), "summary") ||
            !may_agree(summary, first, "rank") || !may_agree(summary, first, "device") ||
            !may_agree(summary, first, "free_us"))
            summaries->at[kept++] = *summary;
        else
            tell(inputs, SEVERITY_NOTE,
                 format_text("%s: is the same run as %s, and is left out",
                             text_named(summary, "path"), text_named(first, "path")));
    }
    summaries->count = kept;
}

static int64_t number_named(const struct summary *summary, const char *column)
{
    double number = figure_of(summary, column);
    return number >= 0 && number < INT32_MAX ? (int64_t)number : NO_RANK;
}

void label_summaries(summary_list *summaries)
{
    whereabouts_list devices = {0};
    array_each (summary, summaries) {
        const struct cell *start = cell_named(summary->tables[SUMMARY_OVERVIEW], 0, "start_us");
        double start_us = start->type == CELL_INSTANT ? (double)start->integer / NS_PER_US : NAN;
        array_push(&devices, (struct whereabouts){
                                 .path = text_named(summary, "path"),
                                 .host = text_named(summary, "host"),
                                 .rank = number_named(summary, "rank"),
                                 .device = number_named(summary, "device"),
                                 .start_us = start_us,
                                 .end_us = start_us + figure_of(summary, "capture_us"),
                                 .communicates = figure_of(summary, "collectives") > 0 ||
                                                 figure_of(summary, "communication_us") > 0 ||
                                                 figure_of(summary, "world_size") > 1});
    }
    name_list labels = label_unless_job(&devices);
    for (uint32_t i = 0; i < labels.count; i++) {
        struct table *overview = summaries->at[i].tables[SUMMARY_OVERVIEW];
        table_add_columns(overview, "label");
        add_text(overview, labels.at[i]);
        overview->has_labels = true;
    }
}
