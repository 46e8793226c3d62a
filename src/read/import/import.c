/* Finds the files that ranks can be read from, and tells which belong to one rank. */
#include "read/import/import.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/number.h"
#include "base/parallel.h"
#include "io/mounts.h"
#include "io/walk.h"
#include "read/import/placement.h"

enum format { SUMMARY, DATABASE, STEP_CSV, MATRIX, COMMUNICATION, FORMATS };

/* A folder with inputs. Its metadata is read once, however many ranks it holds. */
struct home {
    const char *folder, *run;
    struct stated_placement stated;
};

/* A saved summary, or the files of one rank. */
struct unit {
    const char *files[FORMATS];
    uint32_t home;
    struct job job;
    diagnostic_list diagnostics;
};

struct search {
    struct walk walk;
    struct interner folders, files;
    struct map unit_of_folder;
    ARRAY(struct unit) units;
    ARRAY(struct home) homes;
    struct texts *texts;
};

static const char *const USUAL_NAMES[FORMATS] = {"", "analysis.db", "step_trace_time.csv",
                                                 "communication_matrix.json", "communication.json"};

static const char *name_of(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static const char *folder_of(const char *path)
{
    return resolved_path(format_text("%.*s.", (int)(name_of(path) - path), path));
}

/* FORMATS for a file in a folder that is none of ours. One that was named is at least tried. */
static enum format format_of(const char *path, bool was_named)
{
    const char *name = name_of(path);
    for (enum format format = DATABASE; format < FORMATS; format++)
        if (same_text(name, USUAL_NAMES[format]))
            return format;
    if (!was_named && !ends_with(name, ".json") && !ends_with(name, ".csv") &&
        !ends_with(name, ".db"))
        return FORMATS;
    char head[4096] = "";
    uint64_t size;
    int descriptor = open_regular(path, &size);
    if (descriptor >= 0 && read_at(descriptor, head, sizeof head - 1, 0) < 0)
        *head = '\0';
    close_descriptor(&descriptor);
    bool has_steps = memmem(head, sizeof head, " StepTraceTime", strlen(" StepTraceTime")) ||
                     ends_with(name, "_analysis.db");
    if (starts_with(head, "SQLite format"))
        return was_named || (has_steps && !starts_with(name, "cluster")) ? DATABASE : FORMATS;
    if (strstr(head, "\"captures\"")) /* its keys may have been sorted since */
        return SUMMARY;
    bool is_json = ends_with(name, ".json") || head[strspn(head, "\xEF\xBB\xBF \t\r\n")] == '{';
    if (is_json) /* an empty one is what a killed shard leaves */
        return was_named || !*head ? SUMMARY : FORMATS;
    return was_named || strstr(name, "step_trace_time") ||
                   strcasestr(head, "Communication(Not Overlapped)")
               ? STEP_CSV
               : FORMATS;
}

static void add_file(struct search *search, const char *path, bool was_named)
{
    enum format format = format_of(path, was_named);
    if (format == FORMATS)
        return;
    const char *folder = folder_of(path), *whole = path_join(folder, name_of(path));
    uint32_t known = search->files.entries.count;
    if (intern(&search->files, whole, strlen(whole)) < known)
        return;
    struct unit fresh = {.home = intern(&search->folders, folder, strlen(folder)),
                         .job.texts = search->texts};
    if (fresh.home == search->homes.count)
        array_push(&search->homes, (struct home){.folder = folder});
    struct unit *unit =
        same_text(name_of(path), USUAL_NAMES[format])
            ? map_element(&search->unit_of_folder, fresh.home, &search->units, fresh)
            : array_add(&search->units, fresh);
    unit->files[format] = path;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void search_path(struct search *search, const char *path, unsigned depth)
{
    name_list names = {0};
    if (enter_folder(&search->walk, path, depth, &names) == VISIT_NO_FOLDER)
        add_file(search, path, depth == 0);
    array_each (name, &names)
        search_path(search, path_join(path, *name), depth + 1);
}

/* The number after the last "rank" in the path, as in rank_3_ascend_pt. */
static int64_t rank_in_path(const char *path)
{
    int64_t rank = NO_RANK;
    for (const char *at = path; (at = strcasestr(at, "rank"));) {
        uint64_t number;
        at += strlen("rank");
        at += *at == '_' || *at == '-';
        if (isdigit((unsigned char)*at) && scan_unsigned(&at, &number) && number < INT32_MAX)
            rank = (int64_t)number;
    }
    return rank;
}

/* HOST_PID_TIME_ascend_pt is the frameworks' default name. */
static text_id host_in_name(struct texts *texts, const char *name)
{
    const char *end = strstr(name, "_ascend_");
    for (int numbers = 0; end && numbers < 2; numbers++) {
        const char *digits = end;
        while (digits > name && isdigit((unsigned char)digits[-1]))
            digits--;
        end = digits < end && digits > name + 1 && digits[-1] == '_' ? digits - 1 : NULL;
    }
    return end ? text_add_bytes(texts, name, (size_t)(end - name)) : TEXT_NA;
}

static void read_home(void *context, size_t index)
{
    struct home *home = &((struct search *)context)->homes.at[index];
    home->stated = read_stated_placement(home->run = home->folder);
    if (!home->stated.is_stated && same_text(name_of(home->folder), "ASCEND_PROFILER_OUTPUT"))
        home->stated = read_stated_placement(home->run = folder_of(home->folder));
}

static void identify(struct rank *rank, const struct home *home, struct texts *texts)
{
    const char *run = home->run;
    if (rank->source != FROM_FRAMEWORK_FILES)
        return;
    rank->number = rank_in_path(name_of(rank->path));
    apply_placement(&home->stated, &rank->number, &rank->placement);
    if (rank->number == NO_RANK)
        rank->number = rank_in_path(name_of(run));
    rank->host = host_in_name(texts, name_of(run));
}

static void report(struct unit *unit, enum format format, const char *problem)
{
    if (problem)
        diagnose(&unit->diagnostics, unit->job.ranks.count ? SEVERITY_WARNING : SEVERITY_ERROR,
                 unit->files[format], problem);
}

static void read_unit(void *context, size_t index)
{
    const struct search *search = context;
    struct unit *unit = &search->units.at[index];
    const char *const *files = unit->files;
    struct job *job = &unit->job;
    if (files[SUMMARY])
        report(unit, SUMMARY, read_saved_summary(files[SUMMARY], job));
    if (files[DATABASE])
        report(unit, DATABASE, read_analysis_database(files[DATABASE], job));
    if (files[STEP_CSV] && !job->ranks.count)
        report(unit, STEP_CSV, read_step_csv(files[STEP_CSV], job));
    if (!files[SUMMARY] && !files[DATABASE] && !files[STEP_CSV]) {
        const char *file = files[COMMUNICATION] ? files[COMMUNICATION] : files[MATRIX];
        array_push(&job->ranks, blank_rank(file, FROM_FRAMEWORK_FILES));
        diagnose(&unit->diagnostics, SEVERITY_NOTE, file,
                 "no step_trace_time.csv is beside it, so computing and idle time are unknown");
    }
    for (enum format format = MATRIX; job->ranks.count && format <= COMMUNICATION; format++) {
        struct rank *rank = &job->ranks.at[0];
        if (files[format] && !(format == MATRIX ? rank->links.count : rank->operators.count))
            report(unit, format, read_communication(files[format], rank, job->texts));
    }
    array_each (rank, &job->ranks)
        identify(rank, &search->homes.at[unit->home], job->texts);
}

void import_ranks(const name_list *paths, const name_list *skipped, struct job *job,
                  diagnostic_list *diagnostics)
{
    struct search search = {.texts = job->texts};
    array_each (folder, skipped)
        enter_folder(&search.walk, *folder, 0, &(name_list){0});
    array_each (path, paths) {
        if (access(located(*path), F_OK) != 0)
            diagnose(diagnostics, SEVERITY_ERROR, *path, system_error(errno));
        else
            search_path(&search, *path, 0);
    }
    parallel_for(search.homes.count, read_home, &search);
    parallel_for(search.units.count, read_unit, &search);
    array_each (unit, &search.units) {
        diagnostics_append(diagnostics, &unit->diagnostics);
        array_each (rank, &unit->job.ranks)
            array_push(&job->ranks, *rank);
        array_each (shard, &unit->job.shards)
            array_push(&job->shards, *shard);
        job->shard_count = MAX(job->shard_count, unit->job.shard_count);
    }
}
