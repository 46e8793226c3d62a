#include "read/decode/decode.h"

#include "base/parallel.h"
#include "io/files.h"
#include "read/decode/device/task_pairs.h"
#include "read/decode/kinds.h"

#define ADDRESS_OF(name) &(name),
const struct kind *const KINDS[] = {EACH_KIND(ADDRESS_OF) NULL};

enum { LARGE_STREAM = 1 << 20 };

struct decoder_run {
    const struct kind *kind;
    struct decoding decoding;
    tally_list tallies;
    struct piece_choice *choice;
};

typedef ARRAY(struct decoder_run) job_list;

static void take_record(void *context, struct cursor record)
{
    struct decoder_run *job = context;
    job->kind->read_record(&job->decoding, record);
}

static void take_line(void *context, char *line, size_t length)
{
    struct decoder_run *job = context;
    job->kind->read_line(&job->decoding, line, length);
}

/* A sparse file of junk has a size too. */
static void expect_records(struct decoder_run *job, const struct data_stream *stream)
{
    const struct kind *kind = job->kind;
    uint8_t first[ADDITIONAL_BYTES];
    if (kind->expect && stream->bytes > LARGE_STREAM &&
        read_start(format_text("%s/data/%s", job->decoding.folder->path, stream->slices.at->name),
                   first, kind->format.size) == (ssize_t)kind->format.size &&
        kind->format.is_record(first))
        kind->expect(&job->decoding, stream->bytes / kind->format.size);
}

static void read_streams(struct decoder_run *job)
{
    const struct kind *kind = job->kind;
    struct decoding *decoding = &job->decoding;
    const struct folder *folder = decoding->folder;
    decoding->state = memory_zeroed(1, kind->state_bytes);
    array_each (stream, &folder->streams) {
        const char *stem = kind_reads(kind, decoding->setup, folder, stream);
        if (!stem)
            continue;
        struct reader *reader = &decoding->reader;
        *reader = (struct reader){folder, stream, &decoding->diagnostics, .loss = kind->loss};
        if (!job->choice)
            expect_records(job, stream);
        if (kind->read_line)
            read_lines(reader, take_line, job);
        else if (job->choice && kind->place)
            read_pieces(job->choice, kind, decoding);
        else
            read_records(reader, kind->format, take_record, job);
        if (!job->tallies.count || !same_text(array_last(&job->tallies)->kind, stem))
            array_push(&job->tallies, (struct kind_tally){folder->name, stem, .decoded = true});
        struct kind_tally *tally = array_last(&job->tallies);
        tally->bytes += stream->bytes;
        tally->records += reader->records;
        tally->skipped += reader->skipped;
    }
}

static void run_decoder(struct decoder_run *job)
{
    struct decoding *decoding = &job->decoding;
    const struct decoding fresh = *decoding;
    read_streams(job);
    if (decoding->met_disorder) {
        *decoding = fresh;
        decoding->expects_disorder = true;
        job->tallies.count = 0;
        read_streams(job);
    }
    if (job->kind->finish)
        job->kind->finish(decoding);
}

static job_list plan_jobs(const struct capture *capture, struct decoding shared,
                          struct piece_choice *choice)
{
    job_list jobs = {0};
    shared.expects_disorder = choice; /* pieces are small, and are counted as they are read */
    for (const struct kind *const *kind = KINDS; *kind; kind++) {
        array_each (folder, &capture->folders) {
            bool present = false;
            array_each (stream, &folder->streams)
                present = present || kind_reads(*kind, shared.setup, folder, stream);
            if (!present)
                continue;
            shared.folder = folder;
            shared.device =
                folder->device == NO_INDEX ? NULL : &shared.records->devices[folder->device];
            array_push(&jobs,
                       (struct decoder_run){.kind = *kind, .decoding = shared, .choice = choice});
        }
    }
    return jobs;
}

/* Newer collectors write these unasked. They repeat what is read elsewhere, or hold what no output
 * of the vendor's has, so nothing is lost that deserves a note. */
static bool is_passed_over(const char *stem)
{
    static const char *const STEMS[] = {
        "compact.stream_sq_info",     "compact.task_track_v2",   "compact.capture_stream_info_v2",
        "compact.memcpy_ext_info",    "compact.memset_info",     "compact.memmng_info",
        "additional.data_format_dic", "additional.ccu_task_info"};
    for (size_t i = 0; i < COUNT_OF(STEMS); i++)
        if (same_text(stem, STEMS[i]))
            return true;
    return false;
}

static void note_undecoded(const struct capture *capture, const struct setup *setup,
                           tally_list *tallies, diagnostic_list *diagnostics)
{
    array_each (folder, &capture->folders) {
        array_each (stream, &folder->streams) {
            const struct kind *const *kind = KINDS;
            while (*kind && !kind_reads(*kind, setup, folder, stream))
                kind++;
            if (*kind)
                continue;
            array_push(tallies,
                       (struct kind_tally){folder->name, stream->stem, .bytes = stream->bytes});
            if (is_passed_over(stream->stem))
                continue;
            diagnose(diagnostics, SEVERITY_NOTE, stream_file(folder, stream),
                     format_text("%s is a kind of data that is not decoded; it is in no output",
                                 stream->stem));
        }
    }
}

static bool has_job(const job_list *jobs, const struct kind *kind)
{
    array_each (job, jobs)
        if (job->kind == kind)
            return true;
    return false;
}

/* A dictionary is missing only if a record refers to it. */
static void check_dictionary(const job_list *jobs, const struct kind *kind, uint64_t unknown,
                             struct records *records, diagnostic_list *diagnostics)
{
    const char *file = format_text("host/data/unaging.%s.slice_0", kind->stems[0]);
    if (has_job(jobs, kind)) {
        diagnose_count(diagnostics, SEVERITY_NOTE, file, unknown,
                       "a record refers to an entry that is not here; its number is shown");
    } else if (unknown) {
        diagnose(diagnostics, SEVERITY_WARNING, file, format_text("missing; %s", kind->loss));
        records->host_damaged = true;
    }
}

static void end_open_spans(struct setup *setup, instant latest)
{
    if (setup->span.end == NO_INSTANT)
        setup->span.end = MAX(latest, setup->span.start);
    array_each (device, &setup->devices)
        if (device->span.end == NO_INSTANT)
            device->span.end = MAX(latest, device->span.start);
}

struct running_pass {
    ARRAY(struct decoder_run *) jobs; /* NULL stands for the work beside them */
    struct work_beside beside;
};

static void run_job(void *argument, size_t index)
{
    const struct running_pass *pass = argument;
    if (pass->jobs.at[index])
        run_decoder(pass->jobs.at[index]);
    else
        pass->beside.run(pass->beside.context);
}

static void run_pass(job_list *jobs, enum pass which, struct work_beside beside,
                     struct decoding *total)
{
    struct running_pass pass = {.beside = beside};
    if (beside.run)
        array_push(&pass.jobs, NULL);
    array_each (job, jobs)
        if (job->kind->pass == which)
            array_push(&pass.jobs, job);
    parallel_for(pass.jobs.count, run_job, &pass);
    array_each (job, jobs) {
        const struct decoding *done = &job->decoding;
        if (job->kind->pass != which)
            continue;
        total->unknown_names += done->unknown_names;
        total->unknown_types += done->unknown_types;
        total->latest = MAX(total->latest, done->latest);
        total->records->host_damaged |=
            !done->device && diagnostics_reach(&done->diagnostics, SEVERITY_WARNING);
    }
    array_release(&pass.jobs);
}

/* The devices' work is listed among the main kinds. */
static void gather_results(const job_list *jobs, struct records *records,
                           diagnostic_list *diagnostics)
{
    for (enum pass pass = PASS_FIRST; pass <= PASS_LAST; pass++) {
        array_each (job, jobs) {
            if ((job->kind->pass == PASS_WORK ? PASS_MAIN : job->kind->pass) != pass)
                continue;
            array_append(diagnostics, &job->decoding.diagnostics);
            array_each (series, &job->decoding.series)
                array_push(&records->series, *series);
            array_each (tally, &job->tallies)
                array_push(&records->tallies, *tally);
        }
    }
}

struct decoding decode_capture(struct capture *capture, struct profile *profile,
                               struct records *records, struct piece_choice *choice,
                               struct work_beside beside)
{
    struct setup *setup = &profile->setup;
    struct dictionaries *dictionaries = memory_zeroed(1, sizeof *dictionaries);
    struct decoding total = {setup, NULL, &profile->texts, dictionaries, .records = records};
    diagnostic_list diagnostics = profile->diagnostics, of_dictionaries = {0};
    records->devices = memory_zeroed(setup->devices.count, sizeof *records->devices);
    map_put(&dictionaries->names, 0, text_add(&profile->texts, "0"));
    array_each (folder, &capture->folders)
        if (folder->device != NO_INDEX && !folder->device_anchored)
            anchor_to_first_task(folder, setup);
    job_list jobs = plan_jobs(capture, total, choice);
    for (enum pass pass = PASS_FIRST; pass <= PASS_LAST; pass++)
        run_pass(&jobs, pass, NOTHING_BESIDE, &total);
    check_dictionary(&jobs, &NAME_DICTIONARY, total.unknown_names, records, &of_dictionaries);
    check_dictionary(&jobs, &TYPE_DICTIONARY, total.unknown_types, records, &of_dictionaries);
    profile->diagnostics = (diagnostic_list){0};
    run_pass(&jobs, PASS_WORK, beside, &total);
    gather_results(&jobs, records, &diagnostics);
    array_append(&diagnostics, &of_dictionaries);
    note_undecoded(capture, setup, &records->tallies, &diagnostics);
    array_append(&diagnostics, &profile->diagnostics);
    profile->diagnostics = diagnostics;
    end_open_spans(setup, total.latest);
    return total;
}

struct decoding decode_piece(const struct capture *capture, const struct decoding *outline,
                             struct profile *profile, struct records *records,
                             struct piece_choice *choice)
{
    struct decoding total = {outline->setup, NULL, &profile->texts, outline->dictionaries,
                             .records = records};
    records->wide_stream_ids = outline->records->wide_stream_ids;
    records->devices = memory_zeroed(1, sizeof *records->devices);
    job_list jobs = plan_jobs(capture, total, choice);
    array_keep(job, &jobs, job->kind->place);
    run_pass(&jobs, PASS_MAIN, NOTHING_BESIDE, &total);
    run_pass(&jobs, PASS_WORK, NOTHING_BESIDE, &total);
    gather_results(&jobs, records, &profile->diagnostics);
    return total;
}
