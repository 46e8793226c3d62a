/* Captures, framework runs and exported files: loading, and then a window and one kind of output.
 */
#include "analyze/attribution/attribution.h"
#include "analyze/cluster/cluster.h"
#include "analyze/description.h"
#include "analyze/ranks.h"
#include "analyze/summary.h"
#include "analyze/window.h"
#include "export/description.h"
#include "export/export.h"
#include "pipeline/load.h"
#include "read/import/import.h"
#include "read/import/runs.h"
#include "report/summary.h"
#include "target.h"

/* Bits of the options. One output at a time keeps runs short. */
enum { OUTPUT_BITS = 3, WINDOW_SHIFT = 2, WINDOW_BITS = 7, VARIANT = 32, IN_GBK = 64 };
enum output { TEXT, DATABASE, PERFETTO, ANSWERS };

static const struct window_request WINDOWS[WINDOW_BITS + 1] = {
    [4] = {WINDOW_STEPS, "steps", .first_step = 1, .last_step = 2},
    [5] = {WINDOW_STEPS, "model", .last_step = 1, .of_model = true, .model = 1},
    [6] = {WINDOW_TIME, "time", .time = {100000, NS_PER_SECOND}},
    [7] = {WINDOW_RANGE, "range", .range = "forward"},
};

static void answer_questions(const struct profile *profile)
{
    struct buffer text = {0};
    struct json json = {.out = &text};
    summary_list summaries = summarize(profile, "capture", SIZE_MAX);
    attribute(&summaries, profile, EVERY_TABLE, (struct given_peaks){0});
    json_begin_object(&json, NULL);
    json_integer(&json, "format_version", SUMMARY_VERSION);
    json_begin_array(&json, "captures");
    array_each (summary, &summaries)
        json_summary(&json, summary, SIZE_MAX);
    json_end_array(&json);
    json_begin_object(&json, "info");
    json_description(&json, profile);
    json_end_object(&json);
    json_end_object(&json);
    require_json(&text);

    struct texts texts = {0};
    struct job job = {.texts = &texts};
    diagnostic_list diagnostics = {0};
    texts_init(&texts);
    parse_summary(buffer_text(&text), "capture", FROM_CAPTURE, &job);
    settle_ranks(&job, &diagnostics);
    if (job.ranks.count) {
        struct cluster_result result = analyze_cluster(&job, 5);
        render_answer(&result.answer);
    }
}

static const struct window_request *window_of(const struct trial *trial)
{
    return &WINDOWS[trial->options >> WINDOW_SHIFT & WINDOW_BITS];
}

static void take_capture(const struct trial *trial, const struct found_capture *found)
{
    struct profile profile = {0};
    bool loaded = load_profile(&profile, found);
    require(loaded || diagnostics_reach(&profile.diagnostics, SEVERITY_ERROR),
            "a refusal says why");
    if (!trial->is_deep)
        return;
    if (!diagnostics_reach(&profile.diagnostics, SEVERITY_ERROR))
        apply_window(&profile, window_of(trial));
    if (diagnostics_reach(&profile.diagnostics, SEVERITY_ERROR))
        return;
    enum output output = trial->options & OUTPUT_BITS;
    bool variant = trial->options & VARIANT;
    if (output == ANSWERS) {
        answer_questions(&profile);
        run_commands(trial, *window_of(trial));
        if (has_capture(&profile.setup))
            export_analysis(&profile, trial->out,
                            &(struct analysis_options){true, variant, true, true});
        return;
    }
    struct export_options options = {.text = output == TEXT,
                                     .database = output == DATABASE,
                                     .perfetto = output == PERFETTO,
                                     .tables_as_json = variant};
    struct export_place place = {.root = trial->out};
    export_profile(&profile, place, place, &options);
    require(!diagnostics_reach(&profile.diagnostics, SEVERITY_ERROR),
            "what was loaded can be exported");
}

void fuzz_capture(const struct trial *trial)
{
    const char *path = trial->in;
    capture_list captures = {0};
    diagnostic_list diagnostics = {0};
    find_captures(&(name_list){&path, 1, 1}, true, &captures, &diagnostics);
    require(captures.count || diagnostics.count, "a refusal says why");
    array_each (found, &captures)
        take_capture(trial, found);
}

void fuzz_exported(const struct trial *trial)
{
    const char *path = trial->in, *encoding = trial->options & IN_GBK ? "GBK" : NULL;
    exported_run_list runs =
        find_exported_runs(&(name_list){&path, 1, 1}, encoding, &(struct path_finding){0});
    array_each (run, &runs)
        take_capture(trial, &(struct found_capture){.path = run->path, .exported = run});
}
