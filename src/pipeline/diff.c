#include "pipeline/diff.h"

#include "io/table_text.h"
#include "pipeline/ranks.h"
#include "tools/optune/tuning.h"

/* One rank, on which each operator ran once, for the mean of its launches. */
static struct job read_tuning_job(const char *path, struct texts *texts, struct inputs *inputs)
{
    struct tuning tuning = read_tuning(path, READ_DURATION);
    diagnostic_list problems = tuning.diagnostics;
    struct job job = {.texts = texts};
    struct rank rank = blank_rank(path, FROM_TUNING);
    struct map place_of_name = {0};
    array_each (each, &tuning.operators) {
        const struct tuned_operator *launch = *each;
        if (isnan(launch->duration_us)) {
            diagnose(&problems, SEVERITY_WARNING, launch->files.path,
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
    tell_diagnostics(inputs, "", &problems);
    inputs->complete += job.ranks.count;
    job.is_incomplete = diagnostics_reach(&problems, SEVERITY_WARNING);
    inputs->failed += job.is_incomplete;
    if (job.is_incomplete)
        array_push(&job.left_out, "what is damaged or has no duration");
    return job;
}

static bool is_of_tuning(const struct job *job)
{
    return job->ranks.at && job->ranks.at[0].source == FROM_TUNING;
}

static bool has_work(const struct job *job)
{
    return array_find(rank, &job->ranks, rank->kernel_us > 0 || rank->steps.count);
}

/* `msprof op` leaves a table beside its files that reads as exported kernels, but is not a job. */
static capture_list without_tuning_tables(capture_list found, const char *path)
{
    capture_list others = {0};
    array_each (capture, &found)
        if (!starts_with(basename(capture->path), "OpBasicInfo"))
            array_push(&others, *capture);
    return others.count < found.count && is_tuning_input(path) ? others : found;
}

/* False after telling why there is nothing to compare: a gate must not pass on an empty side. */
static bool read_side(struct job *job, struct inputs *inputs, uint32_t side)
{
    const char *path = inputs->paths.at[side];
    struct inputs own = {{&path, 1, 1}, inputs->window, .listener = inputs->listener};
    own.encoding = inputs->encoding;
    own.problems = inputs->problems;
    open_inputs(&own);
    if (is_folder(path) || !is_tuning_input(path))
        *job =
            gather_job(&own, without_tuning_tables(captures_under(&own, false), path), job->texts);
    if (!job->ranks.count && !own.failed && is_tuning_input(path))
        *job = read_tuning_job(path, job->texts, &own);
    job->path = path;
    if (!job->ranks.count)
        tell_no_ranks(&own);
    else if (!has_work(job))
        tell(inputs, SEVERITY_ERROR,
             format_text("%s: no kernel ran, so there is nothing to compare", path));
    inputs->complete += own.complete;
    inputs->partial += own.partial;
    inputs->failed += own.failed;
    inputs->has_damaged_archive |= own.has_damaged_archive;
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
    json_text(json, "gate", gate_outcome_name(diff->answer.gate));
    json_text(json, "per", diff->per);
    json_text(json, "label", diff->label);
    json_real(json, "low_percent", diff->low_percent, 3);
    json_real(json, "high_percent", diff->high_percent, 3);
    json_bool(json, "limit_in_interval", diff->limit_is_in_interval);
    json_texts(json, "caveats", &diff->answer.caveats);
    for (enum diff_table i = DIFF_PAIRS; i <= DIFF_SIDES; i++)
        json_table(json, diff->answer.tables.at[i]->name, diff->answer.tables.at[i], SIZE_MAX);
}

const struct diff *compare_inputs(struct inputs *inputs, struct gates gates)
{
    struct texts *texts = memory_zeroed(1, sizeof *texts);
    struct job base = {.texts = texts}, new = base;
    texts_init(texts);
    if (!read_side(&base, inputs, 0) || !read_side(&new, inputs, 1))
        return NULL;
    if (is_of_tuning(&base) != is_of_tuning(&new)) {
        tell(inputs, SEVERITY_ERROR, "the files of msprof op can only be compared with each other");
        return NULL;
    }
    struct diff *diff = lasting(compare_jobs(&base, &new, gates));
    if (diff->refusal) {
        tell(inputs, SEVERITY_ERROR, diff->refusal);
        return NULL;
    }
    diff->answer.put_json = put_json;
    diff->answer.source = diff;
    struct inputs unrecorded = {.listener = inputs->listener}; /* the verdict has the warnings */
    array_each (warning, &diff->warnings)
        tell(&unrecorded, SEVERITY_WARNING, *warning);
    return diff;
}
