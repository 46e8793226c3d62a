#include "model/summary.h"

struct summary copy_summary(const struct summary *summary)
{
    struct summary copy = *summary;
    struct interner texts = {0};
    for (size_t i = 0; i < SUMMARY_TABLES; i++)
        copy.tables[i] = copy_table(summary->tables[i], &texts);
    map_release(&texts.by_hash);
    array_release(&texts.entries);
    return copy;
}
