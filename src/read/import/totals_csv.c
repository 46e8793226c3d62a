/* api_statistic.csv and operator_details.csv: the host's work, without the times at which it ran.
 */

#include "read/import/formats.h"

enum total_column {
    TOTAL_TIME_US,
    TOTAL_NAME,
    TOTAL_COUNT,
    TOTAL_LEVEL,
    TOTAL_LONGEST,
    TOTAL_COLUMNS
};

static const char *const CALL_HEADINGS[TOTAL_COLUMNS] = {"Time(us)", "API Name", "Count", "Level",
                                                         "Max(us)"};
static const char *const OPERATOR_HEADINGS[] = {"Host Total Duration(us)", "Name"};

static const char *take_calls(struct sheet *sheet)
{
    struct builder *builder = sheet->builder;
    int64_t total, count = whole_in(sheet, TOTAL_COUNT);
    const char *flaw = read_amount(sheet, TOTAL_TIME_US, &total),
               *level = cell_of(sheet, TOTAL_LEVEL);
    if (flaw || count <= 0)
        return flaw ? flaw : "its Count is not a number of calls";
    builder->giving |= PART_CALLS;
    array_push(&builder->profile->provenance.calls,
               (struct stated_total){.name = builder_text(builder, cell_of(sheet, TOTAL_NAME)),
                                     .level = !*level
                                                  ? TEXT_NA
                                                  : builder_text(builder, same_text(level, "hccl")
                                                                              ? "communication"
                                                                              : level),
                                     .count = count,
                                     .total = (double)total / NS_PER_US,
                                     .longest = real_in(sheet, cell_of(sheet, TOTAL_LONGEST))});
    return NULL;
}

static const char *take_operator(struct sheet *sheet)
{
    struct builder *builder = sheet->builder;
    int64_t nanoseconds;
    const char *flaw = read_amount(sheet, TOTAL_TIME_US, &nanoseconds);
    if (flaw)
        return flaw;
    text_id name = builder_text(builder, cell_of(sheet, TOTAL_NAME));
    struct stated_total *sum =
        map_element(sheet->context, name, &builder->profile->provenance.operators,
                    (struct stated_total){.name = name});
    sum->count++;
    sum->total += (double)nanoseconds / NS_PER_US;
    sum->longest = MAX(sum->longest, (double)nanoseconds / NS_PER_US);
    builder->giving |= PART_OPERATORS;
    return NULL;
}

static const struct sheet_layout CALLS = {.what = "api_statistic.csv",
                                          .headings = CALL_HEADINGS,
                                          .columns = TOTAL_COLUMNS,
                                          .required = TOTAL_COUNT + 1,
                                          .numbers = 1 << TOTAL_TIME_US | 1 << TOTAL_LONGEST,
                                          .key = TOTAL_NAME,
                                          .take = take_calls};

static const struct sheet_layout OPERATORS = {.what = "operator_details.csv",
                                              .headings = OPERATOR_HEADINGS,
                                              .columns = COUNT_OF(OPERATOR_HEADINGS),
                                              .required = COUNT_OF(OPERATOR_HEADINGS),
                                              .numbers = 1 << TOTAL_TIME_US,
                                              .key = TOTAL_NAME,
                                              .take = take_operator};

static const char *read_operators(struct builder *builder, const char *path)
{
    return read_sheet(&OPERATORS, builder, path, &(struct map){0});
}

const struct exported_format API_TOTALS_FORMAT = {.name = "api_statistic",
                                                  .patterns =
                                                      "api_statistic.csv api_statistic_*.csv",
                                                  .parts = PART_CALLS,
                                                  .is_companion = true,
                                                  .sheet = &CALLS};

const struct exported_format OPERATOR_TOTALS_FORMAT = {.name = "operator_details",
                                                       .patterns = "operator_details.csv",
                                                       .parts = PART_OPERATORS,
                                                       .is_companion = true,
                                                       .sheet = &OPERATORS,
                                                       .read = read_operators};
