/* msprof-parse diff BASE NEW */
#include "analyze/diff.h"

#include <math.h>

#include "cli/answering.h"
#include "cli/console.h"
#include "cli/ranks.h"
#include "io/table_text.h"
#include "tools/optune/durations.h"

enum { ROWS_ON_SCREEN = 15 };

/* One rank, on which each operator ran once, for the mean of its launches. */
static struct job read_tuning_job(const char *path, struct texts *texts, struct tally *tally)
{
    diagnostic_list problems = {0};
    operator_duration_list durations = read_operator_durations(path, &problems);
    struct job job = {.texts = texts};
    struct rank rank = blank_rank(path, FROM_TUNING);
    struct map place_of_name = {0};
    array_each (launch, &durations) {
        if (isnan(launch->duration_us)) {
            diagnose(&problems, SEVERITY_WARNING, launch->path,
                     "holds no duration, and is left out");
            continue;
        }
        text_id name = text_add(texts, launch->name);
        struct rank_operator *op = map_element(&place_of_name, name, &rank.operators,
                                               (struct rank_operator){name, .shape = TEXT_NA});
        op->total_us += (launch->duration_us - op->total_us) / ++op->count;
        rank.chip = launch->soc ? text_add(texts, launch->soc) : rank.chip;
    }
    array_each (op, &rank.operators) {
        op->count = 1;
        rank.kernel_us += op->total_us;
    }
    rank.number_is_made_up = true;
    if (rank.operators.count)
        array_push(&job.ranks, rank);
    print_diagnostics("", &problems);
    tally->complete += job.ranks.count;
    tally->failed += diagnostics_reach(&problems, SEVERITY_WARNING);
    return job;
}

static bool is_of_tuning(const struct job *job)
{
    return job->ranks.at && job->ranks.at[0].source == FROM_TUNING;
}

static bool has_work(const struct job *job)
{
    array_each (rank, &job->ranks)
        if (rank->kernel_us > 0 || rank->steps.count)
            return true;
    return false;
}

/* False after printing why there is nothing to compare: a gate must not pass on an empty side. */
static bool read_side(struct job *job, const char *path, const struct window_request *window,
                      struct texts *texts, struct tally *tally)
{
    struct tally own = {0};
    if (is_folder(path) || !is_tuning_input(path))
        *job = gather_job(&(name_list){&path, 1, 1}, window, texts, &own);
    if (!job->ranks.count && !own.failed && is_tuning_input(path))
        *job = read_tuning_job(path, texts, &own);
    if (!job->ranks.count)
        report_no_ranks(path, &own);
    else if (!has_work(job))
        print_problem(SEVERITY_ERROR,
                      format_text("%s: no kernel ran, so there is nothing to compare", path));
    *tally = (struct tally){tally->complete + own.complete, tally->partial + own.partial,
                            tally->failed + own.failed};
    return has_work(job);
}

static void put_json(struct json *json, const void *context)
{
    const struct diff *diff = context;
    json->open_depth = 2;
    json_bool(json, "failed", diff->failed);
    json_text(json, "metric", diff->metric);
    json_real(json, "base_us", diff->base_us, 3);
    json_real(json, "new_us", diff->new_us, 3);
    json_real(json, "change_percent", diff->change_percent, 3);
    json_cell(
        json, "rank",
        &(struct cell){diff->rank == NO_RANK ? CELL_NONE : CELL_INTEGER, .integer = diff->rank});
    json_texts(json, "culprits", &diff->culprits);
    json_texts(json, "warnings", &diff->warnings);
    json_texts(json, "verdict", &diff->answer.verdict);
    json_table(json, "totals", diff->answer.tables.at[DIFF_TOTALS], SIZE_MAX);
    json_table(json, "operators", diff->answer.tables.at[DIFF_OPERATORS], SIZE_MAX);
}

/* The verdict heads a table for people; with other output it would be lost. */
static void print_aside(const struct presentation *presentation, const struct diff *diff)
{
    if (presentation->format == FORMAT_TABLE && !presentation->table)
        return;
    for (uint32_t i = 0; diff->failed && i < diff->answer.verdict.count - diff->warnings.count; i++)
        print_problem(SEVERITY_ERROR, diff->answer.verdict.at[i]);
}

static enum exit_code run(int argc, char **argv)
{
    struct presentation presentation = {.top = ROWS_ON_SCREEN};
    struct selection selection = {0};
    const char *whole = NULL, *single = NULL, *floor = NULL, *jobs = NULL, *quiet = NULL;
    const struct option_spec options[] = {
        {"fail-above", 0, "PERCENT", "exit 4 if time per step, or else kernel time, grew more",
         &whole},
        {"fail-op-above", 0, "PERCENT", "exit 4 if a single operator grew more", &single},
        {"noise-floor", 0, "PERCENT", "of the whole: smaller changes never fail (default 0.5)",
         &floor},
        PRESENTATION_OPTIONS(&presentation),
        WINDOW_OPTIONS(&selection),
        JOBS_OPTION(&jobs),
        QUIET_OPTION(&quiet),
        {0}};
    struct invocation call = {.command = &DIFF_COMMAND};
    struct gates gates = {NAN, NAN, 0.5};
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 2, 2) ||
        !option_real(&call, "fail-above", whole, &gates.whole) ||
        !option_real(&call, "fail-op-above", single, &gates.single_operator) ||
        !option_real(&call, "noise-floor", floor, &gates.noise_floor) ||
        !option_presentation(&call, &presentation) || !option_selection(&call, &selection) ||
        !option_jobs(&call, jobs))
        return call.exit_code;
    be_quiet(quiet);
    struct tally tally = {0};
    struct texts *texts = new_texts();
    struct job base = {0}, new = {0};
    if (!read_side(&base, call.operands.at[0], &selection.window, texts, &tally) ||
        !read_side(&new, call.operands.at[1], &selection.window, texts, &tally))
        return EXIT_NOTHING;
    if (is_of_tuning(&base) != is_of_tuning(&new)) {
        print_problem(SEVERITY_ERROR,
                      "the files of msprof op can only be compared with each other");
        return EXIT_NOTHING;
    }
    struct diff diff = compare_jobs(&base, &new, gates);
    array_each (warning, &diff.warnings)
        print_problem(SEVERITY_WARNING, *warning);
    print_aside(&presentation, &diff);
    if (!present_answer(&call, &presentation, &diff.answer, put_json, &diff))
        return call.exit_code;
    return diff.failed ? EXIT_THRESHOLD : exit_code_of(&tally);
}

const struct command DIFF_COMMAND = {
    "diff", "BASE NEW",
    "Rank what changed between two captures, jobs or saved summaries, and gate on it", run};
