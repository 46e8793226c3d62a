/* msprof-parse op PATH */
#include "cli/answering.h"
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

static enum exit_code run(struct invocation *call)
{
    struct presentation presentation = {.top = DEFAULT_ROWS};
    unsigned view = VIEW_COUNT;
    const char *html = NULL, *out_dir = NULL;
    const struct option_spec options[] = {
        {"--view=VIEW", "details, timeline, source or cache (default: all that there are)",
         .choices = "details|timeline|source|cache", .choice = &view},
        {"--html=FILE", "also write one self-contained page", .given = &html},
        {"-o, --out-dir=DIR", "also unpack the blocks, and the timeline as a trace.json",
         .given = &out_dir},
        PRESENTATION_OPTIONS(&presentation),
        QUIET_OPTION,
        {0}};
    if (!parse_options(call, options, 1, 1))
        return call->exit_code;
    struct op_results results = {.view = view,
                                 .most_rows = presentation.top_given ? presentation.top : SIZE_MAX};
    call->inputs.problems = html ? table_create("problems", "severity,message") : NULL;
    if (!read_op_results(&call->inputs, &results, html))
        return EXIT_NOTHING;
    enum exit_code code = present(call, presentation, &results);
    if (code == EXIT_USAGE ||
        write_op_outputs(&call->inputs, &results, out_dir, html, presentation.xlsx))
        return code;
    return EXIT_NOTHING;
}

const struct command OP_COMMAND = {
    .name = "op",
    .operands = "PATH",
    .purpose = "Read the visualize_data.bin and trace.json of `msprof op` and its simulator",
    .run = run};
