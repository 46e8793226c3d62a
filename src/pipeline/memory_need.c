#include "pipeline/memory_need.h"

#include "io/files.h"
#include "read/capture/run.h"
#include "read/decode/kinds.h"

enum { PROGRAM_BYTES = 24 << 20 };

/* Of memory for each byte of a file, by what its records become and how long that is kept. */
static double weight_of(const struct kind *kind)
{
    return kind == &API_CALLS        ? 0.8
           : kind == &TASK_TRACK     ? 1.0
           : kind == &STARS_TASK_LOG ? 0.7
           : kind == &STARS_COUNTERS ? 0.3
           : kind->place             ? 0.1
                                     : 0.5;
}

/* A window reads all of the framework's files, but writes less. */
static double bytes_for_framework(const struct workload *load, double share)
{
    double weight = load->heavy_work & WRITES_EXPORT ? 1.5 + 0.6 * share : 1.1;
    return load->run ? weight * (double)framework_bytes(load->run) : 0;
}

uint64_t bytes_needed(const struct workload *load, const struct setup *setup, double share)
{
    const struct capture *capture = load->capture;
    double bytes = 0;
    array_each (folder, &capture->folders)
        array_each (stream, &folder->streams)
            for (const struct kind *const *kind = KINDS; *kind; kind++)
                if (kind_reads(*kind, setup, folder, stream))
                    bytes +=
                        weight_of(*kind) * (double)stream->bytes * ((*kind)->place ? share : 1);
    if (load->heavy_work & LAYS_OUT_SLICES) /* as for Perfetto, or a page */
        bytes *= 2.2;
    return (uint64_t)MIN(PROGRAM_BYTES + bytes + bytes_for_framework(load, share), 1e19);
}

/* When the host made the launch that is that far into its file; NO_INSTANT if that is not known. */
static instant time_at_share(const struct capture *capture, const struct setup *setup, double share)
{
    const struct folder *host = capture->folders.at;
    array_each (stream, &host->streams) {
        if (stream->is_static || !kind_reads(&TASK_TRACK, setup, host, stream))
            continue;
        uint64_t offset = (uint64_t)((double)stream->bytes * share) / COMPACT_BYTES * COMPACT_BYTES;
        const struct slice *slice = stream->slices.at;
        for (; slice != array_last(&stream->slices) && offset >= slice->bytes; slice++)
            offset -= slice->bytes;
        uint8_t record[COMPACT_BYTES];
        uint64_t size;
        int descriptor = open_regular(format_text("%s/data/%s", host->path, slice->name), &size);
        bool is_read =
            descriptor >= 0 && read_at(descriptor, record, sizeof record, offset) == sizeof record;
        close_descriptor(&descriptor);
        if (is_read && is_report(record))
            return clock_instant(&host->host_counter,
                                 read_report_head(&(struct cursor){record, sizeof record}).tick);
    }
    return NO_INSTANT;
}

int64_t nanoseconds_that_fit(const struct workload *load, const struct setup *setup,
                             uint64_t memory_bytes)
{
    const double used = 0.4; /* the pieces around a window are read too */
    uint64_t least = bytes_needed(load, setup, 0);
    uint64_t most = bytes_needed(load, setup, 1);
    if (memory_bytes <= least || most <= least)
        return 0;
    instant end =
        time_at_share(load->capture, setup,
                      used * MIN((double)(memory_bytes - least) / (double)(most - least), 1));
    return end == NO_INSTANT ? 0 : MAX(end - setup->span.start, 0);
}
