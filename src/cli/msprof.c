/* msprof's own flags, for the scripts and frameworks that call it. */
#include "cli/console.h"
#include "cli/export_job.h"
#include "cli/options.h"

static bool option_switch(struct invocation *call, const char *name, const char *text, bool *on)
{
    unsigned choice = 0;
    bool valid = option_choice(call, name, text, "off|on", &choice);
    *on = choice;
    return valid;
}

static bool option_rules(struct invocation *call, const char *text,
                         struct analysis_options *analysis)
{
    name_list rules = split_list(text ? text : "communication,communication_matrix", ",");
    array_each (rule, &rules) {
        unsigned is_matrix = 0;
        if (!option_choice(call, "rule", *rule, "communication|communication_matrix", &is_matrix))
            return false;
        *(is_matrix ? &analysis->matrix : &analysis->times) = true;
    }
    return true;
}

static enum exit_code run(int argc, char **argv)
{
    struct export_job job = {0};
    struct {
        const char *export, *analyze, *input, *type, *rule, *gzip, *jobs, *quiet;
    } given = {0};
    const struct option_spec options[] = {
        {"export", 0, "on", "write the timeline, the CSVs and the database", &given.export},
        {"analyze", 0, "on", "write the communication analysis", &given.analyze},
        {"output", 0, "PATH", "the input: a capture, or a folder above captures", &given.input},
        {"type", 0, "TYPE", "text(which will also export the database) or db", &given.type},
        {"rule", 0, "RULE,...", "communication, communication_matrix (default: both)", &given.rule},
        {"gzip", 0, NULL, "refused: msprof's callers cannot read compressed files", &given.gzip},
        {"out-dir", 'o', "DIR", "write there, and never into the input", &job.out_dir},
        JOBS_OPTION(&given.jobs),
        QUIET_OPTION(&given.quiet),
        {0}};
    struct invocation call = {.command = &MSPROF_COMMAND};
    bool exports, analyses;
    unsigned database_only = 0;
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 0, 0) ||
        !option_switch(&call, "export", given.export, &exports) ||
        !option_switch(&call, "analyze", given.analyze, &analyses) ||
        !option_choice(&call, "type", given.type, "text|db", &database_only) ||
        !option_rules(&call, given.rule, &job.analysis) || !option_jobs(&call, given.jobs))
        return call.exit_code;
    const char *problem = !exports && !analyses
                              ? "--output is msprof's name for the input, and needs --export=on or "
                                "--analyze=on; to choose where files go, use -o DIR"
                          : !given.input ? "expected --output=PATH, the capture to read"
                          : given.gzip   ? "--gzip cannot be used with msprof's own flags, whose "
                                           "callers cannot read compressed files"
                                         : NULL;
    if (problem) {
        usage_error(&call, "%s", problem);
        return call.exit_code;
    }
    be_quiet(given.quiet);
    job.export = (struct export_options){.text = exports && !database_only, .database = exports};
    job.analysis.text = analyses && !database_only;
    job.analysis.database = analyses;

    struct tally tally = {0};
    job.captures = captures_under(&(name_list){&given.input, 1, 1}, &tally);
    run_export_job(&job, &tally);
    /* The frameworks discard everything unless the status is 0. */
    return exit_code_of(&tally) == EXIT_NOTHING ? EXIT_NOTHING : EXIT_COMPLETE;
}

const struct command MSPROF_COMMAND = {"", "--export=on|--analyze=on --output=PATH",
                                       "Parse with msprof's own flags", run};
