#include "read/import/saved_tables.h"

#include <ctype.h>

#include "base/number.h"
#include "base/texts.h"
#include "io/json.h"

/* A tree holds a number as a double, which loses an instant's digits and any number's decimals.
 * So each number is first put into an array of one text, which no cell is otherwise. */
static const char *with_numbers_as_texts(const char *json)
{
    struct buffer out = {0};
    for (const char *at = json; *at;) {
        size_t length = 1;
        bool is_number = *at == '-' || isdigit((unsigned char)*at);
        if (is_number)
            length = strspn(at, "0123456789+-.eE");
        else if (*at == '"')
            while (at[length] && at[length++] != '"')
                length += at[length - 1] == '\\' && at[length];
        put_text(&out, is_number ? "[\"" : "");
        put_bytes(&out, at, length);
        put_text(&out, is_number ? "\"]" : "");
        at += length;
    }
    return buffer_text(&out);
}

static unsigned decimals_of(const char *column, const char *point)
{
    size_t written = point && !strpbrk(point, "eE") ? strlen(point + 1) : MOST_DECIMALS;
    return ends_with(column, "_us")        ? 3
           : ends_with(column, "_percent") ? 2
                                           : (unsigned)MIN(written, MOST_DECIMALS);
}

static void add_number(struct table *table, const char *column, const char *text)
{
    const char *point = strchr(text, '.'), *rest = text;
    uint64_t whole, thousandths;
    double real;
    if (same_text(column, "start_us") && scan_unsigned(&rest, &whole) &&
        whole < INT64_MAX / NS_PER_US - 1 && rest == point && strlen(point + 1) == 3 &&
        parse_unsigned(point + 1, &thousandths))
        add_instant(table, (instant)(whole * NS_PER_US + thousandths));
    else if (parse_unsigned(text, &whole) && whole <= INT64_MAX && !ends_with(column, "_us"))
        add_integer(table, (int64_t)whole);
    else if (parse_real(text, &real))
        add_real(table, real, decimals_of(column, point));
    else
        add_none(table);
}

static void add_row(struct table *table, const cJSON *row)
{
    array_each (column, &table->columns) {
        const cJSON *value = json_child(row, *column);
        if (cJSON_IsString(value) && same_text(*column, "start_us")) /* an instant is a string */
            add_number(table, *column, value->valuestring);
        else if (cJSON_IsString(value))
            add_text(table, format_text("%s", value->valuestring));
        else if (cJSON_IsArray(value) && cJSON_IsString(value->child))
            add_number(table, *column, value->child->valuestring);
        else
            add_none(table);
    }
}

struct table_reading {
    const struct summary *model;
    summary_list summaries;
};

static void use_captures(const cJSON *root, void *context)
{
    struct table_reading *reading = context;
    json_each (capture, json_child(root, "captures")) {
        struct summary *summary = array_add(&reading->summaries, (struct summary){0});
        for (enum summary_table which = 0; which < SUMMARY_TABLES; which++) {
            struct table *table = summary->tables[which] = memory_zeroed(1, sizeof *table);
            table->name = reading->model->tables[which]->name;
            table->columns = reading->model->tables[which]->columns;
            if (which == SUMMARY_OVERVIEW)
                add_row(table, capture);
            else
                json_each (row, json_child(capture, table->name))
                    add_row(table, row);
        }
    }
}

summary_list parse_summary_tables(const char *json, const struct summary *model)
{
    struct table_reading reading = {.model = model};
    parse_json_object(with_numbers_as_texts(json), use_captures, &reading);
    return reading.summaries;
}
