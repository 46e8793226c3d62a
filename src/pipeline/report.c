#include "pipeline/report.h"

#include <inttypes.h>

#include "analyze/cluster/cluster.h"
#include "base/words.h"
#include "io/table_text.h"
#include "pipeline/command_text.h"
#include "pipeline/ranks.h"
#include "pipeline/report_devices.h"
#include "report/grid.h"
#include "report/summary.h"

enum { ROWS_ON_PAGE = 1000, RANKS_ON_PAGE = 5000, FINDINGS_ON_PAGE = 100 };

static bool has_work(const struct job *job)
{
    array_each (rank, &job->ranks)
        if (rank->operators.count || rank->steps.count || rank->links.count ||
            rank->arrivals.count || step_duration(&rank->whole) > 0)
            return true;
    return false;
}

static const char *rank_label(const struct job *job, const struct rank *rank)
{
    bool is_device = rank->number_is_made_up && rank->number == rank->device && !has_work(job);
    const char *name =
        rank->label ? rank->label
                    : format_text("%s %" PRId64, is_device ? "Device" : "Rank", rank->number);
    for (int side = -1; side <= 1; side += 2) { /* those of one name lie side by side */
        uint32_t place = array_index(&job->ranks, rank) + (uint32_t)side;
        const struct rank *other = place < job->ranks.count ? &job->ranks.at[place] : NULL;
        if (other &&
            (rank->label ? same_text(other->label, rank->label) : other->number == rank->number))
            return format_text("%s, %s device %" PRId64, name, text_of(job->texts, rank->host),
                               rank->device);
    }
    return name;
}

/* Captures that share no job have no peers to be held against, nor have devices that ran nothing.
 */
static struct answer *list_side_by_side(const struct job *job)
{
    struct answer *answer = new_answer("Captures side by side");
    if (shares_no_job(job))
        say(&answer->verdict,
            "These %u captures share no job, so each is labelled by its path and none is called "
            "slow. "
            "To compare the time of their calls, use msprof-parse bench.",
            job->ranks.count);
    else
        say(&answer->verdict,
            "No kernel and no collective is recorded on %s, so there is nothing to compare.",
            counted(job->ranks.count, "device"));
    array_each (phrase, &job->left_out)
        leave_out(answer, *phrase);
    struct table *table = add_table(answer, "captures", "Captures",
                                    "label,device,kernels,kernel_us,steps,step_us,computing_us,"
                                    "communication_us,free_us");
    array_each (rank, &job->ranks) {
        double kernels = 0, in_steps = 0;
        array_each (op, &rank->operators)
            kernels += op->is_collective ? 0 : op->count;
        array_each (step, &rank->steps)
            in_steps += step_duration(step);
        add_text(table, rank_label(job, rank));
        add_known(table, rank->device);
        add_real(table, kernels > 0 ? kernels : NAN, 0);
        add_real(table, kernels > 0 ? rank->kernel_us : NAN, 3);
        add_integer(table, rank->steps.count);
        add_real(table, in_steps > 0 ? in_steps / rank->steps.count : NAN, 3);
        for (enum share share = 0; share <= SHARE_IDLE; share++)
            add_real(table, step_duration(&rank->whole) > 0 ? rank->whole.time[share] : NAN, 3);
    }
    return answer;
}

static void add_devices(struct page *page, const struct inputs *inputs,
                        const struct reported_devices *devices, const index_array *slow_ranks)
{
    struct map slow = {0};
    array_each (number, slow_ranks)
        map_put(&slow, *number, 0);
    struct json *json = begin_view(page, "device", "Device");
    json_text(json, "options", options_of(inputs, false));
    json_text(json, "window", options_of(inputs, true) + strlen(options_of(inputs, false)));
    json_bool(json, "is_job", !devices->only && !shares_no_job(&devices->job));
    json_begin_array(json, "devices");
    array_each (device, &devices->all) {
        const struct rank *rank = device->rank;
        json_begin_object(json, NULL);
        json_text(json, "label",
                  rank            ? rank_label(&devices->job, rank)
                  : devices->only ? ""
                                  : format_text("%s (not compared)", device->path));
        json_real(json, "rank", rank && !rank->label ? (double)rank->number : NAN, 0);
        json_bool(json, "is_slow", rank && map_get(&slow, (uint64_t)rank->number) != NO_INDEX);
        json_text(json, "path", device->path);
        json_text(json, "argument", shell_word(device->source));
        json_text(json, "host", overview_text(device, "host"));
        json_text(json, "chip", overview_text(device, "chip"));
        json_cell(json, "device", cell_named(device->overview, 0, "device"));
        json_text(json, "packed", device->packed);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void add_findings(struct page *page, const struct inputs *inputs,
                         const struct reported_devices *devices)
{
    reviewed_list reviewed = {0};
    uint32_t unreviewed = 0;
    array_each (device, &devices->all) {
        if (device->is_reviewed && (device->rank || devices->only))
            array_push(&reviewed, device->review);
        else
            unreviewed++;
    }
    if (!reviewed.count)
        return;
    struct answer *advice = review_answer(&reviewed, 0);
    const struct table *findings = advice->tables.at[REVIEW_FINDINGS];
    if (unreviewed)
        leave_out(advice, format_text("%s, saved as a summary or not compared",
                                      counted(unreviewed, "device")));
    struct json *json = begin_view(page, "findings", advice->title);
    json_text(json, "overall", advice->verdict.at[0]);
    json_texts(json, "caveats", &advice->caveats);
    json_table(json, "findings", findings, FINDINGS_ON_PAGE);
    json_unsigned(json, "total", table_rows(findings));
    json_text(json, "command", command_on_all(inputs, "advise", " --table findings"));
    json_end_object(json);
}

static void add_bare_view(struct page *page, const char *type, const char *title)
{
    json_end_object(begin_view(page, type, title));
}

static void add_job_views(struct page *page, const struct answer *cluster)
{
    struct table *const *tables = cluster->tables.at;
    add_grid_view(page, tables[CLUSTER_STEPS],
                  &(struct grid){.type = "heat_map",
                                 .title = "Each rank's steps against its peers'",
                                 .down = "rank",
                                 .across = "step",
                                 .values = "computing_diff_percent,communication_diff_percent,"
                                           "waiting_diff_percent,free_diff_percent"});
    add_table_view(page, "ranks", tables[CLUSTER_RANKS], RANKS_ON_PAGE);
    add_grid_view(page, tables[CLUSTER_LINKS],
                  &(struct grid){.type = "link_matrix",
                                 .title = "Link bandwidth (GB/s)",
                                 .down = "source",
                                 .across = "destination",
                                 .values = "bandwidth_gb_per_s,diff_percent"});
    add_table_view(page, "table", tables[CLUSTER_SLOW_LINKS], ROWS_ON_PAGE);
}

static void put_json(struct json *json, const void *context)
{
    const struct answer *answer = context;
    json_texts(json, "verdict", &answer->verdict);
}

static void tell_window(struct answer *answer, const struct inputs *inputs,
                        const struct reported_devices *devices)
{
    const char *window = inputs->window.kind != WINDOW_NONE ? inputs->window.text
                         : devices->only ? overview_text(devices->all.at, "window")
                                         : NULL;
    if (!window)
        return;
    name_list rest = answer->verdict;
    answer->verdict = (name_list){0};
    add_caveat(answer, format_text("Only a window is shown: %s.", window));
    array_each (sentence, &rest)
        array_push(&answer->verdict, *sentence);
}

static struct page *make_page(struct inputs *inputs, const struct reported_devices *devices,
                              struct answer *answer, const struct cluster_result *cluster)
{
    struct page *page = page_create(answer, "report_page.js");
    page->command = command_on_all(inputs, cluster ? "cluster" : "summary", " --format json");
    add_findings(page, inputs, devices);
    if (cluster)
        add_job_views(page, answer);
    else if (!devices->only)
        add_table_view(page, "ranks", answer->tables.at[0], RANKS_ON_PAGE);
    if (devices->all.count) {
        add_devices(page, inputs, devices, cluster ? &cluster->slow_ranks : &(index_array){0});
        add_bare_view(page, "timeline", "Timeline");
        add_bare_view(page, "device_tables", "Tables");
    }
    page->command = command_on_all(inputs, "summary", "");
    if (!devices->only ||
        table_rows(inputs->problems) > table_rows(devices->only->tables[SUMMARY_DIAGNOSTICS]))
        add_table_view(page, "table", inputs->problems, ROWS_ON_PAGE);
    return page;
}

struct answer *write_report(struct inputs *inputs, const char *path, double threshold)
{
    diagnostic_list problems = {0};
    struct answer *answer;
    struct cluster_result *cluster = NULL;
    inputs->problems = table_create("problems", "severity,message");
    inputs->problems->title = "Diagnostics of all inputs";
    capture_list captures = captures_under(inputs, false);
    struct reported_devices devices = gather_devices(inputs, captures);
    if (devices.only) {
        answer = summary_answer(&(summary_list){devices.only, 1, 1}, SUMMARY_BY_NAME, false);
        const char *run = captures.at[0].run_relative;
        answer->title =
            format_text("%s: %s", answer->title, run && *run ? run : captures.at[0].relative);
        if (inputs->failed)
            leave_out(answer,
                      format_text("%s that could not be used", counted(inputs->failed, "input")));
    } else if (!devices.job.ranks.count) {
        tell_no_ranks(inputs);
        return NULL;
    } else if (shares_no_job(&devices.job) || !has_work(&devices.job)) {
        answer = list_side_by_side(&devices.job);
    } else {
        cluster = memory_zeroed(1, sizeof *cluster);
        *cluster = analyze_cluster(&devices.job, threshold);
        answer = &cluster->answer;
    }
    tell_window(answer, inputs, &devices);
    bool written = write_page(make_page(inputs, &devices, answer, cluster), path, &problems);
    tell_diagnostics(inputs, "", &problems);
    answer->put_json = put_json;
    answer->source = answer;
    return written ? answer : NULL;
}
