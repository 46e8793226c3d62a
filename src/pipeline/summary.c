#include "pipeline/summary.h"

#include "pipeline/summaries.h"
#include "report/summary.h"

struct summary_gathering {
    const struct inputs *inputs;
    struct summary_request request;
    summary_list *by_capture, all;
};

static void summarize_one(void *context, struct loaded_capture *item)
{
    summary_list *summaries = item->result = memory_zeroed(1, sizeof *summaries);
    const struct summary_gathering *gathering = context;
    *summaries = summaries_of(item, &gathering->inputs->window, gathering->request.most_gaps);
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
        array_each (summary, &gathering->by_capture[i])
            array_push(all, *summary);
    drop_repeated_runs(inputs, all);
    label_summaries(all);
    struct answer *answer = all->count ? summary_answer(all, request.shown, all->count > 1)
                                       : new_answer("An empty shard");
    answer->put_json = put_json;
    answer->source = gathering;
    return answer;
}
