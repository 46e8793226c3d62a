/* msprof-parse [export] PATH... */
#include "pipeline/export.h"
#include "cli/console.h"
#include "cli/selection.h"

enum type { TYPE_TEXT, TYPE_DATABASE, TYPE_ALL };

static bool option_kinds(struct invocation *call, const char *text, name_list *kinds)
{
    *kinds = split_list(text, ",");
    unsigned place;
    array_each (kind, kinds)
        if (!option_choice(call, "only", *kind, text_kind_choices(), &place))
            return false;
    return true;
}

static enum exit_code run(struct invocation *call)
{
    enum { MOST_MEGABYTES = 1000000 };
    struct export_job job = {.export.block_dim = environment_wants_block_dim(),
                             .print = print_result};
    const char *only = NULL;
    unsigned type = TYPE_TEXT;
    uint64_t megabytes = 0;
    bool analyze = false;
    const struct option_spec options[] = {
        {"-o, --out-dir=DIR", "write there, and never into the input", .given = &job.out_dir},
        {"--type=TYPE", "text (default), db or all", .choices = "text|db|all", .choice = &type},
        {"--only=KIND,...", "of the text, only these: timeline, op_summary, ...", .given = &only},
        {"--analyze", "also write the communication analysis", .is_given = &analyze},
        {"--gzip", "compress the timeline and the CSVs", .is_given = &job.export.gzip},
        {"--perfetto", "also write a timeline that Perfetto draws correctly",
         .is_given = &job.export.perfetto},
        WINDOW_OPTIONS,
        SHARD_OPTION,
        BLOCK_DIM_OPTION(&job.export.block_dim),
        {"--no-slice", "do not cut CSVs at 1,000,000 rows", .is_given = &job.export.whole_csvs},
        {"--slice-size=MB", "cut the timeline into files of at most this size", .whole = &megabytes,
         .least = 1, .most = MOST_MEGABYTES},
        JOBS_OPTION,
        QUIET_OPTION,
        {0}};
    if (!parse_options(call, options, 1, ANY_NUMBER) || !option_kinds(call, only, &job.export.only))
        return call->exit_code;
    if (type == TYPE_DATABASE && (only || job.export.gzip || megabytes)) {
        usage_error(call,
                    "--only, --gzip and --slice-size are for text, which --type db leaves out");
        return call->exit_code;
    }
    job.export.text = type != TYPE_DATABASE;
    job.export.database = type != TYPE_TEXT;
    job.is_quiet = is_quiet();
    job.export.slice_bytes = megabytes * 1000000;
    if (analyze)
        job.analysis = (struct analysis_options){
            .text = job.export.text, .database = true, .times = true, .matrix = true};
    run_export_job(&call->inputs, &job);
    return exit_code_of(&call->inputs);
}

const struct command EXPORT_COMMAND = {
    .name = "export",
    .operands = "PATH...",
    .purpose = "Write the timeline, the CSVs and the database of each capture",
    .run = run};
