/* msprof-parse op PATH */
#include "cli/answering.h"
#include "cli/console.h"
#include "cli/op_answer.h"
#include "report/workbook.h"
#include "tools/optune/unpack.h"

enum { DEFAULT_ROWS = 10 };

struct request {
    const char *html, *out_dir;
    struct presentation presentation;
};

static bool write_outputs(const struct request *request, const struct op_results *results)
{
    const struct tuning *tuning = &results->tuning;
    const char *xlsx = request->presentation.xlsx;
    diagnostic_list problems = {0};
    if (request->out_dir)
        unpack_tuning(tuning, request->out_dir, &problems);
    if (request->html && spares_inputs(tuning, request->html, &problems))
        write_op_page(results, request->html, &problems);
    if (xlsx && spares_inputs(tuning, xlsx, &problems))
        write_workbook(xlsx, op_answer_for_scripts(results, NULL), &problems);
    print_diagnostics("", &problems);
    return !diagnostics_reach(&problems, SEVERITY_ERROR);
}

static bool present(struct invocation *call, struct presentation presentation,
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
    return present_answer(call, &presentation, answer, put_op_json, results);
}

static void note_lacking_view(struct op_results *results)
{
    array_each (op, &results->tuning.operators)
        if (results->view != VIEW_COUNT && !(*op)->has_view[results->view])
            diagnose(&results->tuning.diagnostics, SEVERITY_NOTE, (*op)->files.path,
                     format_text("has no %s view%s", VIEW_NAMES[results->view],
                                 shows_view(results, *op, results->view)
                                     ? ", only the L2 counters (--table l2)"
                                     : ""));
}

static enum exit_code run(int argc, char **argv)
{
    struct request request = {.presentation.top = DEFAULT_ROWS};
    const char *view_given = NULL, *quiet = NULL;
    const struct option_spec options[] = {
        {"view", 0, "VIEW", "details, timeline, source or cache (default: all that there are)",
         &view_given},
        {"html", 0, "FILE", "also write one self-contained page", &request.html},
        {"out-dir", 'o', "DIR", "also unpack the blocks, and the timeline as a trace.json",
         &request.out_dir},
        PRESENTATION_OPTIONS(&request.presentation),
        QUIET_OPTION(&quiet),
        {0}};
    struct invocation call = {.command = &OP_COMMAND};
    unsigned view = VIEW_COUNT;
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 1, 1) ||
        !option_choice(&call, "view", view_given, "details|timeline|source|cache", &view) ||
        !option_presentation(&call, &request.presentation))
        return call.exit_code;
    be_quiet(quiet);
    struct cleanup stop;
    start_progress(&stop, 1);
    struct op_results results = {
        read_tuning(call.operands.at[0], request.html ? READ_FOR_PAGE : READ_VIEWS), view,
        request.presentation.top_given ? request.presentation.top : SIZE_MAX};
    cleanup_pop(&stop);
    note_lacking_view(&results);
    print_diagnostics("", &results.tuning.diagnostics);
    if (!results.tuning.operators.count)
        return EXIT_NOTHING;
    if (!present(&call, request.presentation, &results))
        return call.exit_code;
    if (!write_outputs(&request, &results))
        return EXIT_NOTHING;
    return diagnostics_reach(&results.tuning.diagnostics, SEVERITY_WARNING) ? EXIT_PARTIAL
                                                                            : EXIT_COMPLETE;
}

const struct command OP_COMMAND = {
    "op", "PATH", "Read the visualize_data.bin and trace.json of `msprof op` and its simulator",
    run};
