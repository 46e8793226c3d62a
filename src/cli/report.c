/* msprof-parse report PATH... --html FILE */
#include <inttypes.h>

#include "analyze/cluster/cluster.h"
#include "analyze/overlap.h"
#include "analyze/summary.h"
#include "cli/answering.h"
#include "cli/console.h"
#include "cli/ranks.h"
#include "cli/summaries.h"
#include "io/table_text.h"
#include "read/capture/capture.h"
#include "report/activity.h"
#include "report/grid.h"

enum { ROWS_ON_PAGE = 1000, RANKS_ON_PAGE = 5000 };

extern const char ASSET_CAPTURE_VIEWS_JS[];

/* One device in full. A job's page has it for one rank. */
struct close_up {
    int64_t device; /* or -1 for the first */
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
    struct summary summary = summarize(profile, item->capture->path, ROWS_ON_PAGE).at[place];
    array_push(&close_up->summaries, copy_summary(&summary));
    if (!profile->devices.count)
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

static void add_job_views(struct page *page, const struct answer *cluster,
                          const struct table *diagnostics)
{
    struct table *const *tables = cluster->tables.at;
    add_grid_view(page, tables[CLUSTER_STEPS],
                  &(struct grid){"heat_map", "Each rank's steps against its peers'",
                                 "Red took longer than on the peers.", "rank", "step", "step",
                                 "computing_diff_percent,communication_diff_percent,waiting_diff_"
                                 "percent,free_diff_percent"});
    add_grid_view(page, tables[CLUSTER_LINKS],
                  &(struct grid){"link_matrix", "Link bandwidth (GB/s)",
                                 "Red is slower than links like it.", "source", "destination", "to",
                                 "bandwidth_gb_per_s,diff_percent"});
    add_table_view(page, "table", tables[CLUSTER_RANKS], RANKS_ON_PAGE);
    add_table_view(page, "table", tables[CLUSTER_SLOW_LINKS], ROWS_ON_PAGE);
    add_table_view(page, "table", diagnostics, ROWS_ON_PAGE);
}

/* The first slow rank, or else the first. */
static const struct rank *rank_to_show(const struct job *job, const struct cluster_result *cluster)
{
    array_each (rank, &job->ranks)
        if (cluster->slow_ranks.count && rank->number == cluster->slow_ranks.at[0])
            return rank;
    return &job->ranks.at[0];
}

struct page_request {
    const name_list *paths;
    const struct window_request *window;
    capture_list captures;
    double threshold;
};

/* NULL after printing why there is none. */
static struct page *make_job_page(const struct page_request *request, const struct answer **answer,
                                  struct tally *tally)
{
    struct table *problems = keep_printed_problems();
    struct job job = gather_job(request->paths, request->window, new_texts(), tally);
    if (!job.ranks.count) {
        report_no_ranks(request->paths->at[0], tally);
        return NULL;
    }
    struct cluster_result *cluster = memory_zeroed(1, sizeof *cluster);
    *cluster = analyze_cluster(&job, request->threshold);
    *answer = &cluster->answer;
    struct page *page = page_create(*answer);
    const struct rank *rank = rank_to_show(&job, cluster);
    struct close_up close_up = {.device = rank->device};
    add_job_views(page, *answer, problems);
    array_each (capture, &request->captures)
        if (same_text(capture->path, rank->path))
            for_each_capture(&(struct capture_work){{capture, 1, 1},
                                                    &program_progress,
                                                    NULL,
                                                    look_closely,
                                                    &close_up,
                                                    request->window});
    if (close_up.summaries.count)
        add_close_up(page, &close_up, format_text("Rank %" PRId64 ": ", rank->number));
    return page;
}

static struct page *make_capture_page(const struct page_request *request,
                                      const struct answer **answer, struct tally *tally)
{
    struct close_up close_up = {.device = -1};
    run_visibly((struct capture_work){request->captures, .finish = look_closely, &close_up,
                                      request->window},
                tally);
    if (!close_up.summaries.count)
        return NULL;
    struct answer *own = summary_answer(&close_up.summaries, SUMMARY_BY_NAME, false);
    own->title = format_text("%s: %s", own->title, request->captures.at[0].relative);
    struct page *page = page_create(*answer = own);
    add_close_up(page, &close_up, "");
    return page;
}

static bool is_one_device(const capture_list *captures)
{
    struct capture capture;
    if (captures->count != 1)
        return false;
    list_capture(&capture, captures->at[0].path, &(diagnostic_list){0});
    return capture.folders.count < 2 ||
           (capture.folders.count == 2 && capture.folders.at[0].device == NO_INDEX);
}

static void put_json(struct json *json, const void *context)
{
    const struct answer *answer = context;
    json_texts(json, "verdict", &answer->verdict);
}

static enum exit_code run(int argc, char **argv)
{
    struct presentation presentation = {0};
    struct selection selection = {0};
    const char *html = NULL, *threshold = NULL, *jobs = NULL, *quiet = NULL;
    const struct option_spec options[] = {{"html", 0, "FILE", "the page to write", &html},
                                          {"format", 0, "FORMAT",
                                           "of the verdict: table (default), csv, json or markdown",
                                           &presentation.format_given},
                                          THRESHOLD_OPTION(&threshold),
                                          WINDOW_OPTIONS(&selection),
                                          JOBS_OPTION(&jobs),
                                          QUIET_OPTION(&quiet),
                                          {0}};
    struct invocation call = {.command = &REPORT_COMMAND};
    struct page_request request = {&call.operands, &selection.window,
                                   .threshold = DEFAULT_THRESHOLD};
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 1, UINT32_MAX) ||
        (!html && !usage_error(&call, "expected --html FILE")) ||
        !option_real(&call, "speed-threshold", threshold, &request.threshold) ||
        !option_presentation(&call, &presentation) || !option_selection(&call, &selection) ||
        !option_jobs(&call, jobs))
        return call.exit_code;
    be_quiet(quiet);
    struct tally tally = {0};
    diagnostic_list problems = {0};
    const struct answer *answer = NULL;
    find_captures(&call.operands, false, &request.captures, &problems);
    bool is_single =
        call.operands.count == 1 && !problems.count && is_one_device(&request.captures);
    struct page *page = (is_single ? make_capture_page : make_job_page)(&request, &answer, &tally);
    if (!page)
        return EXIT_NOTHING;
    array_push(&page->scripts, ASSET_CAPTURE_VIEWS_JS);
    problems.count = 0;
    bool written = write_page(page, html, &problems);
    print_diagnostics("", &problems);
    struct answer verdict = {answer->title, .verdict = answer->verdict};
    if (presentation.format == FORMAT_CSV)
        verdict.tables = answer->tables;
    return written && present_answer(&call, &presentation, &verdict, put_json, answer)
               ? exit_code_of(&tally)
               : EXIT_NOTHING;
}

const struct command REPORT_COMMAND = {
    "report", "PATH... --html FILE", "Write one self-contained page about a capture or a job", run};
