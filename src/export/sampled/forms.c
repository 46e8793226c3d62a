#include "export/sampled/forms.h"

#include <assert.h>
#include <math.h>

#include "base/sort.h"

const struct sampled_output *output_of(const struct series *series)
{
    const struct sampled_output *output = SAMPLED_OUTPUTS;
    while (output->kind && !same_text(output->kind, series->kind->name))
        output++;
    return output; /* the curves of a timeline get the empty one at the end */
}

static const char *vendor_word(const struct data_channel *channel)
{
    static const char *const WORDS[][2] = {
        {"read", "Read"}, {"write", "Write"}, {"app", "APP"},        {"device", "Device"},
        {"cube", "AIC"},  {"vector", "AIV"},  {"ai_core", "Aicore"}, {"bus", "Bus"}};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (same_text(channel->name, WORDS[i][0]))
            return WORDS[i][1];
    return *channel->name ? channel->name : channel_label(channel);
}

const char *spell(const char *text, const struct series *series, const struct data_channel *channel)
{
    struct buffer out = {0};
    for (; *text; text = *text == '{' ? strchr(text, '}') + 1 : text + 1) {
        if (starts_with(text, "{id}"))
            put_text(&out, channel->id == UNNUMBERED ? "Average"
                                                     : format_text("%u", (uint32_t)channel->id));
        else if (starts_with(text, "{000}"))
            put_format(&out, "%03u", (uint32_t)channel->id);
        else if (starts_with(text, "{die}"))
            put_text(&out, channel->id == UNNUMBERED
                               ? "value"
                               : format_text("die %u", (uint32_t)channel->id));
        else if (starts_with(text, "{device}"))
            put_format(&out, "%u", series->device->id);
        else if (*text == '{')
            put_text(&out, starts_with(text, "{name}") ? channel->name : vendor_word(channel));
        else
            put_char(&out, *text);
    }
    const char *spelled = format_text("%s", buffer_text(&out));
    buffer_release(&out);
    return spelled;
}

column_binding bind_columns(const struct column_form *forms, const struct series *series)
{
    column_binding columns = {0};
    for (const struct column_form *form = forms; form->heading; form++)
        array_push(&columns, (struct bound_column){
                                 .form = form,
                                 .of = form->of ? find_quantity(series->kind, form->of) : 0,
                                 .per = form->per ? find_quantity(series->kind, form->per) : 0,
                                 .texts = memory_zeroed(series->channels.count, sizeof(char *))});
    return columns;
}

static double in_unit(const struct column_form *form, const struct series *series, double value)
{
    if (form->from == FLOORED && series->setup->chip->dialect == DIALECT_CPP)
        value = floor(value / BYTES_PER_KIB) * BYTES_PER_KIB;
    return form->unit > 0 ? value / form->unit : value;
}

double column_number(const struct bound_column *column, const struct series *series,
                     const struct series_point *point)
{
    const struct column_form *form = column->form;
    const double *values = values_at(series, point);
    if (!form->of)
        return form->from == CHANNEL_ID ? (double)series->channels.at[point->channel].id
                                        : form->constant;
    double value = values[column->of];
    return in_unit(form, series, form->per ? ratio(value, values[column->per]) : value);
}

static void count_value(struct value_range *range, instant time, double value)
{
    if (range->count++ == 0) {
        range->first = range->least = range->greatest = value;
        range->span.start = time;
    }
    range->span.end = time;
    range->last = value;
    range->least = MIN(range->least, value);
    range->greatest = MAX(range->greatest, value);
    range->sum += value;
}

value_ranges ranges_of(const struct series *series, const char *quantity, const char *channel)
{
    uint32_t place = quantity ? find_quantity(series->kind, quantity) : 0;
    value_ranges ranges = {0};
    struct map range_of_id = {0};
    array_push(&ranges, (struct value_range){.channel = {UNNUMBERED, series->channels.at[0].name}});
    array_each (point, &series->points) {
        const struct data_channel *own = &series->channels.at[point->channel];
        struct value_range *range = own->id == UNNUMBERED
                                        ? NULL
                                        : map_element(&range_of_id, (uint64_t)own->id, &ranges,
                                                      (struct value_range){.channel = *own});
        double value = values_at(series, point)[place];
        if (isnan(value) || (channel && !same_text(channel, own->name)))
            continue;
        count_value(&ranges.at[0], point->time, value);
        if (range)
            count_value(range, point->time, value);
    }
    for (uint32_t i = 1; i < ranges.count; i++) /* by id, so that it rounds as their means do */
        ranges.at[0].sum = (i > 1 ? ranges.at[0].sum : 0) + ranges.at[i].sum;
    map_release(&range_of_id);
    return ranges;
}

/* Enough for nearly all the samples that are not idle, with room to spare. */
static double advice(const struct series *series, uint32_t quantity)
{
    const double PERCENTILE = 0.98, SAFE_LOAD = 0.8;
    double_list values = {0};
    array_each (point, &series->points)
        array_push(&values, values_at(series, point)[quantity]);
    assert(values.count);
    array_sort(&values, real_before);
    size_t idle = sort_rank((const char *)values.at, values.count - 1, sizeof(double), &(double){0},
                            real_before);
    return values.at[idle + (size_t)ceil((double)(values.count - 1 - idle) * PERCENTILE)] /
           SAFE_LOAD;
}

static void add_cell(struct table *table, const struct column_form *form,
                     const struct series *series, double value)
{
    if (form->from == DEVICE_ID && series->device)
        add_integer(table, series->device->id);
    else if (form->from == DEVICE_ID)
        add_text(table, "host");
    else if (!form->decimals && fabs(value) < 0x1p63)
        add_integer(table, (int64_t)value);
    else
        add_real(table, value, form->decimals);
}

static void add_sample_rows(struct table *table, const column_binding *columns,
                            const struct series *series)
{
    array_each (point, &series->points) {
        const struct data_channel *channel = &series->channels.at[point->channel];
        bool shown = !point->hidden &&
                     (channel->id != UNNUMBERED || !same_text(channel->name, AVERAGE_CHANNEL.name));
        uint32_t before = table->cells.count;
        for (uint32_t i = 0; shown && i < columns->count; i++) {
            const struct column_form *form = columns->at[i].form;
            const char **text = &columns->at[i].texts[point->channel];
            if (form->text)
                add_text(table, *text = *text ? *text : spell(form->text, series, channel));
            else if (form->from == SAMPLE_TIME && (shown = point->time != NO_INSTANT))
                add_instant(table, point->time);
            else
                add_cell(table, form, series, column_number(&columns->at[i], series, point));
        }
        table->cells.count = shown ? table->cells.count : before;
    }
}

static double sum_up(const struct bound_column *column, const struct series *series,
                     const struct value_range *range)
{
    enum cell_source from = column->form->from;
    bool is_cpp = series->setup->chip->dialect == DIALECT_CPP;
    if (range->count == 0 && !column->form->channel)
        return NAN;
    return from == LAST || (from == MEAN_OR_LAST && is_cpp) ? range->last
           : from == LEAST                                  ? range->least
           : from == GREATEST                               ? range->greatest
           : from == GROWTH                                 ? range->last - range->first
           : from == ADVICE                                 ? advice(series, column->of)
                                                            : ratio(range->sum, range->count);
}

static void add_summary_rows(struct table *table, const column_binding *columns,
                             const struct series *series, enum table_rows rows)
{
    ARRAY(value_ranges) ranges = {0}; /* by column */
    array_each (column, columns)
        array_push(&ranges, ranges_of(series, column->form->of, column->form->channel));
    uint32_t end = ranges.count && rows & ONE_FOR_EACH_ID ? ranges.at[0].count : 1;
    for (uint32_t row = !(rows & ONE_FOR_ALL); row < end; row++) {
        array_each (column, columns) {
            const struct column_form *form = column->form;
            const struct value_range *range = &ranges.at[array_index(columns, column)].at[row];
            if (form->text)
                add_text(table, spell(form->text, series, &range->channel));
            else
                add_cell(table, form, series, in_unit(form, series, sum_up(column, series, range)));
        }
    }
}

struct table *table_of_kind(const struct profile *profile, const char *kind,
                            const struct table_form *form)
{
    const struct column_form *first = form->columns;
    struct table *table = table_create(form->name, first ? first->heading : form->header);
    for (size_t i = 1; first && first[i].heading && !same_text(first[i].heading, first->heading);
         i++)
        table_add_columns(table, first[i].heading);
    array_each (series, &profile->series) {
        if (!same_text(series->kind->name, kind))
            continue;
        column_binding columns = first ? bind_columns(first, series) : (column_binding){0};
        if (!first)
            form->add_rows(table, series);
        else if (form->rows == EACH_SAMPLE)
            add_sample_rows(table, &columns, series);
        else
            add_summary_rows(table, &columns, series, form->rows);
    }
    return table;
}
