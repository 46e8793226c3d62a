#include "report/summary.h"

#include "io/table_text.h"

static double figure(const struct summary *summary, const char *column)
{
    return cell_number(cell_named(summary->tables[SUMMARY_OVERVIEW], 0, column));
}

static double total(const summary_list *summaries, const char *column)
{
    double sum = 0;
    array_each (summary, summaries)
        sum += figure(summary, column);
    return sum;
}

static void write_verdict(name_list *verdict, const summary_list *summaries)
{
    const double us_per_ms = 1000;
    double count = summaries->count, whole = total(summaries, "duration_us"),
           idle = total(summaries, "free_us");
    double computing = total(summaries, "computing_us"),
           exposed = total(summaries, "communication_us");
    if (computing + exposed <= 0) {
        array_push(verdict, "No kernel and no collective ran.");
        return;
    }
    array_push(
        verdict,
        format_text("%s%.0f kernels in %.3f ms: %.1f%% computing, %.1f%% exposed communication, "
                    "%.1f%% idle.",
                    count > 1 ? format_text("On each of %.0f devices, on average, ", count) : "",
                    total(summaries, "kernels") / count, whole / count / us_per_ms,
                    100 * computing / whole, 100 * exposed / whole, 100 * idle / whole));
    if (total(summaries, "step_us") > 0)
        array_push(verdict, format_text("A step takes %.3f ms, over %.0f steps.",
                                        total(summaries, "step_us") / count / us_per_ms,
                                        total(summaries, "step_count") / count));
    if (idle > whole / 10)
        array_push(
            verdict,
            format_text("For %.0f%% of the idle time, the host had not yet launched the next work.",
                        100 * total(summaries, "host_late_us") / idle));
    if (count > 1)
        array_push(verdict, "To compare the ranks, use msprof-parse cluster.");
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
        [SUMMARY_APIS] = {"API calls", "total_us", 0},
        [SUMMARY_COLLECTIVES] = {"Collectives", "total_us", 0},
        [SUMMARY_GAPS] = {"Longest device gaps", "duration_us", 5},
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
        table->is_excerpt = which == SUMMARY_GAPS;
        if (LOOKS[which].order && summaries->count > 1)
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
        bool is_ranking =
            i == SUMMARY_BY_NAME || i == SUMMARY_BY_TYPE || i == SUMMARY_APIS || i == SUMMARY_GAPS;
        json_table(json, summary->tables[i]->name, summary->tables[i],
                   i == SUMMARY_GAPS && most_rows == SIZE_MAX ? GAPS_SAVED
                   : is_ranking                               ? most_rows
                                                              : SIZE_MAX);
    }
    json_end_object(json);
}
