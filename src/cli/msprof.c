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
    const char *input, *rule, *reports, *model, *iteration, *iterations;
    unsigned export, analyze, parse, query, clear, database_only, as_json;
    uint64_t model_id, first, count;
    bool names_action, gzip;
};

#define SWITCH(place) .choices = "off|on", .choice = (place)
#define ACTION(flags, action) .is_given = &(flags).names_action, SWITCH(&(flags).action)
#define ID(place) .whole = (place), .most = UINT32_MAX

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
    if (!given->model && !given->iteration && !given->iterations)
        return true;
    if (!given->model || !given->iteration)
        return usage_error(call, "--model-id and --iteration-id must be given together");
    *window =
        (struct window_request){.kind = WINDOW_STEPS,
                                .text = format_text("--model-id %" PRIu64 " --iteration-id %" PRIu64
                                                    " --iteration-count %" PRIu64,
                                                    given->model_id, given->first, given->count),
                                .first_step = given->first,
                                .last_step = given->first + given->count - 1,
                                .of_model = true,
                                .model = (uint32_t)given->model_id};
    return true;
}

static bool check_actions(struct invocation *call, const struct msprof_flags *given)
{
    if (!given->export && !given->analyze && !given->parse && !given->query)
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

static enum exit_code run(struct invocation *call)
{
    struct export_job job = {.as_msprof = true, .print = print_result};
    struct msprof_flags given = {.count = 1};
    bool block_dim = environment_wants_block_dim();
    const struct option_spec options[] = {
        {"--export=on", "write the timeline, the CSVs and the database", ACTION(given, export)},
        {"--analyze=on", "write the communication analysis", ACTION(given, analyze)},
        {"--query=on", "list the devices, the models and their iterations", ACTION(given, query)},
        {"--parse=on", "the same: there is no stage between raw data and outputs",
         ACTION(given, parse)},
        {"--output=PATH", "the input: a capture, or a folder above captures",
         .given = &given.input},
        {"--type=TYPE", "text(which will also export the database) or db", .choices = "text|db",
         .choice = &given.database_only},
        {"--rule=RULE,...", "communication, communication_matrix (default: both)",
         .given = &given.rule},
        {"--summary-format=FORMAT", "csv (default) or json", .choices = "csv|json",
         .choice = &given.as_json},
        {"--reports=FILE", "the timeline's layers, as in reports_sample_config.json",
         .given = &given.reports},
        {"--model-id=N", "only an iteration of this model; 4294967295 for steps", &given.model,
         ID(&given.model_id)},
        {"--iteration-id=N", "that iteration", &given.iteration, ID(&given.first)},
        {"--iteration-count=N", "so many iterations from there (default 1)", &given.iterations,
         ID(&given.count), .least = 1},
        {"--clear=on", "no effect: no intermediate files are left", SWITCH(&given.clear)},
        {"--python-path=PATH", "no effect: no Python is used", .given = NULL},
        BLOCK_DIM_OPTION(&block_dim),
        {"--gzip", "refused: msprof's callers cannot read compressed files",
         .is_given = &given.gzip},
        {"-o, --out-dir=DIR", "write there, and never into the input", .given = &job.out_dir},
        JOBS_OPTION,
        QUIET_OPTION,
        {0}};
    for (int i = 1; i < call->argc; i++)
        if (is_among(call->argv[i], COLLECTING_FLAGS) && !refuse_collecting(call, call->argv[i]))
            return call->exit_code;
    if (!parse_options(call, options, 0, ANY_NUMBER) ||
        (call->inputs.paths.count && !given.names_action &&
         !refuse_collecting(call,
                            format_text("a program to run (%s)", call->inputs.paths.at[0]))) ||
        !need_operands(call, 0, 0) || !check_actions(call, &given) ||
        !option_iterations(call, &given, &call->inputs.window) ||
        !option_rules(call, given.rule, &job.analysis))
        return call->exit_code;
    job.export = (struct export_options){.text = given.export && !given.database_only,
                                         .database = given.export,
                                         .tables_as_json = given.as_json,
                                         .block_dim = block_dim};
    job.analysis.text = given.analyze && !given.database_only;
    job.analysis.database = given.analyze;
    job.lists_models = given.query || given.parse;
    job.is_drop_in = same_text(program_invocation_short_name, "msprof");
    job.is_quiet = is_quiet();
    const char *problem =
        given.reports ? read_hidden_layers(given.reports, &job.export.hidden_layers) : NULL;
    if (problem) {
        print_problem(SEVERITY_ERROR, format_text("%s: %s", given.reports, problem));
        return EXIT_NOTHING;
    }
    array_push(&call->inputs.paths, given.input);
    call->inputs.sources = SOURCES_RAW;
    run_export_job(&call->inputs, &job);
    /* The frameworks discard everything unless the status is 0. */
    return exit_code_of(&call->inputs) == EXIT_NOTHING ? EXIT_NOTHING : EXIT_COMPLETE;
}

const struct command MSPROF_COMMAND = {
    .name = "",
    .operands = "--export=on|--analyze=on|--query=on|--parse=on --output=PATH",
    .purpose = "Parse with msprof's own flags",
    .run = run};
