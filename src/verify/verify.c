#include "verify/verify.h"

#include "analyze/description.h"
#include "base/sort.h"
#include "base/texts.h"
#include "base/words.h"
#include "export/export.h"
#include "io/mounts.h"
#include "io/resources.h"
#include "verify/files.h"
#include "verify/match.h"
#include "verify/privacy.h"

/* Where these have rows in theirs and none in ours, that is a difference, and no lack of ours. */
static const char ALWAYS_WRITTEN[] =
    "Ascend Hardware|HostToDevice*|CANN|Communication|Overlap "
    "Analysis|TASK|COMPUTE_TASK_INFO|TASK_PMU_INFO|"
    "CANN_API|COMMUNICATION_*|MSTX_EVENTS|Comm*|HBM|LLC|DDR|NPU?MEM|NPU_*_MEM|NIC|RoCE|ROCE|PCIe|"
    "PCIE|HCCS|QoS|QOS|SIO|* Usage|HOST_*_USAGE|OSRT_API|OS Runtime API|SAMPLE_PMU_*|Acc PMU|"
    "ACC_PMU|AI Core Utilization|Stars *|MEMCPY_INFO";
static const char FROM_FRAMEWORK[] =
    "Python*|MindSpore|async_npu|PYTORCH_*|STEP_TIME|GC_RECORD|operator_details.csv";
static const char OF_THE_EXPORTER[] = "ENUM_*|META_DATA|HOST_INFO|CONNECTION_IDS";

struct export_check {
    struct reporter reporter;
    const struct profile *profile;
    struct capture_facts facts;
    bool has_excerpts; /* files of the older layout were seen to hold only some iterations */
    struct map shifts_of_export;
    ARRAY(struct clock_shifts) shifts;
};

DEFINE_ORDER(by_part, struct data_row, a->part < b->part)
DEFINE_ORDER(by_device_and_time, struct data_row,
             a->device != b->device ? a->device < b->device : a->time < b->time)

/* A sample, which is never padding. */
static bool is_of_die(const struct dataset *set, const struct data_row *row)
{
    return datum_number(datum_named(set, row, "dieid")) >= 0 ||
           strstr(datum_text(set->lexicon, datum_named(set, row, "name")), " Die ");
}

/* Exporters pad this curve as they like, so only its changes count. Gives the number of rows. */
static uint32_t keep_frequency_changes(const struct dataset *set, struct data_row *rows,
                                       uint32_t count)
{
    uint32_t kept = 0;
    double last = 0;
    sort_items(rows, count, sizeof *rows, by_device_and_time);
    for (uint32_t i = 0; i < count; i++) {
        if (is_of_die(set, &rows[i])) {
            rows[kept++] = rows[i];
            continue;
        }
        const struct datum *mhz = datum_named(set, &rows[i], "mhz");
        double value = datum_number(mhz ? mhz : datum_named(set, &rows[i], "freq"));
        bool is_first = !kept || rows[kept - 1].device != rows[i].device;
        datum_each (datum, set, &rows[i])
            if (is_first && datum->type == DATUM_INSTANT)
                datum->whole = rows[i].time = 0;
        if (is_first || value != last)
            rows[kept++] = rows[i];
        last = value;
    }
    return kept;
}

/* Takes the part's rows from `*next` on. */
static struct part_side take_part(struct dataset *set, uint32_t *next, uint32_t part)
{
    struct data_row *rows = set->rows.count ? &set->rows.at[*next] : NULL;
    uint32_t count = 0;
    for (; rows && *next < set->rows.count && rows[count].part == part; ++*next)
        count++;
    if (count && matches_any("AI Core Freq|AICORE_FREQ", interned(&set->lexicon->texts, part)))
        count = keep_frequency_changes(set, rows, count);
    return (struct part_side){set, rows, count};
}

/* Why we have no rows of a file or a part, or NULL if we should have. */
static const char *why_unwritten(const struct export_check *check, const char *name, bool is_file)
{
    if (matches_any(FROM_FRAMEWORK, name))
        return check->profile->framework.operators.count ? NULL
                                                         : "the framework's raw data is not there";
    name_list kinds = {0};
    list_text_kinds(&kinds);
    bool is_written =
        is_file ? matches_any("msprof.*|trace_view.json|communication*", name) ||
                      list_holds(&kinds, format_text("%.*s", (int)strcspn(name, "."), name))
                : matches_any(ALWAYS_WRITTEN, name);
    return is_written ? NULL : "we write none of this";
}

/* The files of one export share their clocks. */
static struct clock_shifts *shifts_of(struct export_check *check,
                                      const struct exported_output *output)
{
    uint32_t place = output->move << 2 | (uint32_t)output->is_of_run << 1 | output->is_older_layout;
    return map_element(&check->shifts_of_export, pair_key(place, output->age), &check->shifts,
                       (struct clock_shifts){0});
}

static void compare_parts(struct export_check *check, const struct exported_output *output,
                          const char *shown, struct dataset *theirs, struct dataset *ours)
{
    name_list only_ours = {0}, of_exporter = {0};
    array_sort(&theirs->rows, by_part);
    array_sort(&ours->rows, by_part);
    for (uint32_t t = 0, o = 0; t < theirs->rows.count || o < ours->rows.count;) {
        uint32_t part = MIN(t < theirs->rows.count ? theirs->rows.at[t].part : NO_INDEX,
                            o < ours->rows.count ? ours->rows.at[o].part : NO_INDEX);
        struct part_side their_part = take_part(theirs, &t, part),
                         our_part = take_part(ours, &o, part);
        const char *name = interned(&theirs->lexicon->texts, part);
        const char *label =
            *name ? format_text("%s: %s", shown, disclosed(&check->reporter.private, name)) : shown;
        const char *lack = our_part.count || !*name ? NULL : why_unwritten(check, name, false);
        if (matches_any(OF_THE_EXPORTER, name)) {
            if (their_part.count)
                array_push(&of_exporter, name);
        } else if (!their_part.count && *name) {
            array_push(&only_ours, name);
        } else if (lack) {
            report_skipped(&check->reporter, label, lack);
        } else {
            struct part_setting setting = {
                .output = *name ? format_text("%s:%s", output->kind, name) : output->kind,
                .shifts = shifts_of(check, output),
                .facts = &check->facts,
                .is_excerpt = output->is_older_layout};
            struct part_outcome outcome = match_part(setting, their_part, our_part);
            check->has_excerpts |= outcome.is_excerpt;
            report_outcome(&check->reporter, label, theirs, ours, &outcome);
        }
    }
    if (only_ours.count)
        report_skipped(
            &check->reporter, shown,
            format_text("only we write %s", disclosed_list(&check->reporter, &only_ours)));
    if (of_exporter.count)
        report_skipped(&check->reporter, shown,
                       format_text("%s describe the exporter, not the capture",
                                   counted(of_exporter.count, "table")));
}

static const struct exported_output *find_ours(const output_list *made, const char *kind,
                                               bool is_of_run)
{
    return array_find(output, made,
                      same_text(output->kind, kind) && output->is_of_run == is_of_run);
}

/* The frameworks copy some of the capture's outputs, and extend its database. */
static const struct exported_output *counterpart(const output_list *made,
                                                 const struct exported_output *theirs)
{
    const struct exported_output *ours = find_ours(made, theirs->kind, theirs->is_of_run);
    bool is_extended = matches_any("ascend_*_profiler.db", theirs->kind);
    return ours ? ours : find_ours(made, is_extended ? "msprof.db" : theirs->kind, false);
}

static const char *shown_name(const struct export_check *check,
                              const struct exported_output *output)
{
    bool is_usual =
        matches_any(OUTPUT_FOLDER "|" RUN_OUTPUT_FOLDER, output->folder) || !*output->folder;
    const char *name = disclosed(&check->reporter.private, output->kind);
    if (output->age)
        name = format_text("%s of %s", name, output->stamp);
    return output->is_of_run && is_usual ? format_text("framework/%s", name)
           : is_usual                    ? name
                                         : path_join(output->folder, name);
}

/* An export in the older layout has the host's rows and one device's, or the host's alone. */
static void keep_own_side(struct dataset *ours, const struct exported_output *theirs)
{
    if (theirs->is_older_layout && theirs->device != ON_HOST)
        array_keep(row, &ours->rows, row->device == ON_HOST || row->device == theirs->device);
}

static const char *why_not_compared(const struct export_check *check,
                                    const struct exported_output *output, bool is_made)
{
    if (!output->read)
        return "it is no table or timeline that we write";
    if (!is_made)
        return why_unwritten(check, output->kind, true);
    bool is_of_excerpt = output->is_older_layout && check->has_excerpts;
    return is_of_excerpt && ends_with(output->kind, "_statistic.csv")
               ? "its totals are those of one iteration"
               : NULL;
}

/* For the rows of both sides, as measured. */
static uint64_t memory_to_compare(const struct exported_output *output)
{
    enum { FOR_A_BYTE_OF_TEXT = 4, FOR_A_BYTE_OF_DATABASE = 11 };
    uint64_t bytes = 0;
    array_each (path, &output->slices)
        bytes += file_bytes(*path);
    return bytes * (ends_with(output->kind, ".db") ? FOR_A_BYTE_OF_DATABASE : FOR_A_BYTE_OF_TEXT);
}

static void compare_output(struct export_check *check, const struct exported_output *output,
                           const struct exported_output *made)
{
    const char *shown = shown_name(check, output);
    const char *lack = why_not_compared(check, output, made);
    if (lack) {
        report_skipped(&check->reporter, shown, lack);
        return;
    }
    uint64_t needed = memory_to_compare(output);
    if (needed > available_resources("").memory_bytes) {
        report_skipped(&check->reporter, shown,
                       format_text("it would take about %ju MB of memory, which is not free",
                                   (uintmax_t)(needed / 1000000)));
        check->reporter.result->has_unread = true;
        return;
    }
    struct lexicon lexicon = {0};
    struct dataset theirs = {.lexicon = &lexicon}, ours = {.lexicon = &lexicon};
    /* Parts are taken in the order of their texts, and the calls show the host's clock. */
    intern_text(&lexicon.texts, "CANN");
    intern_text(&lexicon.texts, "CANN_API");
    output->read(&theirs, &output->slices, output->device);
    if (made && !theirs.problem)
        made->read(&ours, &made->slices, ON_HOST);
    keep_own_side(&ours, output);
    if (theirs.problem || ours.problem) {
        report_skipped(&check->reporter, shown,
                       format_text("%s cannot be read: %s",
                                   theirs.problem ? "CANN's file" : "our file",
                                   disclosed(&check->reporter.private,
                                             theirs.problem ? theirs.problem : ours.problem)));
        check->reporter.result->has_unread = true;
    } else {
        compare_parts(check, output, shown, &theirs, &ours);
    }
    release_dataset(&theirs);
    release_dataset(&ours);
}

/* Only the formats that there is something to compare with. */
static output_list export_ours(struct profile *profile, const output_list *theirs,
                               const char *scratch, name_list *problems)
{
    struct export_options options = {.text = true, .whole_csvs = true};
    bool has_analysis = false;
    array_each (output, theirs) {
        options.database |= ends_with(output->kind, ".db") && !output->is_analysis;
        has_analysis |= output->is_analysis;
    }
    struct export_place place = {.root = scratch};
    export_profile(profile, place, place, &options);
    if (has_analysis && has_capture(&profile->setup) &&
        !diagnostics_reach(&profile->diagnostics, SEVERITY_ERROR))
        export_analysis(profile, scratch,
                        &(struct analysis_options){
                            .text = true, .database = true, .times = true, .matrix = true});
    return list_outputs(scratch, scratch, problems);
}

static void skip_unmatched(const struct export_check *check, const output_list *theirs,
                           const output_list *made)
{
    name_list names = {0};
    array_each (ours, made) {
        bool is_compared = !ours->read || array_find(output, theirs,
                                                     same_text(output->kind, ours->kind) ||
                                                         counterpart(made, output) == ours);
        if (!is_compared && !list_holds(&names, ours->kind))
            array_push(&names, ours->kind);
    }
    if (names.count)
        report_skipped(&check->reporter, "other files",
                       format_text("only we write %s", disclosed_list(&check->reporter, &names)));
}

static struct capture_facts facts_of(const struct profile *profile)
{
    struct capture_facts facts = {.length_us = to_microseconds(span_duration(profile->setup.span))};
    array_each (device, &profile->devices)
        array_each (task, &device->tasks)
            map_put(&facts.tasks,
                    length_key(task->id.stream, task->id.task, to_nanoseconds(task->duration)), 0);
    return facts;
}

void verify_capture(struct verification *result, struct profile *profile,
                    const struct verified_capture *capture)
{
    struct export_check check = {
        .reporter = {result, capture->label,
                     private_words(&profile->setup, capture->path, capture->run)},
        .profile = profile,
        .facts = facts_of(profile)};
    name_list problems = {0};
    output_list theirs = list_outputs(has_capture(&profile->setup) ? capture->path : NULL,
                                      capture->run, &problems),
                made = {0};
    uint32_t found = theirs.count;
    /* A file of ours that was edited is set aside without its manifest, but keeps our stamp. */
    const char *our_stamp = format_date(profile->setup.span.start, "%Y%m%d%H%M%S");
    array_keep(output, &theirs,
               !output->is_ours && !(output->move && same_text(output->stamp, our_stamp)));
    if (theirs.count < found)
        report_skipped(&check.reporter, theirs.count ? "other files" : NULL,
                       format_text("msprof-parse wrote %s here, as manifest.json says",
                                   counted(found - theirs.count, "output")));
    if (!found && !problems.count)
        report_skipped(&check.reporter, NULL, "no export lies beside the raw data");
    if (theirs.count)
        made = export_ours(profile, &theirs, capture->scratch, &problems);
    array_each (problem, &problems)
        report_skipped(&check.reporter, "other files", *problem);
    result->has_unread |= problems.count > 0;
    if (diagnostics_reach(&profile->diagnostics, SEVERITY_ERROR))
        return;
    array_each (output, &theirs)
        compare_output(&check, output, counterpart(&made, output));
    skip_unmatched(&check, &theirs, &made);
}
