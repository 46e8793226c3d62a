#include "pipeline/summary.h"

#include "analyze/attribution/attribution.h"
#include "pipeline/summaries.h"
#include "report/attribution.h"
#include "report/summary.h"

struct summary_gathering {
    const struct inputs *inputs;
    struct summary_request request;
    summary_list *by_capture, all;
};

static summary_table_set tables_needed(const struct summary_request *request)
{
    enum summary_table named = request->table ? attribution_named(request->table) : SUMMARY_TABLES;
    if (request->saves_all || named == SUMMARY_TABLE_NOTES)
        return EVERY_TABLE;
    return request->table ? TABLE_BIT(named)
                          : TABLE_BIT(SUMMARY_FRAMEWORK_OPS) | TABLE_BIT(SUMMARY_GAP_HISTOGRAM) |
                                TABLE_BIT(SUMMARY_PEAK_SHARE) | TABLE_BIT(SUMMARY_MEMORY);
}

static void summarize_one(void *context, struct loaded_capture *item)
{
    summary_list *summaries = item->result = memory_zeroed(1, sizeof *summaries);
    const struct summary_gathering *gathering = context;
    const struct summary_request *request = &gathering->request;
    *summaries = summaries_of(item, &gathering->inputs->window, request->most_gaps);
    attribute(summaries, item->profile, tables_needed(request),
              (struct given_peaks){request->peak_tflops, request->peak_gb_per_s});
    if (item->profile->provenance.saved && request->peak_tflops + request->peak_gb_per_s > 0)
        diagnose(&item->profile->diagnostics, SEVERITY_NOTE, "",
                 "a saved summary keeps the peaks that it was saved with");
}

/* A bare table has no place for its note. */
static void tell_notes(struct inputs *inputs, const summary_list *summaries, const char *name)
{
    enum { MOST_NOTES = 4 };
    enum summary_table which = attribution_named(name);
    name_list said = {0};
    for (uint32_t i = 0; which < SUMMARY_TABLES && i < summaries->count; i++) {
        const char *note = note_on_table(&summaries->at[i], which);
        if (!note || list_holds(&said, note))
            continue;
        if (said.count == MOST_NOTES) {
            tell(inputs, SEVERITY_NOTE, "--table table_notes has the notes of the other devices");
            return;
        }
        array_push(&said, note);
        const struct cell *path = cell_named(summaries->at[i].tables[SUMMARY_OVERVIEW], 0, "path");
        tell(inputs, SEVERITY_NOTE,
             format_text("%s%s: %s",
                         summaries->count > 1 && path->type == CELL_TEXT
                             ? format_text("%s: ", path->text)
                             : "",
                         name, note));
    }
}

static void keep(void *context, const struct loaded_capture *item)
{
    const summary_list *summaries = item->result;
    for (uint32_t i = 0; summaries && i < summaries->count; i++)
        array_push(&((struct summary_gathering *)context)->by_capture[item->index],
                   copy_summary(&summaries->at[i]));
}

static void put_json(struct json *json, const void *source)
{
    const struct summary_gathering *gathering = source;
    if (gathering->inputs->shard_count) {
        json_begin_object(json, "shard");
        json_unsigned(json, "index", gathering->inputs->shard_index);
        json_unsigned(json, "count", gathering->inputs->shard_count);
        json_end_object(json);
    }
    json_begin_array(json, "captures");
    array_each (summary, &gathering->all)
        json_summary(json, summary, gathering->request.most_rows);
    json_end_array(json);
}

struct answer *answer_summary(struct inputs *inputs, struct summary_request request)
{
    capture_list captures = captures_of_shard(inputs, captures_under(inputs, true));
    struct summary_gathering *gathering = memory_zeroed(1, sizeof *gathering);
    summary_list *all = &gathering->all;
    *gathering = (struct summary_gathering){
        inputs, request, .by_capture = memory_zeroed(captures.count, sizeof *all)};
    for_each_capture(inputs, captures,
                     (struct capture_work){summarize_one, keep, .context = gathering});
    if (!inputs->complete && !inputs->partial)
        return NULL;
    for (uint32_t i = 0; i < captures.count; i++)
        array_append(all, &gathering->by_capture[i]);
    drop_repeated_runs(inputs, all);
    label_summaries(all);
    struct answer *answer = all->count ? summary_answer(all, request.shown, all->count > 1)
                                       : new_answer("An empty shard");
    const char *offer = offer_tables(all);
    if (offer)
        array_push(&answer->verdict, offer);
    if (request.table)
        tell_notes(inputs, all, request.table);
    answer->put_json = put_json;
    answer->source = gathering;
    return answer;
}
