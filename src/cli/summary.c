/* msprof-parse summary PATH... */
#include "pipeline/summary.h"
#include "base/texts.h"
#include "cli/answering.h"
#include "cli/selection.h"
#include "io/files.h"
#include "io/single_file.h"

enum { ROWS_ON_SCREEN = 5 };

/* Under a scheduler all shards run one command, so each needs a name of its own. */
static bool save(struct inputs *inputs, const struct answer *answer, const char *folder)
{
    struct buffer text = {0};
    diagnostic_list problems = {0};
    put_answer_json(&text, answer);
    const char *name = inputs->shard_count
                           ? format_text("summary_%zu_of_%zu.json", (size_t)inputs->shard_index,
                                         (size_t)inputs->shard_count)
                           : "summary.json";
    bool written = write_file(path_join(folder, name), &text, &problems);
    tell_diagnostics(inputs, "", &problems);
    return written;
}

static size_t gaps_needed(const struct presentation *presentation)
{
    if (presentation->xlsx || (presentation->table && same_text(presentation->table, "gaps")))
        return SIZE_MAX;
    bool is_saved = presentation->format == FORMAT_JSON && !presentation->top_given;
    return is_saved ? GAPS_SAVED : most_rows_on_screen(presentation);
}

static enum exit_code run(struct invocation *call)
{
    struct presentation presentation = {.top = ROWS_ON_SCREEN};
    const char *out_dir = NULL;
    unsigned grouping = 0;
    struct summary_request request = {0};
    const struct option_spec options[] = {
        {"--by=KEY", "group operators by name (default), type or shape",
         .choices = "name|type|shape", .choice = &grouping},
        PRESENTATION_OPTIONS(&presentation),
        {"-o, --out-dir=DIR", "save the JSON there, named for the shard, and print nothing",
         .given = &out_dir},
        PEAK_OPTIONS(&request),
        WINDOW_OPTIONS,
        SHARD_OPTION,
        JOBS_OPTION,
        QUIET_OPTION,
        {0}};
    if (!parse_options(call, options, 1, ANY_NUMBER))
        return call->exit_code;
    if (out_dir && (presentation.table || presentation.xlsx ||
                    (presentation.format_given && presentation.format != FORMAT_JSON))) {
        usage_error(call, "-o saves JSON, and takes no --table, --xlsx or other --format");
        return call->exit_code;
    }
    if (out_dir)
        presentation.format = FORMAT_JSON;
    request.shown = SUMMARY_BY_NAME + grouping;
    request.most_gaps = gaps_needed(&presentation);
    request.most_rows = presentation.top_given ? presentation.top : SIZE_MAX;
    request.table = presentation.table;
    request.saves_all =
        presentation.xlsx || (presentation.format == FORMAT_JSON && !presentation.table);
    const struct answer *answer = answer_summary(&call->inputs, request);
    if (!answer)
        return EXIT_NOTHING;
    if (out_dir)
        return save(&call->inputs, answer, out_dir) ? exit_code_of(&call->inputs) : EXIT_NOTHING;
    if (presentation.format == FORMAT_CSV && !presentation.table && answer->tables.count)
        presentation.table = answer->tables.at[request.shown]->name;
    if (!answer->tables.count)
        presentation.table = NULL;
    return present_answer(call, &presentation, answer);
}

const struct command SUMMARY_COMMAND = {
    .name = "summary",
    .operands = "PATH...",
    .purpose = "Show where the time went: steps, operators, APIs, collectives and gaps",
    .run = run};
