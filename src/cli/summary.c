/* msprof-parse summary PATH... */
#include "cli/answering.h"
#include "cli/console.h"
#include "cli/summaries.h"
#include "io/single_file.h"

enum { ROWS_ON_SCREEN = 5 };

struct saved {
    const struct selection *selection;
    summary_list summaries;
    size_t most_rows;
};

static void put_json(struct json *json, const void *context)
{
    const struct saved *saved = context;
    if (saved->selection->shard_count) {
        json_begin_object(json, "shard");
        json_unsigned(json, "index", saved->selection->shard_index);
        json_unsigned(json, "count", saved->selection->shard_count);
        json_end_object(json);
    }
    json_begin_array(json, "captures");
    array_each (summary, &saved->summaries)
        json_summary(json, summary, saved->most_rows);
    json_end_array(json);
}

/* Under a scheduler all shards run one command, so each needs a name of its own. */
static bool save(const struct saved *saved, const char *folder)
{
    struct buffer text = {0};
    diagnostic_list problems = {0};
    const struct selection *selection = saved->selection;
    put_answer_json(&text, put_json, saved);
    make_folders(folder);
    const char *name = selection->shard_count
                           ? format_text("summary_%zu_of_%zu.json", (size_t)selection->shard_index,
                                         (size_t)selection->shard_count)
                           : "summary.json";
    bool written = write_file(path_join(folder, name), &text, &problems);
    print_diagnostics("", &problems);
    return written;
}

static enum exit_code run(int argc, char **argv)
{
    struct presentation presentation = {.top = ROWS_ON_SCREEN};
    struct selection selection = {0};
    const char *by = NULL, *out_dir = NULL, *jobs = NULL, *quiet = NULL;
    const struct option_spec options[] = {
        {"by", 0, "KEY", "group operators by name (default), type or shape", &by},
        PRESENTATION_OPTIONS(&presentation),
        {"out-dir", 'o', "DIR", "save the JSON there, named for the shard, and print nothing",
         &out_dir},
        WINDOW_OPTIONS(&selection),
        SHARD_OPTION(&selection),
        JOBS_OPTION(&jobs),
        QUIET_OPTION(&quiet),
        {0}};
    struct invocation call = {.command = &SUMMARY_COMMAND};
    unsigned grouping = 0;
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 1, UINT32_MAX) ||
        !option_choice(&call, "by", by, "name|type|shape", &grouping) ||
        !option_presentation(&call, &presentation) || !option_selection(&call, &selection) ||
        !option_jobs(&call, jobs))
        return call.exit_code;
    if (out_dir && (presentation.table || presentation.xlsx ||
                    (presentation.format_given && presentation.format != FORMAT_JSON))) {
        usage_error(&call, "-o saves JSON, and takes no --table, --xlsx or other --format");
        return call.exit_code;
    }
    be_quiet(quiet);
    if (out_dir)
        presentation.format = FORMAT_JSON;
    struct tally tally = {0};
    capture_list captures =
        own_captures(&selection, captures_under(&call.operands, &tally), &tally);
    bool wants_all_gaps =
        presentation.xlsx || (presentation.table && same_text(presentation.table, "gaps"));
    struct saved saved = {
        &selection,
        gather_summaries(captures, &selection.window,
                         wants_all_gaps ? SIZE_MAX
                         : presentation.top_given || presentation.format != FORMAT_JSON
                             ? presentation.top
                             : GAPS_SAVED,
                         &tally),
        presentation.top_given ? presentation.top : SIZE_MAX};
    if (exit_code_of(&tally) == EXIT_NOTHING || (out_dir && !save(&saved, out_dir)))
        return EXIT_NOTHING;
    if (out_dir)
        return exit_code_of(&tally);
    enum summary_table shown = SUMMARY_BY_NAME + grouping;
    const struct answer *answer =
        saved.summaries.count ? summary_answer(&saved.summaries, shown, saved.summaries.count > 1)
                              : &(struct answer){.title = "An empty shard"};
    if (presentation.format == FORMAT_CSV && !presentation.table && answer->tables.count)
        presentation.table = answer->tables.at[shown]->name;
    if (!answer->tables.count)
        presentation.table = NULL;
    return present_answer(&call, &presentation, answer, put_json, &saved) ? exit_code_of(&tally)
                                                                          : call.exit_code;
}

const struct command SUMMARY_COMMAND = {
    "summary", "PATH...", "Show where the time went: steps, operators, APIs, collectives and gaps",
    run};
