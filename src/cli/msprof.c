/* msprof's own flags, for the scripts and frameworks that call it. */

#include <errno.h>
#include <inttypes.h>

#include "cli/console.h"
#include "cli/options.h"
#include "pipeline/export.h"

static const char PARSING_FLAGS[] =
    "export output parse query rule summary-format reports model-id "
    "iteration-id iteration-count clear python-path";

static const char COLLECTING_FLAGS[] =
    "application environment storage-limit dynamic pid delay duration ascendcl ge-api runtime-api "
    "task-time task-memory task-trace task-block task-tsfw ai-core aic-mode aic-freq aic-metrics "
    "ai-vector-core aiv-mode aiv-freq aiv-metrics aicpu hccl l2 msproftx mstx-domain-include "
    "mstx-domain-exclude model-execution instr-profiling instr-profiling-freq sys-devices "
    "sys-period "
    "sys-hardware-mem sys-hardware-mem-freq llc-profiling sys-cpu-profiling sys-cpu-freq "
    "sys-profiling sys-sampling-freq sys-pid-profiling sys-pid-sampling-freq sys-io-profiling "
    "sys-io-sampling-freq sys-interconnection-profiling sys-interconnection-freq sys-lp "
    "sys-lp-freq "
    "dvpp-profiling dvpp-freq host-sys host-sys-pid host-sys-usage host-sys-usage-freq";

static bool is_among(const char *word, const char *flags)
{
    name_list names = split_list(flags, " ");
    return starts_with(word, "--") &&
           list_holds(&names, format_text("%.*s", (int)strcspn(word + 2, "="), word + 2));
}

bool is_msprof_flag(const char *word)
{
    return starts_with(word, "--analyze=") || is_among(word, PARSING_FLAGS) ||
           is_among(word, COLLECTING_FLAGS);
}

struct msprof_flags {
    const char *export, *analyze, *parse, *query, *input, *type, *rule, *format, *reports, *model,
        *iteration, *iterations, *clear, *python, *block_dim, *gzip, *jobs, *quiet;
};

struct actions {
    bool export, analyze, parse, query;
};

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

static bool option_iterations(struct invocation *call, const struct msprof_flags *given,
                              struct window_request *window)
{
    uint64_t model = 0, first = 0, count = 1;
    if (!given->model && !given->iteration && !given->iterations)
        return true;
    if (!given->model || !given->iteration)
        return usage_error(call, "--model-id and --iteration-id must be given together");
    if (!option_unsigned(call, "model-id", given->model, 0, UINT32_MAX, &model) ||
        !option_unsigned(call, "iteration-id", given->iteration, 0, UINT32_MAX, &first) ||
        !option_unsigned(call, "iteration-count", given->iterations, 1, UINT32_MAX, &count))
        return false;
    *window = (struct window_request){WINDOW_STEPS,
                                      format_text("--model-id %" PRIu64 " --iteration-id %" PRIu64
                                                  " --iteration-count %" PRIu64,
                                                  model, first, count),
                                      first,
                                      first + count - 1,
                                      true,
                                      .model = (uint32_t)model};
    return true;
}

static bool option_actions(struct invocation *call, const struct msprof_flags *given,
                           struct actions *actions)
{
    bool clears;
    if (!option_switch(call, "export", given->export, &actions->export) ||
        !option_switch(call, "analyze", given->analyze, &actions->analyze) ||
        !option_switch(call, "parse", given->parse, &actions->parse) ||
        !option_switch(call, "query", given->query, &actions->query) ||
        !option_switch(call, "clear", given->clear, &clears))
        return false;
    if (!actions->export && !actions->analyze && !actions->parse && !actions->query)
        return usage_error(
            call, "--output is msprof's name for the input, and needs --export=on, "
                  "--analyze=on, --query=on or --parse=on; to choose where files go, use -o DIR");
    if (!given->input)
        return usage_error(call, "expected --output=PATH, the capture to read");
    return !given->gzip || usage_error(call, "--gzip cannot be used with msprof's own flags, whose "
                                             "callers cannot read compressed files");
}

static bool refuse_collecting(struct invocation *call, const char *word)
{
    return usage_error(call,
                       "%s is for collecting a profile, and msprof-parse only parses: collect "
                       "with CANN's msprof, then use --export=on --output=PATH",
                       word);
}

static enum exit_code run(int argc, char **argv)
{
    struct export_job job = {.as_msprof = true, .print = print_result};
    struct msprof_flags given = {0};
    const struct option_spec options[] = {
        {"export", 0, "on", "write the timeline, the CSVs and the database", &given.export},
        {"analyze", 0, "on", "write the communication analysis", &given.analyze},
        {"query", 0, "on", "list the devices, the models and their iterations", &given.query},
        {"parse", 0, "on", "the same: there is no stage between raw data and outputs",
         &given.parse},
        {"output", 0, "PATH", "the input: a capture, or a folder above captures", &given.input},
        {"type", 0, "TYPE", "text(which will also export the database) or db", &given.type},
        {"rule", 0, "RULE,...", "communication, communication_matrix (default: both)", &given.rule},
        {"summary-format", 0, "FORMAT", "csv (default) or json", &given.format},
        {"reports", 0, "FILE", "the timeline's layers, as in reports_sample_config.json",
         &given.reports},
        {"model-id", 0, "N", "only an iteration of this model; 4294967295 for steps", &given.model},
        {"iteration-id", 0, "N", "that iteration", &given.iteration},
        {"iteration-count", 0, "N", "so many iterations from there (default 1)", &given.iterations},
        {"clear", 0, "on", "no effect: no intermediate files are left", &given.clear},
        {"python-path", 0, "PATH", "no effect: no Python is used", &given.python},
        BLOCK_DIM_OPTION(&given.block_dim),
        {"gzip", 0, NULL, "refused: msprof's callers cannot read compressed files", &given.gzip},
        {"out-dir", 'o', "DIR", "write there, and never into the input", &job.out_dir},
        JOBS_OPTION(&given.jobs),
        QUIET_OPTION(&given.quiet),
        {0}};
    struct invocation call = {.command = &MSPROF_COMMAND};
    struct actions actions;
    unsigned database_only = 0, as_json = 0;
    for (int i = 1; i < argc; i++)
        if (is_among(argv[i], COLLECTING_FLAGS) && !refuse_collecting(&call, argv[i]))
            return call.exit_code;
    if (!parse_options(&call, argc, argv, options) ||
        (call.inputs.paths.count && !given.export && !given.analyze && !given.query &&
         !given.parse &&
         !refuse_collecting(&call,
                            format_text("a program to run (%s)", call.inputs.paths.at[0]))) ||
        !need_operands(&call, 0, 0) || !option_actions(&call, &given, &actions) ||
        !option_choice(&call, "type", given.type, "text|db", &database_only) ||
        !option_choice(&call, "summary-format", given.format, "csv|json", &as_json) ||
        !option_iterations(&call, &given, &call.inputs.window) ||
        !option_rules(&call, given.rule, &job.analysis) || !option_jobs(&call, given.jobs))
        return call.exit_code;
    be_quiet(given.quiet);
    job.export = (struct export_options){.text = actions.export && !database_only,
                                         .database = actions.export,
                                         .tables_as_json = as_json,
                                         .block_dim = wants_block_dim(given.block_dim)};
    job.analysis.text = actions.analyze && !database_only;
    job.analysis.database = actions.analyze;
    job.lists_models = actions.query || actions.parse;
    job.is_drop_in = same_text(program_invocation_short_name, "msprof");
    job.is_quiet = given.quiet;
    const char *problem =
        given.reports ? read_hidden_layers(given.reports, &job.export.hidden_layers) : NULL;
    if (problem) {
        print_problem(SEVERITY_ERROR, format_text("%s: %s", given.reports, problem));
        return EXIT_NOTHING;
    }
    array_push(&call.inputs.paths, given.input);
    call.inputs.sources = SOURCES_RAW;
    run_export_job(&call.inputs, &job);
    /* The frameworks discard everything unless the status is 0. */
    return exit_code_of(&call.inputs) == EXIT_NOTHING ? EXIT_NOTHING : EXIT_COMPLETE;
}

const struct command MSPROF_COMMAND = {
    "", "--export=on|--analyze=on|--query=on|--parse=on --output=PATH",
    "Parse with msprof's own flags", run};
