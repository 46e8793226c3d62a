/* msprof-parse info PATH... */
#include "pipeline/info.h"
#include "cli/console.h"
#include "cli/selection.h"

static enum exit_code run(int argc, char **argv)
{
    const char *format = NULL, *encoding = NULL, *jobs = NULL, *quiet = NULL;
    const struct option_spec options[] = {
        {"format", 0, "FORMAT", "table (default), csv or json", &format},
        ENCODING_OPTION(&encoding),
        JOBS_OPTION(&jobs),
        QUIET_OPTION(&quiet),
        {0}};
    struct invocation call = {.command = &INFO_COMMAND};
    unsigned chosen = FORMAT_TABLE;
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 1, UINT32_MAX) ||
        !option_choice(&call, "format", format, "table|csv|json", &chosen) ||
        !option_encoding(&call, encoding) || !option_jobs(&call, jobs))
        return call.exit_code;
    be_quiet(quiet);
    struct buffer out = {0};
    put_info(&out, &call.inputs, chosen, result_width());
    print_result(&out);
    return exit_code_of(&call.inputs);
}

const struct command INFO_COMMAND = {
    "info", "PATH...", "Show what each capture holds and what is damaged, and write nothing", run};
