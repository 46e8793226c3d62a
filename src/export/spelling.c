#include "export/spelling.h"

const char **spell_tensors(const struct profile *profile, enum tensor_part part)
{
    const char *quote = part == TENSOR_SHAPE ? "\"" : "";
    const char **texts = memory_zeroed(tensor_list_count(profile), sizeof *texts);
    struct interner distinct = {0};
    struct buffer text = {0};
    texts[NO_TENSORS] = "N/A";
    for (tensors_id id = NO_TENSORS + 1; id < tensor_list_count(profile); id++) {
        text.size = 0;
        put_text(&text, quote);
        put_tensors(&text, &profile->texts, tensors_of(&profile->tensors, id), part);
        put_text(&text, quote);
        texts[id] = interned(&distinct, intern(&distinct, text.at, text.size));
    }
    return texts;
}

const char *metric_database_name(const struct metric_plan *plan, const struct metric_column *column)
{
    return format_text("%s%s", core_prefix(plan, column->core), column->metric->name);
}

const char *metric_heading(const struct metric_plan *plan, const struct metric_column *column)
{
    const struct metric *metric = column->metric;
    if (metric->formula == FORMULA_CORE_TIME)
        return column->core == CORE_CUBE ? "aicore_time(us)" : "aiv_time(us)";
    if (plan->separate_cores && metric->cores && !(metric->cores & 1U << column->core))
        return NULL;
    const char *name = metric_database_name(plan, column);
    const char *unit = metric->unit == UNIT_NANOSECONDS ? "us" : unit_symbol(metric->unit);
    return unit ? format_text("%s(%s)", name, unit) : name;
}
