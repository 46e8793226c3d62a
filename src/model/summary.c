#include "model/summary.h"

#include "io/table_text.h"

struct summary copy_summary(const struct summary *summary)
{
    struct summary copy;
    struct interner texts = {0};
    for (size_t i = 0; i < SUMMARY_TABLES; i++)
        copy.tables[i] = copy_table(summary->tables[i], &texts);
    map_release(&texts.by_hash);
    array_release(&texts.entries);
    return copy;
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
