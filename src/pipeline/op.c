/* Reads the input of `op`, and writes its files. */
#include "io/mounts.h"
#include "pipeline/op_answer.h"
#include "report/workbook.h"

static void note_lacking_view(struct op_results *results)
{
    array_each (op, &results->tuning.operators)
        if (results->view != VIEW_COUNT && !(*op)->has_view[results->view])
            diagnose_format(&results->tuning.diagnostics, SEVERITY_NOTE, (*op)->files.path,
                            "has no %s view%s", VIEW_NAMES[results->view],
                            shows_view(results, *op, results->view)
                                ? ", only the L2 counters (--table l2)"
                                : "");
}

bool read_op_results(struct inputs *inputs, struct op_results *results, bool for_page)
{
    struct cleanup stop;
    open_inputs(inputs);
    if (is_passed_over(inputs->paths.at[0], 0))
        return false;
    inputs->listener->begin(&stop, 1);
    results->tuning = read_tuning(inputs->paths.at[0], for_page ? READ_FOR_PAGE : READ_VIEWS);
    cleanup_pop(&stop);
    note_lacking_view(results);
    tell_outcome(inputs, "", &results->tuning.diagnostics);
    inputs->complete += results->tuning.operators.count;
    return results->tuning.operators.count;
}

bool write_op_outputs(struct inputs *inputs, const struct op_results *results, const char *out_dir,
                      const char *html, const char *xlsx)
{
    const struct tuning *tuning = &results->tuning;
    diagnostic_list problems = {0};
    if (out_dir)
        unpack_tuning(tuning, out_dir, &problems);
    if (html && spares_inputs(tuning, html, &problems))
        write_op_page(inputs, results, html, &problems);
    if (xlsx && spares_inputs(tuning, xlsx, &problems))
        write_workbook(xlsx, op_answer_for_scripts(results, NULL), &problems);
    tell_diagnostics(inputs, "", &problems);
    return !diagnostics_reach(&problems, SEVERITY_ERROR);
}
