#include "pipeline/report.h"

#include <inttypes.h>

#include "analyze/cluster/cluster.h"
#include "analyze/overlap.h"
#include "analyze/summary.h"
#include "io/table_text.h"
#include "model/contents.h"
#include "pipeline/ranks.h"
#include "pipeline/summaries.h"
#include "read/capture/capture.h"
#include "report/activity.h"
#include "report/grid.h"
#include "report/summary.h"

enum { ROWS_ON_PAGE = 1000, RANKS_ON_PAGE = 5000 };

/* One device in full. A job's page has it for one rank. */
struct close_up {
    int64_t device; /* or -1 for the first */
    int64_t rank;   /* for a file that holds several, or -1 */
    const struct window_request *window;
    uint32_t devices; /* that its input has */
    summary_list summaries;
    const char *activity; /* the members of that view, as JSON; or NULL */
};

static void look_closely(void *context, const struct loaded_capture *item)
{
    struct close_up *close_up = context;
    const struct profile *profile = item->profile;
    if (!item->loaded || diagnostics_reach(&profile->diagnostics, SEVERITY_ERROR))
        return;
    uint32_t place = 0;
    array_each (device, &profile->devices)
        place =
            device->setup->id == close_up->device ? array_index(&profile->devices, device) : place;
    summary_list summaries = summaries_of(item, close_up->window, ROWS_ON_PAGE);
    for (uint32_t i = 0; i < summaries.count; i++)
        if (cell_number(cell_named(summaries.at[i].tables[SUMMARY_OVERVIEW], 0, "rank")) ==
                (double)close_up->rank &&
            profile->provenance.has_no_tasks)
            place = i;
    close_up->devices = summaries.count;
    if (place >= summaries.count)
        return;
    array_push(&close_up->summaries, copy_summary(&summaries.at[place]));
    if (!profile->devices.count || !profile_has(profile, HAS_START_TIMES))
        return;
    struct buffer text = {0};
    struct overlap overlap = measure_overlap(profile, &profile->devices.at[place]);
    put_activity(&(struct json){&text, .depth = 1, .has_member = true}, profile,
                 &profile->devices.at[place], &overlap.sets[COMPUTING],
                 &overlap.sets[EXPOSED_COMMUNICATION]);
    close_up->activity = buffer_text(&text);
}

static void add_close_up(struct page *page, const struct close_up *close_up, const char *prefix)
{
    static const struct {
        enum summary_table table;
        const char *title;
    } VIEWS[] = {{SUMMARY_STEPS, "Steps"},
                 {SUMMARY_BY_NAME, "Operators by name"},
                 {SUMMARY_BY_TYPE, "Operators by type"},
                 {SUMMARY_BY_SHAPE, "Operators by name and shape"},
                 {SUMMARY_COLLECTIVES, "Collectives"},
                 {SUMMARY_APIS, "API calls"},
                 {SUMMARY_GAPS, "Longest device gaps"},
                 {SUMMARY_DIAGNOSTICS, "Diagnostics"}};
    const struct answer *answer = summary_answer(&close_up->summaries, SUMMARY_BY_NAME, false);
    if (close_up->activity) {
        struct json *json =
            begin_view(page, "activity", format_text("%sDevice activity and counters", prefix));
        put_text(json->out, close_up->activity);
        json_end_object(json);
    }
    for (size_t i = 0; i < COUNT_OF(VIEWS); i++) {
        struct table *table = answer->tables.at[VIEWS[i].table];
        table->title = format_text("%s%s", prefix, VIEWS[i].title);
        add_table_view(page, "table", table, ROWS_ON_PAGE);
    }
}

static void add_job_views(struct page *page, const struct answer *cluster)
{
    struct table *const *tables = cluster->tables.at;
    add_grid_view(page, tables[CLUSTER_STEPS],
                  &(struct grid){"heat_map", "Each rank's steps against its peers'",
                                 "Red took longer than on the peers.", "rank", "step", "step",
                                 "computing_diff_percent,communication_diff_percent,waiting_diff_"
                                 "percent,free_diff_percent"});
    add_grid_view(page, tables[CLUSTER_LINKS],
                  &(struct grid){"link_matrix", "Link bandwidth (GB/s)",
                                 "Red is slower than links like it. The number of a rank that was "
                                 "not profiled is an estimate.",
                                 "source", "destination", "to", "bandwidth_gb_per_s,diff_percent"});
    add_table_view(page, "table", tables[CLUSTER_RANKS], RANKS_ON_PAGE);
    add_table_view(page, "table", tables[CLUSTER_SLOW_LINKS], ROWS_ON_PAGE);
}

/* Captures that share no job have no peers to be held against. */
static struct answer *list_side_by_side(const struct job *job)
{
    struct answer *answer = new_answer("Captures side by side");
    say(&answer->verdict,
        "These %u captures share no job, so each is labelled by its path and none is called slow. "
        "To compare the time of their calls, use msprof-parse bench.",
        job->ranks.count);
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
        add_text(table, rank->label);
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

/* The first slow rank, or else the first. */
static const struct rank *rank_to_show(const struct job *job, const struct cluster_result *cluster)
{
    array_each (rank, &job->ranks)
        if (cluster->slow_ranks.count && rank->number == cluster->slow_ranks.at[0])
            return rank;
    return &job->ranks.at[0];
}

/* NULL after telling why there is none. */
static struct page *make_job_page(struct inputs *inputs, capture_list captures, double threshold,
                                  struct answer **answer)
{
    struct job job = gather_job(inputs, captures, NULL);
    if (!job.ranks.count) {
        tell_no_ranks(inputs);
        return NULL;
    }
    struct cluster_result *cluster = memory_zeroed(1, sizeof *cluster);
    *cluster = analyze_cluster(&job, threshold);
    *answer = shares_no_job(&job) ? list_side_by_side(&job) : &cluster->answer;
    struct page *page = page_create(*answer, "report_page.js");
    const struct rank *rank = rank_to_show(&job, cluster);
    struct close_up close_up = {
        .device = rank->device, .rank = rank->number, .window = &inputs->window};
    if (shares_no_job(&job))
        add_table_view(page, "table", (*answer)->tables.at[0], RANKS_ON_PAGE);
    else
        add_job_views(page, *answer);
    add_table_view(page, "table", inputs->problems, ROWS_ON_PAGE);
    array_each (capture, &captures)
        if (same_text(capture->path, rank->path))
            for_each_capture(inputs, (capture_list){capture, 1, 1},
                             (struct capture_work){
                                 .finish = look_closely, .context = &close_up, .is_repeat = true});
    if (close_up.summaries.count)
        add_close_up(page, &close_up,
                     rank->label ? format_text("%s: ", rank->label)
                                 : format_text("Rank %" PRId64 ": ", rank->number));
    return page;
}

static struct page *make_capture_page(struct inputs *inputs, capture_list captures,
                                      struct answer **answer)
{
    struct close_up close_up = {.device = -1, .rank = -1, .window = &inputs->window};
    for_each_capture(inputs, captures,
                     (struct capture_work){.finish = look_closely, .context = &close_up});
    if (!close_up.summaries.count)
        return NULL;
    struct answer *own = summary_answer(&close_up.summaries, SUMMARY_BY_NAME, false);
    own->title = format_text("%s: %s", own->title, captures.at[0].relative);
    struct page *page = page_create(*answer = own, "report_page.js");
    add_close_up(page, &close_up, "");
    return page;
}

static bool is_one_device(struct inputs *inputs, const capture_list *captures)
{
    struct capture capture;
    if (captures->count != 1)
        return false;
    if (captures->at[0].exported) { /* only reading it tells */
        struct close_up trial = {.device = -1, .rank = -1, .window = &inputs->window};
        for_each_capture(
            inputs, *captures,
            (struct capture_work){.finish = look_closely, .context = &trial, .is_repeat = true});
        return trial.devices == 1;
    }
    list_capture(&capture, captures->at[0].path, &(diagnostic_list){0});
    return capture.folders.count < 2 ||
           (capture.folders.count == 2 && capture.folders.at[0].device == NO_INDEX);
}

static void put_json(struct json *json, const void *context)
{
    const struct answer *answer = context;
    json_texts(json, "verdict", &answer->verdict);
}

struct answer *write_report(struct inputs *inputs, const char *path, double threshold)
{
    diagnostic_list problems = {0};
    struct answer *answer = NULL;
    inputs->problems = table_create("problems", "severity,message");
    inputs->problems->title = "Diagnostics";
    capture_list captures = captures_under(inputs, false);
    struct page *page =
        inputs->paths.count == 1 && !inputs->failed && is_one_device(inputs, &captures)
            ? make_capture_page(inputs, captures, &answer)
            : make_job_page(inputs, captures, threshold, &answer);
    if (!page)
        return NULL;
    bool written = write_page(page, path, &problems);
    tell_diagnostics(inputs, "", &problems);
    answer->put_json = put_json;
    answer->source = answer;
    return written ? answer : NULL;
}
