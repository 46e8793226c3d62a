#include "pipeline/advise.h"

#include <math.h>

#include "analyze/advise/review.h"
#include "base/words.h"
#include "io/table_text.h"
#include "pipeline/captures.h"

typedef ARRAY(struct advice) advice_list;

struct advice_gathering {
    struct given_peaks peaks;
    reviewed_list *by_capture;
};

name_list gate_words(void)
{
    name_list words = rule_names();
    array_push(&words, ANY_RULE);
    return words;
}

static void advise_capture(void *context, struct loaded_capture *item)
{
    static const struct device_setup NO_SETUP;
    const struct advice_gathering *gathering = context;
    struct profile *profile = item->profile;
    if (profile->provenance.saved) {
        diagnose(
            &profile->diagnostics, SEVERITY_ERROR, "",
            "a saved summary lists no kernel runs; advise needs the capture or its exported files");
        return;
    }
    advice_list *all = item->result = memory_zeroed(1, sizeof *all);
    array_each (device, &profile->devices)
        array_push(all, advise_device(profile, device, gathering->peaks));
    if (!all->count) {
        struct device *none =
            lasting((struct device){.setup = &NO_SETUP, .stated.has_no_id = true});
        array_push(all, advise_device(profile, none, gathering->peaks));
    }
}

static void keep(void *context, const struct loaded_capture *item)
{
    const advice_list *all = item->result;
    reviewed_list *kept = &((struct advice_gathering *)context)->by_capture[item->index];
    for (uint32_t i = 0; all && i < all->count; i++)
        array_push(kept, review_device(item->profile, item->capture->path, &all->at[i]));
}

static bool may_be_same(int64_t a, int64_t b)
{
    return a < 0 || b < 0 || a == b;
}

/* No two runs have kernels that add up to the same nanosecond. Captures come first in the list. */
static void add_unless_repeated(struct inputs *inputs, reviewed_list *all, struct map *by_time,
                                const struct reviewed_device *device)
{
    uint32_t place =
        device->advice.kernels > 1 && device->advice.kernel_us < 1e15
            ? map_get_or_put(by_time, (uint64_t)llround(device->advice.kernel_us * NS_PER_US),
                             all->count)
            : NO_INDEX;
    const struct reviewed_device *first = place < all->count ? &all->at[place] : NULL;
    if (first && device->is_exported && first->advice.kernels == device->advice.kernels &&
        may_be_same(first->where.rank, device->where.rank) &&
        may_be_same(first->where.device, device->where.device) &&
        !(first->where.end_us < device->where.start_us ||
          device->where.end_us < first->where.start_us))
        tell(inputs, SEVERITY_NOTE,
             format_text("%s: is the same run as %s, and is left out", device->where.path,
                         first->where.path));
    else
        array_push(all, *device);
}

/* How many of the table's rows are of that rule, each weighed by its devices. */
static int64_t devices_with(const struct table *table, const char *rule)
{
    int64_t devices = 0;
    for (uint32_t row = 0; row < table_rows(table); row++)
        if (same_text(rule, ANY_RULE) || same_text(cell_named(table, row, "rule")->text, rule))
            devices += cell_named(table, row, "devices")->integer;
    return devices;
}

static enum gate_outcome judge_gate(struct answer *answer, const struct inputs *inputs,
                                    const reviewed_list *devices, const name_list *rules)
{
    struct buffer failed = {0};
    int64_t unjudged = 0, without_work = 0;
    array_each (device, devices)
        without_work += device->advice.step_us <= 0;
    array_each (rule, rules) {
        if (devices_with(answer->tables.at[REVIEW_FINDINGS], *rule))
            put_format(&failed, "%s%s", failed.size ? ", " : "", *rule);
        unjudged += same_text(*rule, ANY_RULE)
                        ? without_work
                        : devices_with(answer->tables.at[REVIEW_NOT_CHECKED], *rule);
    }
    if (failed.size) {
        say_caveat(answer, "Failed: --fail-on %s.", buffer_text(&failed));
        return GATE_FAILED;
    }
    return unjudged == (int64_t)rules->count * devices->count ? GATE_NOT_JUDGED
           : unjudged || inputs->partial || inputs->failed    ? GATE_INCOMPLETE
                                                              : GATE_PASSED;
}

static void put_json(struct json *json, const void *source)
{
    const struct answer *answer = source;
    array_each (table, &answer->tables)
        json_table(json, (*table)->name, *table, SIZE_MAX);
    json_texts(json, "caveats", &answer->caveats);
    json_text(json, "gate", gate_outcome_name(answer->gate));
}

struct answer *answer_advise(struct inputs *inputs, const struct advise_request *request)
{
    capture_list captures = captures_under(inputs, true);
    reviewed_list all = {0};
    struct map by_time = {0};
    struct advice_gathering gathering = {{request->peak_tflops, request->peak_gb_per_s},
                                         memory_zeroed(captures.count, sizeof all)};
    for_each_capture(inputs, captures,
                     (struct capture_work){advise_capture, keep, .context = &gathering});
    for (uint32_t i = 0; i < captures.count; i++)
        array_each (device, &gathering.by_capture[i])
            add_unless_repeated(inputs, &all, &by_time, device);
    if (!all.count)
        return NULL;
    struct answer *answer = review_answer(&all, request->most_told);
    if (inputs->failed)
        leave_out(answer,
                  format_text("%s that could not be read", counted(inputs->failed, "input")));
    if (inputs->partial)
        add_caveat(answer, "Some input is damaged, and missing kernels may look like idle time.");
    if (request->fail_on.count)
        answer->gate = judge_gate(answer, inputs, &all, &request->fail_on);
    answer->put_json = put_json;
    answer->source = answer;
    return answer;
}
