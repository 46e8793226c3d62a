#include "report/summary.h"

#include <math.h>

#include "base/words.h"
#include "io/table_text.h"
#include "report/attribution.h"

/* Of those that have the figure. */
static double total(const summary_list *summaries, const char *column)
{
    double sum = 0;
    array_each (summary, summaries)
        sum += isnan(figure_of(summary, column)) ? 0 : figure_of(summary, column);
    return sum;
}

static const char *time_text(double us)
{
    enum { US_PER_MS = 1000 };
    return us < US_PER_MS ? format_text("%.3f us", us) : format_text("%.3f ms", us / US_PER_MS);
}

static void tell_shares(name_list *verdict, const summary_list *working)
{
    double count = working->count, whole = total(working, "duration_us");
    double collectives = total(working, "collectives"), kernels = total(working, "kernels");
    bool communicates = collectives > 0;
    say(verdict, "%s%s%s in %s: %s computing, %s%s idle.",
        count > 1 ? format_text("On each of %.0f devices, on average, ", count) : "",
        counted(kernels / count, "kernel"),
        communicates ? format_text(" and %s", counted(ceil(collectives / count), "collective"))
                     : "",
        time_text(whole / count), share_text(total(working, "computing_us"), whole),
        communicates ? format_text("%s exposed communication, ",
                                   share_text(total(working, "communication_us"), whole))
                     : "",
        share_text(total(working, "free_us"), whole));
    double before = total(working, "startup_us"), after = total(working, "teardown_us");
    if (before + after > whole / 100)
        say(verdict, "Not counted: %s of start-up and %s of teardown.", time_text(before / count),
            time_text(after / count));
    if (total(working, "kernel_us") > 1.1 * total(working, "computing_us") && !communicates)
        say(verdict,
            "Kernels run at once, so their times add up to %.1f times the "
            "computing time.",
            total(working, "kernel_us") / total(working, "computing_us"));
}

static void tell_steps(name_list *verdict, const summary_list *working)
{
    double devices = 0;
    array_each (summary, working)
        devices += figure_of(summary, "step_count") > 0;
    if (devices > 0)
        say(verdict, "A step takes %s, over %s.", time_text(total(working, "step_us") / devices),
            counted(total(working, "step_count") / devices, "step"));
    /* The other devices' notes are in their rows. */
    array_each (summary, working) {
        const struct cell *note = cell_named(summary->tables[SUMMARY_OVERVIEW], 0, "step_note");
        if (note->type != CELL_TEXT)
            continue;
        say(verdict, "No step marks: %s%s.", working->count > 1 ? "on the first such device, " : "",
            note->text);
        break;
    }
}

/* One pause, as for compiling after a first call, says nothing about the rest of the run. */
static void tell_longest_gap(name_list *verdict, const struct summary *summary)
{
    const struct table *gaps = summary->tables[SUMMARY_GAPS];
    if (!table_rows(gaps) || figure_of(summary, "kernels") + figure_of(summary, "collectives") <= 2)
        return;
    double gap = cell_number(cell_named(gaps, 0, "duration_us")),
           idle = figure_of(summary, "free_us");
    if (gap > idle / 2)
        say(verdict,
            "One gap of %s is %s of the idle time; without it, the device is %s "
            "idle. --time %.0f- starts after it.",
            time_text(gap), share_text(gap, idle),
            share_text(idle - gap, figure_of(summary, "duration_us") - gap),
            floor(cell_number(cell_named(gaps, 0, "offset_us")) + gap));
}

static void tell_idleness(name_list *verdict, const summary_list *working)
{
    double idle = total(working, "free_us"), late = total(working, "host_late_us");
    if (idle <= total(working, "duration_us") / 10)
        return;
    if (working->count == 1)
        tell_longest_gap(verdict, working->at);
    double unexplained = total(working, "unexplained_us"), queued = idle - late - unexplained;
    if (unexplained > idle / 2)
        array_push(verdict, "Most of the idle time has no known cause: no launch was recorded.");
    else if (queued > late)
        say(verdict,
            "For %s of the idle time, the next work was already launched, "
            "and waiting on the device.",
            share_text(queued, idle));
    else
        say(verdict, "For %s of the idle time, the host had not yet launched the next work.",
            share_text(late, idle));
}

/* For a device of which exported files tell only part. */
static const char *tell_part(const struct summary *summary)
{
    double whole = figure_of(summary, "duration_us"),
           collectives = figure_of(summary, "collectives");
    if (!isnan(figure_of(summary, "kernels")))
        return format_text("%s, which take %s in all.",
                           counted(figure_of(summary, "kernels"), "kernel"),
                           time_text(figure_of(summary, "kernel_us")));
    if (isnan(whole))
        return format_text("%s.", isnan(collectives) ? "No kernel is listed"
                                                     : counted(collectives, "collective"));
    return format_text("In %s: %s computing, %s exposed communication, %s idle.", time_text(whole),
                       share_text(figure_of(summary, "computing_us"), whole),
                       share_text(figure_of(summary, "communication_us"), whole),
                       share_text(figure_of(summary, "free_us"), whole));
}

static void tell_sources(name_list *verdict, const summary_list *summaries)
{
    const struct cell *files =
        cell_named(summaries->at[0].tables[SUMMARY_OVERVIEW], 0, "source_files");
    name_list said = {0};
    if (summaries->count == 1 && files->type == CELL_TEXT)
        array_push(verdict, format_text("Read from %s.", files->text));
    array_each (summary, summaries) {
        const struct cell *lacks = cell_named(summary->tables[SUMMARY_OVERVIEW], 0, "source_lacks");
        if (lacks->type == CELL_TEXT && said.count < 4 && !list_holds(&said, lacks->text))
            array_push(&said, lacks->text);
    }
    array_each (sentence, &said)
        array_push(verdict, *sentence);
}

/* A device that ran nothing is left out of the averages. */
static void tell_times(name_list *verdict, const summary_list *summaries)
{
    summary_list working = {0};
    array_each (summary, summaries)
        if (figure_of(summary, "kernels") + figure_of(summary, "collectives") > 0)
            array_push(&working, *summary);
    if (!working.count) {
        array_push(verdict, "No kernel and no collective is recorded as having run to its end.");
        return;
    }
    tell_shares(verdict, &working);
    tell_steps(verdict, &working);
    tell_idleness(verdict, &working);
    if (working.count < summaries->count)
        say(verdict, "Left out: %s on which nothing ran.",
            counted(summaries->count - working.count, "device"));
    if (working.count > 1 && total(&working, "collectives") > 0)
        array_push(verdict, "To compare the ranks, use msprof-parse cluster.");
}

static bool have_labels(const summary_list *summaries)
{
    return summaries->at[0].tables[SUMMARY_OVERVIEW]->has_labels;
}

static void write_verdict(name_list *verdict, const summary_list *summaries)
{
    if (have_labels(summaries)) {
        say(verdict,
            "These %u captures share no job, so each is labelled by its path and none are "
            "averaged. To compare the time of their calls, use msprof-parse bench.",
            summaries->count);
        tell_sources(verdict, summaries);
        return;
    }
    summary_list known = {0}, partly = {0};
    array_each (summary, summaries) {
        if (isnan(figure_of(summary, "kernels") + figure_of(summary, "duration_us")))
            array_push(&partly, *summary);
        else
            array_push(&known, *summary);
    }
    if (known.count)
        tell_times(verdict, &known);
    if (summaries->count == 1 && partly.count)
        array_push(verdict, tell_part(partly.at));
    else if (partly.count)
        array_push(verdict, format_text("%s %s whose files tell only part, as the table shows.",
                                        known.count ? "Left out:" : "There are",
                                        counted(partly.count, "device")));
    if (summaries->count == 1)
        tell_attribution(verdict, summaries->at);
    tell_sources(verdict, summaries);
}

static struct table *join(const summary_list *summaries, enum summary_table which, bool with_ranks)
{
    const struct table *first = summaries->at[0].tables[which];
    struct table *table = memory_zeroed(1, sizeof *table);
    table->name = first->name;
    if (with_ranks)
        table_add_columns(table, "rank,device");
    array_each (column, &first->columns)
        array_push(&table->columns, *column);
    table->has_labels = have_labels(summaries);
    bool adds_labels = table->has_labels && which != SUMMARY_OVERVIEW;
    if (adds_labels)
        table_add_columns(table, "label");
    array_each (summary, summaries) {
        const struct table *part = summary->tables[which];
        for (uint32_t i = 0; i < part->cells.count; i++) {
            if (with_ranks && i % part->columns.count == 0) {
                array_push(&table->cells,
                           *cell_named(summary->tables[SUMMARY_OVERVIEW], 0, "rank"));
                array_push(&table->cells,
                           *cell_named(summary->tables[SUMMARY_OVERVIEW], 0, "device"));
            }
            array_push(&table->cells, part->cells.at[i]);
            if (adds_labels && (i + 1) % part->columns.count == 0)
                array_push(&table->cells,
                           *cell_named(summary->tables[SUMMARY_OVERVIEW], 0, "label"));
        }
    }
    return table;
}

struct answer *summary_answer(const summary_list *summaries, enum summary_table shown,
                              bool with_ranks)
{
    static const struct {
        const char *title, *order;
        uint32_t columns_shown;
    } LOOKS[SUMMARY_TABLES] = {
        [SUMMARY_OVERVIEW] = {"Devices", NULL, 10},
        [SUMMARY_STEPS] = {"Steps", NULL, 7},
        [SUMMARY_BY_NAME] = {"Operators by name", "total_us", 0},
        [SUMMARY_BY_TYPE] = {"Operators by type", "total_us", 0},
        [SUMMARY_BY_SHAPE] = {"Operators by name and shape", "total_us", 0},
        [SUMMARY_APIS] = {"API calls, by time outside start-up and teardown", "working_us", 0},
        [SUMMARY_COLLECTIVES] = {"Collectives", "total_us", 0},
        [SUMMARY_GAPS] = {"Longest device gaps", "duration_us", 5},
        [SUMMARY_FRAMEWORK_OPS] = {"Device time by framework operator", "self_us", 6},
        [SUMMARY_MODULES] = {NULL, "self_us", 0},
        [SUMMARY_MODULE_TYPES] = {NULL, "self_us", 0},
        [SUMMARY_LINES] = {NULL, "self_us", 0},
        [SUMMARY_SEQUENCES] = {NULL, "total_us", 0},
        [SUMMARY_EFFICIENCY] = {NULL, "total_us", 0},
    };
    struct answer *answer = new_answer("Where the time went");
    write_verdict(&answer->verdict, summaries);
    for (enum summary_table which = 0; which < SUMMARY_TABLES; which++) {
        bool ranked = with_ranks && which != SUMMARY_OVERVIEW;
        struct table *table = *array_add(&answer->tables, join(summaries, which, ranked));
        bool is_hidden =
            which == SUMMARY_OVERVIEW
                ? summaries->count == 1
                : which >= SUMMARY_BY_NAME && which <= SUMMARY_BY_SHAPE && which != shown;
        table->title = is_hidden ? NULL : LOOKS[which].title;
        table->columns_shown =
            LOOKS[which].columns_shown ? LOOKS[which].columns_shown + 2U * ranked : 0;
        if (table->has_labels && which <= SUMMARY_STEPS)
            table->title = which == SUMMARY_OVERVIEW ? "Captures" : NULL;
        table->is_excerpt = which == SUMMARY_GAPS;
        if (LOOKS[which].order && (summaries->count > 1 || which == SUMMARY_APIS))
            sort_rows(table, LOOKS[which].order);
        if (which == SUMMARY_STEPS && summaries->count == 1)
            table->chart = (struct chart){CHART_BARS, 2U * ranked, 2U * ranked + 2, 3};
    }
    return answer;
}

void json_summary(struct json *json, const struct summary *summary, size_t most_rows)
{
    json_begin_object(json, NULL);
    json_row(json, summary->tables[SUMMARY_OVERVIEW], 0);
    for (size_t i = SUMMARY_OVERVIEW + 1; i < SUMMARY_TABLES; i++) {
        bool is_ranking = i == SUMMARY_BY_NAME || i == SUMMARY_BY_TYPE || i == SUMMARY_APIS ||
                          i == SUMMARY_GAPS ||
                          (i >= SUMMARY_FRAMEWORK_OPS && i <= SUMMARY_SEQUENCES) ||
                          i == SUMMARY_EFFICIENCY;
        json_table(json, summary->tables[i]->name, summary->tables[i],
                   i == SUMMARY_GAPS && most_rows == SIZE_MAX ? GAPS_SAVED
                   : is_ranking                               ? most_rows
                                                              : SIZE_MAX);
    }
    json_end_object(json);
}
