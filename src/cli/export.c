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

static enum exit_code run(int argc, char **argv)
{
    enum { MOST_MEGABYTES = 1000000 };
    struct export_job job = {.print = print_result};
    struct selection selection = {0};
    struct {
        const char *type, *only, *analyze, *gzip, *perfetto, *block_dim, *no_slice, *slice_size,
            *jobs, *quiet;
    } given = {0};
    const struct option_spec options[] = {
        {"out-dir", 'o', "DIR", "write there, and never into the input", &job.out_dir},
        {"type", 0, "TYPE", "text (default), db or all", &given.type},
        {"only", 0, "KIND,...", "of the text, only these: timeline, op_summary, ...", &given.only},
        {"analyze", 0, NULL, "also write the communication analysis", &given.analyze},
        {"gzip", 0, NULL, "compress the timeline and the CSVs", &given.gzip},
        {"perfetto", 0, NULL, "also write a timeline that Perfetto draws correctly",
         &given.perfetto},
        WINDOW_OPTIONS(&selection),
        SHARD_OPTION(&selection),
        BLOCK_DIM_OPTION(&given.block_dim),
        {"no-slice", 0, NULL, "do not cut CSVs at 1,000,000 rows", &given.no_slice},
        {"slice-size", 0, "MB", "cut the timeline into files of at most this size",
         &given.slice_size},
        JOBS_OPTION(&given.jobs),
        QUIET_OPTION(&given.quiet),
        {0}};
    struct invocation call = {.command = &EXPORT_COMMAND};
    unsigned type = TYPE_TEXT;
    uint64_t megabytes = 0;
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 1, UINT32_MAX) ||
        !option_choice(&call, "type", given.type, "text|db|all", &type) ||
        !option_kinds(&call, given.only, &job.export.only) ||
        !option_unsigned(&call, "slice-size", given.slice_size, 1, MOST_MEGABYTES, &megabytes) ||
        !option_selection(&call, &selection) || !option_jobs(&call, given.jobs))
        return call.exit_code;
    if (type == TYPE_DATABASE && (given.only || given.gzip || given.slice_size)) {
        usage_error(&call,
                    "--only, --gzip and --slice-size are for text, which --type db leaves out");
        return call.exit_code;
    }
    be_quiet(given.quiet);
    job.export.text = type != TYPE_DATABASE;
    job.export.database = type != TYPE_TEXT;
    job.export.gzip = given.gzip;
    job.export.perfetto = given.perfetto;
    job.export.block_dim = wants_block_dim(given.block_dim);
    job.is_quiet = given.quiet;
    job.export.whole_csvs = given.no_slice;
    job.export.slice_bytes = megabytes * 1000000;
    if (given.analyze)
        job.analysis = (struct analysis_options){job.export.text, true, true, true};
    run_export_job(&call.inputs, &job);
    return exit_code_of(&call.inputs);
}

const struct command EXPORT_COMMAND = {
    "export", "PATH...", "Write the timeline, the CSVs and the database of each capture", run};
