#include "pipeline/finding.h"

#include "io/mounts.h"
#include "read/capture/capture.h"
#include "read/import/runs.h"

static bool has_raw_data(const struct found_capture *found)
{
    struct capture capture;
    if (found->path == found->run)
        return false;
    list_capture(&capture, found->path, &(diagnostic_list){0});
    return capture_bytes(&capture) > 0;
}

static bool tells_of_device(const struct exported_run *run)
{
    for (uint32_t place = 0; place < EXPORTED_FORMATS; place++) {
        unsigned parts = EXPORTED_FORMAT[place]->parts;
        if (run->files[place].count && parts & (PART_KERNEL_DETAILS | PART_STEP_TIMES))
            return true;
    }
    return false;
}

/* Where a capture and exported files lie together, one of the two gives way, by losing its path. */
static void settle_rivals(capture_list *captures, exported_run_list *runs)
{
    struct interner folders = {0};
    ARRAY(index_array) runs_in = {0};
    array_each (run, runs) {
        array_each (part, &run->parts) {
            uint32_t folder = intern_text(&folders, *part);
            while (folder >= runs_in.count)
                array_push(&runs_in, (index_array){0});
            array_push(&runs_in.at[folder], array_index(runs, run));
        }
    }
    for (uint32_t i = 0; runs_in.count && i < captures->count; i++) {
        struct found_capture *capture = &captures->at[i];
        const char *const own[] = {capture->path, capture->run};
        bool gives_way = false;
        for (size_t j = 0; j < COUNT_OF(own) && own[j]; j++) {
            const char *resolved = resolved_path(own[j]);
            uint32_t folder = find_interned(&folders, resolved, strlen(resolved));
            bool is_raw = folder != NO_INDEX && has_raw_data(capture);
            for (uint32_t k = 0; folder != NO_INDEX && k < runs_in.at[folder].count; k++) {
                struct exported_run *run = &runs->at[runs_in.at[folder].at[k]];
                if (is_raw || (capture->path == capture->run && !tells_of_device(run)))
                    run->path = NULL;
                else
                    gives_way = true;
            }
        }
        capture->path = gives_way ? NULL : capture->path;
    }
}

/* A summary that was saved into the folder that it describes would count twice. Comparisons keep
 * it, and choose rank by rank. */
static void drop_saved_beside_others(const name_list *paths, const capture_list *captures,
                                     exported_run_list *runs)
{
    bool has_others =
        captures->count || array_find(run, runs, !run->files[SAVED_SUMMARY_FORMAT_PLACE].count);
    array_each (run, runs)
        if (has_others && run->files[SAVED_SUMMARY_FORMAT_PLACE].count &&
            run->path != paths->at[run->argument])
            run->path = NULL;
}

static const char *unique_place(struct interner *taken, const char *relative)
{
    uint32_t known = taken->entries.count;
    while (intern_text(taken, relative) < known)
        relative = format_text("%s_%u", relative, known);
    return relative;
}

static capture_list join_lists(const capture_list *captures, const exported_run_list *runs)
{
    capture_list all = {0};
    struct interner taken = {0};
    array_each (capture, captures) {
        if (!capture->path)
            continue;
        array_push(&all, *capture);
        intern_text(&taken, capture->relative);
    }
    array_each (run, runs)
        if (run->path)
            array_push(&all, (struct found_capture){.path = run->path,
                                                    .relative = unique_place(&taken, run->relative),
                                                    .exported = run});
    return all;
}

static const char *why_none(const char *path, const char *seems, const char *of_captures)
{
    if (path_status(path, &(struct stat){0}) != 0)
        return of_captures;
    if (!seems && (starts_with(basename(resolved_path(path)), "OPPROF") ||
                   ends_with(path, "visualize_data.bin")))
        return "seems to be from `msprof op`; use `msprof-parse op`";
    if (!is_folder(path))
        return seems ? seems : "neither a capture, an archive nor an exported file that is known";
    return seems ? format_text("no capture here, and nothing that was exported from one; %s", seems)
                 : format_text("%s, or exported results such as kernel_details.csv", of_captures);
}

capture_list find_inputs(const struct inputs *inputs, bool are_required, diagnostic_list *problems)
{
    const name_list *paths = &inputs->paths;
    capture_list captures = {0};
    diagnostic_list of_captures = {0};
    if (inputs->sources == SOURCES_RAW) {
        find_captures(paths, are_required, &captures, problems);
        return captures;
    }
    find_captures(paths, true, &captures, &of_captures);
    /* Shards must agree on the list, whatever the others have written there by now. */
    bool is_raw_first = inputs->sources == SOURCES_RAW_FIRST || inputs->shard_count;
    name_list searched = is_raw_first ? (name_list){0} : *paths;
    array_each (problem, &of_captures)
        if (is_raw_first && problem->severity == SEVERITY_ERROR)
            array_push(&searched, problem->file);
    struct path_finding *findings = memory_zeroed(searched.count, sizeof *findings);
    exported_run_list runs = find_exported_runs(&searched, inputs->encoding, findings);
    if (searched.count && scope_has_failed_read())
        diagnose(problems, SEVERITY_WARNING, "",
                 "a read failed in the search, so inputs may have been mistaken; try again");
    uint32_t next = 0; /* an error is a path without captures, and they come in order */
    array_each (problem, &of_captures) {
        if (problem->severity == SEVERITY_ERROR) {
            while (next + 1 < searched.count && searched.at[next] != problem->file)
                next++;
            const struct path_finding *finding = &findings[next];
            if (finding->has_run || (!are_required && is_folder(problem->file) && !finding->seems))
                continue;
            problem->cause = why_none(problem->file, finding->seems, problem->cause);
        }
        array_push(problems, *problem);
    }
    settle_rivals(&captures, &runs);
    if (are_required)
        drop_saved_beside_others(&searched, &captures, &runs);
    return join_lists(&captures, &runs);
}
