/* host_disk.data: iotop's output. Its samples have no times: one line says when it started. */
#include "read/decode/system/proc.h"

static const struct sampled_kind SAMPLES =
    SAMPLED_KIND("host_disk", {"read", "B/s"}, {"write", "B/s"}, {"io_wait", "%"});

/* Such as "12.5 K/s". */
static bool scan_rate(const char **text, double *bytes)
{
    if (!scan_real(text, bytes))
        return false;
    *text += strspn(*text, " ");
    const char *units = "BKMG", *unit = **text ? strchr(units, **text) : NULL;
    if (!unit || !starts_with(*text + 1, "/s"))
        return false;
    *text += strlen("K/s");
    for (; unit > units; unit--)
        *bytes *= BYTES_PER_KIB;
    return true;
}

static const char *skip_words(const char *text, unsigned count)
{
    while (count--) {
        text += strspn(text, " ");
        text += strcspn(text, " ");
    }
    return text;
}

/* TIME PID PRIO USER READ WRITE SWAPIN % IO % COMMAND. The state is when it started. */
static void read_line(struct decoding *decoding, char *line, size_t length)
{
    const char *at = skip_words(line, 1);
    uint64_t number;
    double read, written, wait = 0;
    if (!scan_unsigned(&at, &number)) {
        if (length && !strstr(line, "DISK READ") && !strstr(line, "SWAPIN"))
            skip_damaged(decoding, "a line is not a sample");
    } else if (starts_with(line, "start_time")) {
        *(uint64_t *)decoding->state = number;
    } else if (at = skip_words(at, 2), scan_rate(&at, &read) && scan_rate(&at, &written)) {
        at = skip_words(at, 2);
        scan_real(&at, &wait); /* absent without the kernel's delay accounting */
        keep_sample(decoding, &SAMPLES, NO_INSTANT, ONLY_CHANNEL, (double[]){read, written, wait});
    } else {
        skip_damaged(decoding, "a line is not a sample");
    }
}

static void give_times(struct decoding *decoding)
{
    uint64_t started = *(uint64_t *)decoding->state;
    double hertz = 0;
    if (!decoding->series.count)
        return;
    setting_real(&decoding->folder->sample, "host_disk_freq", &hertz);
    bool timed = started && hertz >= 0.001;
    if (!timed)
        diagnose(&decoding->diagnostics, SEVERITY_WARNING,
                 stream_file(decoding->folder, decoding->reader.stream),
                 "its start_time line or host_disk_freq in sample.json is missing; the samples "
                 "have no times, and are only in the CSV");
    struct series *series = decoding->series.at;
    for (uint32_t i = 0; timed && i < series->points.count; i++)
        timed = monotonic_instant(decoding,
                                  started + (uint64_t)MIN(i / hertz * NS_PER_SECOND + 0.5, 0x1p62),
                                  &series->points.at[i].time);
}

const struct kind PROCESS_DISK = {
    .stems = {"host_disk.data"},
    .sides = ON_HOST,
    .loss = "disk samples are missing, and later ones are shown too early",
    .read_line = read_line,
    .finish = give_times,
    .state_bytes = sizeof(uint64_t)};
