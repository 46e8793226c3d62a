/* msprof-parse op PATH */
#include "cli/answering.h"
#include "cli/console.h"
#include "pipeline/op_answer.h"

enum { DEFAULT_ROWS = 10 };

static enum exit_code present(struct invocation *call, struct presentation presentation,
                              const struct op_results *results)
{
    const struct answer *answer;
    if (presentation.table || presentation.format == FORMAT_CSV)
        answer = op_answer_for_scripts(results, presentation.table ? presentation.table : "");
    else if (presentation.format == FORMAT_JSON)
        answer = op_verdict(results);
    else
        answer = op_answer_for_people(results);
    presentation.xlsx = NULL; /* it takes every table, whatever the screen shows */
    return present_answer(call, &presentation, answer);
}

static enum exit_code run(int argc, char **argv)
{
    struct presentation presentation = {.top = DEFAULT_ROWS};
    const char *view_given = NULL, *html = NULL, *out_dir = NULL, *quiet = NULL;
    const struct option_spec options[] = {
        {"view", 0, "VIEW", "details, timeline, source or cache (default: all that there are)",
         &view_given},
        {"html", 0, "FILE", "also write one self-contained page", &html},
        {"out-dir", 'o', "DIR", "also unpack the blocks, and the timeline as a trace.json",
         &out_dir},
        PRESENTATION_OPTIONS(&presentation),
        QUIET_OPTION(&quiet),
        {0}};
    struct invocation call = {.command = &OP_COMMAND};
    unsigned view = VIEW_COUNT;
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 1, 1) ||
        !option_choice(&call, "view", view_given, "details|timeline|source|cache", &view) ||
        !option_presentation(&call, &presentation))
        return call.exit_code;
    be_quiet(quiet);
    struct op_results results = {.view = view,
                                 .most_rows = presentation.top_given ? presentation.top : SIZE_MAX};
    call.inputs.problems = html ? table_create("problems", "severity,message") : NULL;
    if (!read_op_results(&call.inputs, &results, html))
        return EXIT_NOTHING;
    enum exit_code code = present(&call, presentation, &results);
    if (code == EXIT_USAGE ||
        write_op_outputs(&call.inputs, &results, out_dir, html, presentation.xlsx))
        return code;
    return EXIT_NOTHING;
}

const struct command OP_COMMAND = {
    "op", "PATH", "Read the visualize_data.bin and trace.json of `msprof op` and its simulator",
    run};
