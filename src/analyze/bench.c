#include "analyze/bench.h"

#include <math.h>
#include <stdlib.h>

#include "base/labels.h"
#include "base/sort.h"
#include "base/words.h"

#define FIGURE_COLUMNS                                                                             \
    "calls,median_us,ratio,ratio_low,ratio_high,min_us,mean_us,stddev_us,p95_us,pipe,"             \
    "warmup_calls,kernels_per_call,kernel,baseline,gate,path,warning"

enum { FIGURES_ON_SCREEN = 11, MOST_NAMED = 5, MOST_WARNINGS = 12, MOST_LABELS_LISTED = 20 };

struct benchmarking {
    bench_row_list *rows;
    const struct bench_rules *rules;
    uint32_t compared;          /* the field in which a row differs from its like */
    const char *baseline_value; /* of that field; NULL unless the baseline is given so */
    const struct bench_row *named_baseline;
};

const char *check_field_name(const char *name)
{
    name_list taken = split_list("label," FIGURE_COLUMNS, ",");
    return list_holds(&taken, name) ? format_text("{%s} is the name of a column already", name)
                                    : NULL;
}

static const char *list_labels(const bench_row_list *rows)
{
    struct buffer text = {0};
    for (uint32_t i = 0; i < MIN(rows->count, MOST_LABELS_LISTED); i++)
        put_format(&text, "%s%s", i ? ", " : "", rows->at[i].label);
    return format_text("%s%s", buffer_text(&text), rows->count > MOST_LABELS_LISTED ? ", ..." : "");
}

static const char *understand_baseline(struct benchmarking *all)
{
    const char *given = all->rules->baseline;
    const name_list *fields = &all->rules->template.fields;
    array_each (row, all->rows)
        if (same_text(row->label, given))
            all->named_baseline = row;
    array_each (field, fields) {
        if (all->named_baseline || !starts_with(given, format_text("%s=", *field)))
            continue;
        all->compared = array_index(fields, field);
        array_each (row, all->rows)
            if (row->fields.matches &&
                same_text(row->fields.values[all->compared], given + strlen(*field) + 1))
                all->baseline_value = row->fields.values[all->compared];
    }
    if (all->named_baseline || all->baseline_value)
        return NULL;
    return format_text("--baseline %s names no row%s; the labels are %s", given,
                       strchr(given, '=') && !fields->count ? " (FIELD=VALUE needs --match)" : "",
                       list_labels(all->rows));
}

/* NULL for a row that the template does not match. */
static const char *like_of(const struct benchmarking *all, const struct bench_row *row)
{
    const name_list *fields = &all->rules->template.fields;
    struct buffer text = {0};
    if (!row->fields.matches)
        return fields->count ? NULL : "";
    put_text(&text, row->fields.folder);
    for (uint32_t i = 0, put = 0; i < fields->count; i++)
        if (i != all->compared)
            put_format(&text, "%s%s", put++ ? "/" : "", row->fields.values[i]);
    return buffer_text(&text);
}

static void choose_baselines(const struct benchmarking *all)
{
    struct interner likes = {0};
    const struct bench_row **of_like = memory_zeroed(all->rows->count, sizeof(struct bench_row *));
    array_each (row, all->rows) {
        row->like = like_of(all, row);
        if (!row->like || !row->calls.us.count)
            continue;
        const struct bench_row **best = &of_like[intern_text(&likes, row->like)];
        if (all->baseline_value ? same_text(row->fields.values[all->compared], all->baseline_value)
                                : !*best || row->calls.us.median < (*best)->calls.us.median)
            *best = row;
    }
    array_each (row, all->rows)
        row->baseline = all->named_baseline ? all->named_baseline
                        : row->like         ? of_like[intern_text(&likes, row->like)]
                                            : NULL;
}

static const char *why_no_ratio(const struct benchmarking *all, const struct bench_row *row)
{
    const struct bench_row *baseline = row->baseline;
    if (row->why_no_calls)
        return row->why_no_calls;
    if (!baseline)
        return row->like ? format_text("it has no like with calls and %s", all->rules->baseline)
                         : "it has no like to be compared with";
    if (!(baseline->calls.us.median > 0))
        return format_text("its baseline %s has no time", baseline->label);
    if (row->calls.is_whole != baseline->calls.is_whole)
        return format_text("it has no ratio to %s, as only one of them has calls that repeat",
                           baseline->label);
    return NULL;
}

static void compare_row(const struct benchmarking *all, struct bench_row *row)
{
    name_list *warnings = &row->calls.warnings;
    const struct bench_row *baseline = row->baseline;
    const char *problem = why_no_ratio(all, row);
    row->ratio = (struct ratio){NAN, NAN, NAN};
    if (!row->like)
        array_push(warnings, "its label does not fit --match");
    if (problem) {
        array_push(warnings, problem);
        return;
    }
    row->ratio = row == baseline ? (struct ratio){1, NAN, NAN}
                                 : ratio_of_medians(&row->calls.us, &baseline->calls.us);
    if (row->chip && baseline->chip && !same_text(row->chip, baseline->chip))
        say(warnings, "it ran on %s, and its baseline on %s", row->chip, baseline->chip);
    if (row->level != baseline->level && MIN(row->level, baseline->level) >= 0)
        say(warnings,
            "of it and its baseline, only %s was profiled at level 0, which has less overhead",
            row->level ? baseline->label : row->label);
}

static bool is_judged(const struct bench_rules *rules, const struct bench_row *row)
{
    return !isnan(rules->limit_percent) && row != row->baseline && !isnan(row->ratio.value);
}

static bool exceeds(const struct bench_rules *rules, double ratio)
{
    const double rounding = 1e-9;
    return 100 * (ratio - 1) > rules->limit_percent + rounding;
}

static const char *gate_word(const struct bench_rules *rules, const struct bench_row *row)
{
    if (is_judged(rules, row))
        return exceeds(rules, row->ratio.value) ? "failed" : "passed";
    return isnan(rules->limit_percent) ? NULL : isnan(row->ratio.value) ? "not judged" : "baseline";
}

/* A field is a number if it is one, plainly written, in every label. */
static bool is_numeric(const bench_row_list *rows, uint32_t field)
{
    array_each (row, rows) {
        const char *value = row->fields.values[field];
        if (value && !same_text(value, format_text("%lld", strtoll(value, NULL, 10))))
            return false;
    }
    return true;
}

static void add_figures(struct table *table, const struct bench_rules *rules,
                        const struct bench_row *row)
{
    const struct timed_calls *calls = &row->calls;
    add_integer(table, calls->us.count);
    const double figures[] = {calls->us.median,    row->ratio.value, row->ratio.low,
                              row->ratio.high,     calls->us.least,  calls->us.mean,
                              calls->us.deviation, calls->us.p95};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        add_real(table, figures[i], 3);
    add_if_given(table, calls->pipe);
    add_integer(table, calls->warmup);
    add_real(table, calls->kernels_per_call, 2);
    add_if_given(table, calls->kernel);
    add_if_given(table, row->baseline ? row->baseline->label : NULL);
    add_if_given(table, gate_word(rules, row));
    add_text(table, row->path);
    add_if_given(table, join_names(&calls->warnings, "; "));
}

static void list_rows(const struct benchmarking *all, struct answer *answer)
{
    const name_list *fields = &all->rules->template.fields;
    struct table *table = add_table(answer, "rows", "Time of a call", "label");
    bool numeric[MOST_FIELDS] = {0};
    for (uint32_t i = 0; i < fields->count; i++) {
        array_push(&table->columns, fields->at[i]);
        numeric[i] = is_numeric(all->rows, i);
    }
    table_add_columns(table, FIGURE_COLUMNS);
    table->columns_shown = 1 + fields->count + FIGURES_ON_SCREEN;
    table->chart =
        (struct chart){.kind = CHART_BARS, .first_values = fields->count + 2, .value_count = 1};
    array_each (row, all->rows) {
        add_text(table, row->label);
        for (uint32_t i = 0; i < fields->count; i++) {
            if (numeric[i] && row->fields.values[i])
                add_integer(table, strtoll(row->fields.values[i], NULL, 10));
            else
                add_if_given(table, row->fields.values[i]);
        }
        add_figures(table, all->rules, row);
    }
}

DEFINE_ORDER(text_before, char *const, compare_naturally(*a, *b) < 0)

/* Sorts them, and numbers each once in that order. */
static struct interner number_in_order(name_list texts)
{
    struct interner numbers = {0};
    array_sort(&texts, text_before);
    array_each (text, &texts)
        intern_text(&numbers, *text);
    return numbers;
}

/* A column for each value of the compared field, and a row for each like. */
static void list_pivot(const struct benchmarking *all, struct answer *answer)
{
    const name_list *fields = &all->rules->template.fields;
    name_list like_texts = {0}, value_texts = {0};
    struct buffer heading = {0};
    array_each (row, all->rows) {
        if (!row->like)
            continue;
        array_push(&like_texts, row->like);
        array_push(&value_texts, row->fields.values[all->compared]);
    }
    for (uint32_t i = 0; i < fields->count; i++)
        if (i != all->compared)
            put_format(&heading, "%s%s", heading.size ? "/" : "", fields->at[i]);
    struct interner likes = number_in_order(like_texts), values = number_in_order(value_texts);
    struct table *table =
        add_table(answer, "pivot", format_text("Median by %s", fields->at[all->compared]),
                  buffer_text(&heading));
    array_each (value, &values.entries)
        array_push(&table->columns, format_text("%s_us", value->at));
    array_each (like, &likes.entries) {
        add_text(table, like->at);
        fill_row(table);
    }
    array_each (row, all->rows)
        if (row->like && row->calls.us.count)
            table->cells.at[intern_text(&likes, row->like) * table->columns.count + 1 +
                            intern_text(&values, row->fields.values[all->compared])] =
                (struct cell){CELL_REAL, 3, .real = row->calls.us.median};
    if (likes.entries.count > 1)
        table->chart = (struct chart){
            .kind = CHART_LINES, .first_values = 1, .value_count = values.entries.count};
}

static const char *describe_ratio(const struct bench_row *row)
{
    return format_text("%s takes %.3f times as long as %s%s", row->label, row->ratio.value,
                       row->baseline->label,
                       isnan(row->ratio.low)
                           ? " (too few calls for an interval)"
                           : format_text(" (95%%: %.3f to %.3f)", row->ratio.low, row->ratio.high));
}

static void tell_gate(const struct benchmarking *all, struct bench *bench)
{
    const struct bench_rules *rules = all->rules;
    struct buffer failing = {0};
    uint32_t failed = 0;
    array_each (row, all->rows) {
        bench->judged += is_judged(rules, row);
        bench->unjudged += isnan(row->ratio.value) != 0;
        if (!is_judged(rules, row))
            continue;
        if (exceeds(rules, row->ratio.value) && ++failed <= MOST_NAMED)
            put_format(&failing, "%s%s", failing.size ? ", " : ": ", row->label);
        if (exceeds(rules, row->ratio.high) && !exceeds(rules, row->ratio.low))
            array_push(&row->calls.warnings,
                       "the limit lies inside its interval, so more calls may change the result");
    }
    bench->answer.gate = failed ? GATE_FAILED : GATE_NONE;
    say(&bench->answer.verdict, "%s: %u of %s exceeded the limit of %+g%%%s%s%s.",
        failed                              ? "FAIL"
        : bench->judged && !bench->unjudged ? "PASS"
                                            : "INCOMPLETE",
        failed, counted(bench->judged, "compared row"), rules->limit_percent, buffer_text(&failing),
        failed > MOST_NAMED ? ", ..." : "",
        bench->unjudged ? format_text("; %s could not be judged", counted(bench->unjudged, "row"))
                        : "");
}

static void tell_ratios(const struct benchmarking *all, name_list *verdict)
{
    const struct bench_row *least = NULL, *most = NULL;
    array_each (row, all->rows) {
        if (row == row->baseline || isnan(row->ratio.value))
            continue;
        least = !least || row->ratio.value < least->ratio.value ? row : least;
        most = !most || row->ratio.value >= most->ratio.value ? row : most;
    }
    if (!most)
        return;
    if (!all->rules->baseline)
        array_push(verdict, all->rules->template.fields.count > 1
                                ? "Ratios are to the fastest like row; --baseline names another."
                                : "Ratios are to the fastest row; --baseline names another.");
    say(verdict, "%s%s.", least == most ? "" : "Highest ratio: ", describe_ratio(most));
    if (least != most)
        say(verdict, "Lowest ratio: %s.", describe_ratio(least));
}

static void tell_calls(const struct benchmarking *all, name_list *verdict)
{
    uint32_t settled = 0, longest = 0;
    const struct bench_row *only = all->rows->count == 1 ? all->rows->at : NULL;
    array_each (row, all->rows) {
        settled += row->calls.warmup > 0;
        longest = MAX(longest, row->calls.warmup);
    }
    if (only && only->calls.us.count)
        say(verdict, "A call takes %.3f us, the median of %s.", only->calls.us.median,
            counted(only->calls.us.count, "call"));
    if (settled && all->rules->detects_warmup)
        say(verdict, "A slow start is left out as warm-up: %s%s%s. --warmup N sets it.",
            settled > 1 && longest > 1 ? "up to " : "", counted(longest, "call"),
            only ? "" : format_text(", in %s", counted(settled, "row")));
}

DEFINE_ORDER(label_before, struct bench_row, compare_naturally(a->label, b->label) < 0)

const char *compare_benchmarks(bench_row_list *rows, const struct bench_rules *rules,
                               struct bench *bench)
{
    struct benchmarking all = {.rows = rows, .rules = rules};
    struct answer *answer = &bench->answer;
    answer->title = "Benchmarks";
    array_sort(rows, label_before);
    array_each (row, rows)
        row->fields = split_label(&rules->template, row->label);
    const char *problem = rules->baseline ? understand_baseline(&all) : NULL;
    if (problem)
        return problem;
    choose_baselines(&all);
    array_each (row, rows)
        compare_row(&all, row);
    if (!isnan(rules->limit_percent))
        tell_gate(&all, bench);
    tell_ratios(&all, &answer->verdict);
    tell_calls(&all, &answer->verdict);
    array_each (row, rows)
        array_each (warning, &row->calls.warnings)
            say(&bench->warnings, "%s: %s", row->label, *warning);
    for (uint32_t i = 0; i < MIN(bench->warnings.count, MOST_WARNINGS); i++)
        say(&answer->verdict, "Warning: %s.", bench->warnings.at[i]);
    if (bench->warnings.count > MOST_WARNINGS)
        say(&answer->verdict, "And %s: --table rows has them all.",
            counted(bench->warnings.count - MOST_WARNINGS, "more warning"));
    list_rows(&all, answer);
    if (rules->template.fields.count > 1)
        list_pivot(&all, answer);
    return NULL;
}
