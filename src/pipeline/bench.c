#include "pipeline/bench.h"

#include <math.h>

#include "analyze/bench.h"
#include "base/labels.h"
#include "base/words.h"
#include "io/table_text.h"
#include "pipeline/captures.h"
#include "report/page.h"

struct bench_gathering {
    const struct bench_request *request;
    name_list labels;
    bench_row_list *by_capture;
};

/* A row for each device that ran a selected kernel. */
static void time_capture(void *context, struct loaded_capture *item)
{
    const struct bench_gathering *gathering = context;
    const struct bench_request *request = gathering->request;
    const struct profile *profile = item->profile;
    const struct chip *chip = profile->setup.chip;
    const char *label = gathering->labels.at[item->index];
    bench_row_list *rows = item->result = memory_zeroed(1, sizeof *rows);
    array_each (device, &profile->devices) {
        struct timed_calls calls =
            time_calls(profile, device, request->kernel,
                       request->has_warmup ? request->warmup : DETECT_WARMUP);
        if (!calls.kernels)
            continue;
        if (diagnostics_reach(&profile->diagnostics, SEVERITY_WARNING))
            array_push(&calls.warnings, "the capture is damaged, so calls may be missing");
        array_push(rows,
                   (struct bench_row){
                       .label = format_text("%s/device_%u", label, device->setup->id),
                       .chip = chip == unknown_chip() ? NULL : chip->product,
                       .level = profile->provenance.has_no_level ? -1 : !profile->setup.level0,
                       .calls = calls});
    }
    if (rows->count == 1)
        rows->at[0].label = label;
}

static const char *copied(const char *text)
{
    return text ? format_text("%s", text) : NULL;
}

static void keep_rows(void *context, const struct loaded_capture *item)
{
    const struct bench_gathering *gathering = context;
    const bench_row_list *rows = item->result;
    const char *pattern = gathering->request->kernel;
    bench_row_list *kept = &gathering->by_capture[item->index];
    for (uint32_t i = 0; rows && i < rows->count; i++) {
        const struct bench_row *row = &rows->at[i];
        struct bench_row *own = array_add(kept, *row);
        own->label = copied(row->label);
        own->chip = copied(row->chip);
        own->calls.kernel = copied(row->calls.kernel);
        own->calls.pipe = copied(row->calls.pipe);
        own->calls.warnings = (name_list){0};
        array_each (warning, &row->calls.warnings)
            array_push(&own->calls.warnings, copied(*warning));
        if (!row->calls.us.count)
            own->why_no_calls =
                format_text("--warmup leaves none of its %s", counted(row->calls.warmup, "call"));
    }
    if (!kept->count)
        array_push(kept,
                   (struct bench_row){
                       .label = gathering->labels.at[item->index],
                       .calls = {.us = measure_spread(NULL, 0), .kernels_per_call = NAN},
                       .why_no_calls =
                           !rows     ? "it could not be read"
                           : pattern ? format_text("no kernel's name or type holds '%s'", pattern)
                                     : "it has no kernels"});
    array_each (row, kept)
        row->path = item->capture->path;
}

static bench_row_list gather_rows(struct inputs *inputs, const struct bench_request *request)
{
    capture_list captures = captures_under(inputs, true);
    name_list paths = {0};
    bench_row_list rows = {0};
    array_each (capture, &captures)
        array_push(&paths, capture->path);
    struct bench_gathering gathering = {request, label_paths(&paths),
                                        memory_zeroed(captures.count, sizeof rows)};
    for_each_capture(inputs, captures,
                     (struct capture_work){time_capture, keep_rows, .context = &gathering});
    for (uint32_t i = 0; i < captures.count; i++)
        array_append(&rows, &gathering.by_capture[i]);
    return rows;
}

static void put_json(struct json *json, const void *source)
{
    const struct bench *bench = source;
    json_bool(json, "failed", bench->answer.gate == GATE_FAILED);
    json_texts(json, "verdict", &bench->answer.verdict);
    json_texts(json, "warnings", &bench->warnings);
    array_each (table, &bench->answer.tables)
        json_table(json, (*table)->name, *table, SIZE_MAX);
}

static const char *understand_match(const char *text, struct label_template *template)
{
    const char *problem = parse_template(text, template);
    array_each (field, &template->fields)
        problem = problem ? problem : check_field_name(*field);
    return problem ? format_text("--match %s: %s", text, problem) : NULL;
}

struct answer *answer_bench(struct inputs *inputs, struct bench_request *request)
{
    struct bench_rules rules = {.baseline = request->baseline,
                                .limit_percent = request->limit_percent,
                                .detects_warmup = !request->has_warmup};
    request->misuse = request->match ? understand_match(request->match, &rules.template) : NULL;
    if (request->misuse)
        return NULL;
    bench_row_list rows = gather_rows(inputs, request);
    uint32_t without_calls = 0;
    array_each (row, &rows)
        without_calls += row->why_no_calls != NULL;
    if (without_calls == rows.count) {
        array_each (row, &rows)
            tell(inputs, SEVERITY_ERROR, format_text("%s: %s", row->path, row->why_no_calls));
        return NULL;
    }
    struct bench *bench = memory_zeroed(1, sizeof *bench);
    request->misuse = compare_benchmarks(&rows, &rules, bench);
    if (request->misuse)
        return NULL;
    inputs->partial += without_calls || bench->unjudged;
    request->warnings = bench->warnings;
    request->judged_nothing = !isnan(request->limit_percent) && !bench->judged;
    bench->answer.put_json = put_json;
    bench->answer.source = bench;
    return &bench->answer;
}

bool write_bench_page(struct inputs *inputs, const struct answer *answer, const char *path)
{
    diagnostic_list problems = {0};
    struct page *page = page_create(answer, "tables_page.js");
    for (uint32_t i = answer->tables.count; i--;) /* the pivot first */
        add_table_view(page, "table", answer->tables.at[i], SIZE_MAX);
    bool written = write_page(page, path, &problems);
    tell_diagnostics(inputs, "", &problems);
    return written;
}
