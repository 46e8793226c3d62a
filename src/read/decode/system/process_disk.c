/* host_disk.data: iotop's output. Its samples have no times: one line says when it started. */
#include "read/decode/system/proc.h"

static const struct counter_layer LAYER = {"Disk Usage", .sort_index = 12};

struct state {
    double_list reads, writes, waits; /* KB/s, KB/s, percent */
    uint64_t started;
};

/* Such as "12.5 K/s". */
static bool scan_rate(const char **text, double *kilobytes)
{
    if (!scan_real(text, kilobytes))
        return false;
    *text += strspn(*text, " ");
    const char *units = "BKMG", *unit = **text ? strchr(units, **text) : NULL;
    if (!unit || !starts_with(*text + 1, "/s"))
        return false;
    *text += strlen("K/s");
    for (*kilobytes /= BYTES_PER_KB; unit > units; unit--)
        *kilobytes *= BYTES_PER_KB;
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

/* TIME PID PRIO USER READ WRITE SWAPIN % IO % COMMAND */
static void read_line(struct decoding *decoding, char *line, size_t length)
{
    struct state *state = decoding->state;
    const char *at = skip_words(line, 1);
    uint64_t number;
    double read, written, wait = 0;
    if (!scan_unsigned(&at, &number)) {
        if (length && !strstr(line, "DISK READ") && !strstr(line, "SWAPIN"))
            skip_damaged(decoding, "a line is not a sample");
    } else if (starts_with(line, "start_time")) {
        state->started = number;
    } else if (at = skip_words(at, 2), scan_rate(&at, &read) && scan_rate(&at, &written)) {
        at = skip_words(at, 2);
        scan_real(&at, &wait); /* absent without the kernel's delay accounting */
        array_push(&state->reads, read);
        array_push(&state->writes, written);
        array_push(&state->waits, wait);
    } else {
        skip_damaged(decoding, "a line is not a sample");
    }
}

static void summarise(struct decoding *decoding)
{
    struct state *state = decoding->state;
    double hertz = 0;
    if (!state->reads.count)
        return;
    setting_real(&decoding->folder->sample, "host_disk_freq", &hertz);
    if (!state->started || hertz < 0.001)
        diagnose(&decoding->diagnostics, SEVERITY_WARNING,
                 stream_file(decoding->folder, decoding->reader.stream),
                 "its start_time line or host_disk_freq in sample.json is missing; the samples "
                 "have no times, and are only in the CSV");
    for (uint32_t i = 0; i < state->reads.count && state->started && hertz >= 0.001; i++) {
        instant time;
        if (!monotonic_instant(
                decoding, state->started + (uint64_t)MIN(i / hertz * NS_PER_SECOND + 0.5, 0x1p62),
                &time))
            break;
        plot(curve_named(decoding, &LAYER, "Disk Usage"), time, "Usage(%)", state->waits.at[i]);
        struct table *row =
            db_row(decoding, "HOST_DISK_USAGE",
                   "timestampNs NUMERIC, readRate NUMERIC, writeRate NUMERIC, usage NUMERIC");
        add_instant(row, time);
        add_real(row, state->reads.at[i] * BYTES_PER_KB, 3);
        add_real(row, state->writes.at[i] * BYTES_PER_KB, 3);
        add_real(row, state->waits.at[i], 3);
    }
    struct table *row = csv_row(decoding, "host_disk_usage",
                                "Device_id,Peak Disk Read(KB/s),Recommend Disk Read(KB/s),Peak "
                                "Disk Write(KB/s),Recommend Disk Write(KB/s)");
    add_peak_and_advice(row, &state->reads, 1);
    add_peak_and_advice(row, &state->writes, 1);
}

const struct kind PROCESS_DISK = {{"host_disk.data"},
                                  ON_HOST,
                                  "disk samples are missing, and later ones are shown too early",
                                  .read_line = read_line,
                                  .finish = summarise,
                                  .state_bytes = sizeof(struct state),
                                  .csvs = "host_disk_usage"};
