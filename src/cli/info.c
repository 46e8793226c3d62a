/* msprof-parse info PATH... */
#include "pipeline/info.h"
#include "cli/console.h"
#include "cli/selection.h"

static enum exit_code run(struct invocation *call)
{
    unsigned format = FORMAT_TABLE;
    const struct option_spec options[] = {{"--format=FORMAT", "table (default), csv or json",
                                           .choices = "table|csv|json", .choice = &format},
                                          ENCODING_OPTION,
                                          JOBS_OPTION,
                                          QUIET_OPTION,
                                          {0}};
    if (!parse_options(call, options, 1, ANY_NUMBER))
        return call->exit_code;
    struct buffer out = {0};
    put_info(&out, &call->inputs, format, result_width());
    print_result(&out);
    return exit_code_of(&call->inputs);
}

const struct command INFO_COMMAND = {
    .name = "info",
    .operands = "PATH...",
    .purpose = "Show what each capture holds and what is damaged, and write nothing",
    .run = run};
