#include "read/decode/decode.h"

#include "base/parallel.h"
#include "read/decode/device/task_pairs.h"
#include "read/decode/kinds.h"

#define ADDRESS_OF(name) &(name),
const struct kind *const KINDS[] = {EACH_KIND(ADDRESS_OF) NULL};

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

static void run_decoder(void *jobs, size_t index)
{
    struct decoder_run *job = &((job_list *)jobs)->at[index];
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
    if (kind->finish)
        kind->finish(decoding);
}

static job_list plan_jobs(const struct capture *capture, struct decoding shared, enum pass pass,
                          struct piece_choice *choice)
{
    job_list jobs = {0};
    for (const struct kind *const *kind = KINDS; *kind; kind++) {
        array_each (folder, &capture->folders) {
            bool present = false;
            array_each (stream, &folder->streams)
                present = present || kind_reads(*kind, shared.setup, folder, stream);
            if (!present || (*kind)->pass != pass)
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
        "compact.stream_sq_info",    "compact.task_track_v2", "compact.capture_stream_info_v2",
        "compact.memcpy_ext_info",   "compact.memset_info",   "compact.memmng_info",
        "additional.data_format_dic"};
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

/* A dictionary is missing only if a record refers to it. */
static void check_dictionary(const struct kind *kind, uint64_t unknown, struct records *records,
                             diagnostic_list *diagnostics)
{
    bool present = false;
    array_each (tally, &records->tallies)
        present |= tally->decoded && same_text(tally->kind, kind->stems[0]);
    const char *file = format_text("host/data/unaging.%s.slice_0", kind->stems[0]);
    if (present) {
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

static void run_jobs(job_list *jobs, struct decoding *total, diagnostic_list *diagnostics)
{
    struct records *records = total->records;
    parallel_for(jobs->count, run_decoder, jobs);
    array_each (job, jobs) {
        const struct decoding *done = &job->decoding;
        diagnostics_append(diagnostics, &done->diagnostics);
        array_each (series, &done->series)
            array_push(&records->series, *series);
        array_each (tally, &job->tallies)
            array_push(&records->tallies, *tally);
        total->unknown_names += done->unknown_names;
        total->unknown_types += done->unknown_types;
        total->latest = MAX(total->latest, done->latest);
        records->host_damaged |=
            !done->device && diagnostics_reach(&done->diagnostics, SEVERITY_WARNING);
    }
}

struct decoding decode_capture(struct capture *capture, struct profile *profile,
                               struct records *records, struct piece_choice *choice)
{
    struct setup *setup = &profile->setup;
    diagnostic_list *diagnostics = &profile->diagnostics;
    struct dictionaries *dictionaries = memory_zeroed(1, sizeof *dictionaries);
    struct decoding total = {setup, NULL, &profile->texts, dictionaries, .records = records};
    const struct decoding shared = total;
    records->devices = memory_zeroed(setup->devices.count, sizeof *records->devices);
    map_put(&dictionaries->names, 0, text_add(&profile->texts, "0"));
    array_each (folder, &capture->folders)
        if (folder->device != NO_INDEX && !folder->device_anchored)
            anchor_to_first_task(folder, setup);
    for (enum pass pass = PASS_FIRST; pass <= PASS_LAST; pass++) {
        job_list jobs = plan_jobs(capture, shared, pass, choice);
        run_jobs(&jobs, &total, diagnostics);
    }
    check_dictionary(&NAME_DICTIONARY, total.unknown_names, records, diagnostics);
    check_dictionary(&TYPE_DICTIONARY, total.unknown_types, records, diagnostics);
    note_undecoded(capture, setup, &records->tallies, diagnostics);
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
    job_list jobs = plan_jobs(capture, total, PASS_MAIN, choice);
    array_keep(job, &jobs, job->kind->place);
    run_jobs(&jobs, &total, &profile->diagnostics);
    return total;
}
