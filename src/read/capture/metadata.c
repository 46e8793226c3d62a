#include <stdlib.h>

#include "base/number.h"
#include "base/texts.h"
#include "read/capture/capture.h"
#include "read/capture/find.h"

/* A metadata file, and the keys without which it is of no use. */
struct metadata_file {
    const char *name;
    const char *needs[2];
    const char *consequence; /* when no other folder has a copy */
};

enum { INFO, SAMPLE, START, END, HOST_ANCHOR, DEVICE_ANCHOR, DOCUMENTS };

static const struct metadata_file DOCUMENT[DOCUMENTS] = {
    [INFO] = {"info.json",
              {"platform_version"},
              "the chip is unknown and the clock rates are guessed"},
    [SAMPLE] = {"sample.json",
                {NULL},
                "the profiling switches are unknown, so counters have no meaning"},
    [START] = {"start_info",
               {"collectionTimeBegin", "clockMonotonicRaw"},
               "times count from the machine's boot"},
    [END] = {"end_info",
             {"collectionTimeEnd"},
             "the job was cut short, and the last record ends the capture"},
    [HOST_ANCHOR] = {"host_start.log",
                     {"clock_monotonic_raw", "cntvct"},
                     "times are shifted by an unknown amount"},
    [DEVICE_ANCHOR] = {"dev_start.log",
                       {"cntvct"},
                       "the first task is placed at the start of the capture"},
};

struct documents {
    settings of[DOCUMENTS];
    const char *problem[DOCUMENTS];
};

static const char *document_name(const struct folder *folder, const struct metadata_file *document)
{
    return format_text("%s%s", document->name, document == &DOCUMENT[SAMPLE] ? "" : folder->suffix);
}

static const char *read_document(const struct folder *folder, const struct metadata_file *document,
                                 settings *into)
{
    const char *path = path_join(folder->path, document_name(folder, document));
    const char *problem =
        (ends_with(document->name, ".log") ? read_log_settings : read_json_settings)(path, into);
    for (size_t i = 0; !problem && i < COUNT_OF(document->needs) && document->needs[i]; i++) {
        uint64_t value, unit = starts_with(document->needs[i], "collectionTime") ? NS_PER_US : 1;
        if (!setting_unsigned(into, document->needs[i], &value) || value > LATEST_NS / unit)
            problem = format_text("has no valid %s", document->needs[i]);
    }
    return problem;
}

/* Reports each broken file, and puts another folder's copy in its place where that is sound. */
static void mend_documents(const struct capture *capture, struct documents *all, unsigned which,
                           diagnostic_list *diagnostics)
{
    const struct folder *donor = NULL;
    for (uint32_t i = capture->folders.count; i--;)
        if (!all[i].problem[which] && which != DEVICE_ANCHOR && which != END)
            donor = &capture->folders.at[i];
    array_each (folder, &capture->folders) {
        struct documents *own = &all[array_index(&capture->folders, folder)];
        if (!own->problem[which] || (which == DEVICE_ANCHOR && folder->device == NO_INDEX))
            continue;
        own->of[which] =
            donor ? all[array_index(&capture->folders, donor)].of[which] : (settings){0};
        const char *consequence = DOCUMENT[which].consequence;
        if (donor && which == HOST_ANCHOR && folder->device != NO_INDEX)
            consequence = "device times may be shifted by up to a second";
        else if (donor && which == INFO && folder->device != NO_INDEX)
            consequence = "the device's clock rate is taken as nominal, and core times are unknown";
        else if (donor)
            consequence = format_text("using the one in %s", donor->name);
        diagnose(diagnostics, SEVERITY_WARNING,
                 path_join(folder->name, document_name(folder, &DOCUMENT[which])),
                 format_text("%s; %s", own->problem[which], consequence));
    }
}

static uint64_t number_or_zero(const settings *list, const char *key, uint64_t largest)
{
    uint64_t value = 0;
    return setting_unsigned(list, key, &value) && value <= largest ? value : 0;
}

static const char *text_or_empty(const settings *list, const char *key)
{
    const char *text = setting_text(list, key);
    return text ? text : "";
}

/* `fallback`, with a warning, if info.json was read but holds no credible rate. */
static double rate_mhz(const struct folder *folder, const struct documents *documents,
                       const char *key, double fallback, diagnostic_list *diagnostics)
{
    double mhz = 0;
    if (setting_real(&folder->info, key, &mhz) && mhz >= 0.001 && mhz <= 1e5)
        return mhz;
    if (!documents->problem[INFO])
        diagnose(diagnostics, SEVERITY_WARNING,
                 path_join(folder->name, document_name(folder, &DOCUMENT[INFO])),
                 format_text("has no valid %s; assuming %u MHz", key, (unsigned)fallback));
    return fallback;
}

static void set_clocks(struct folder *folder, const struct documents *documents,
                       const struct chip *chip, diagnostic_list *diagnostics)
{
    const settings *start = &documents->of[START], *anchor = &documents->of[HOST_ANCHOR];
    int64_t began = (int64_t)number_or_zero(start, "clockMonotonicRaw", LATEST_NS);
    int64_t anchored = (int64_t)number_or_zero(anchor, "clock_monotonic_raw", LATEST_NS);
    if (!anchor->count)
        anchored = began;
    if (!start->count)
        began = anchored;
    folder->span.start =
        start->count ? (int64_t)number_or_zero(start, "collectionTimeBegin", LATEST_NS) * NS_PER_US
                     : began;
    folder->span.end =
        documents->problem[END]
            ? NO_INSTANT
            : (int64_t)number_or_zero(&documents->of[END], "collectionTimeEnd", LATEST_NS) *
                  NS_PER_US;
    folder->boot = folder->span.start - began;
    instant wall = MAX(0, MIN(folder->span.start + (anchored - began), (int64_t)LATEST_NS));

    /* The device's counter was read this many host ticks after the host's. */
    uint64_t lag = number_or_zero(anchor, "cntvct_diff", UINT32_MAX);
    /* Without a frequency, the host's records are in monotonic nanoseconds. */
    struct clock *host = &folder->host_counter;
    if (setting_is(&folder->info, "CPU.Frequency", "")) {
        *host = (struct clock){(uint64_t)anchored + lag, wall + (int64_t)lag, 1};
    } else {
        double mhz = rate_mhz(folder, documents, "CPU.Frequency", USUAL_HOST_MHZ, diagnostics);
        uint64_t tick = anchor->count ? number_or_zero(anchor, "cntvct", LATEST_NS)
                                      : (uint64_t)MIN((double)began * mhz / NS_PER_US, 0x1p63);
        *host = (struct clock){tick + lag, wall + (int64_t)((double)lag * NS_PER_US / mhz),
                               NS_PER_US / mhz};
    }
    folder->anchor_lag = lag;
    folder->monotonic = (struct clock){(uint64_t)began, folder->span.start, 1};
    if (folder->device == NO_INDEX)
        return;
    folder->monotonic = (struct clock){
        number_or_zero(&documents->of[DEVICE_ANCHOR], "clock_monotonic_raw", LATEST_NS),
        host->anchor, 1};
    double mhz =
        rate_mhz(folder, documents, "DeviceInfo.hwts_frequency", chip->counter_mhz, diagnostics);
    folder->device_anchored = !documents->problem[DEVICE_ANCHOR];
    folder->device_counter =
        (struct clock){number_or_zero(&documents->of[DEVICE_ANCHOR], "cntvct", LATEST_NS),
                       host->anchor, NS_PER_US / mhz};
}

/* "0x8,0xa,..." */
static struct event_list parse_events(const char *text)
{
    struct event_list events = {0};
    for (char *end; events.count < MOST_EVENTS; text = end + 1) {
        unsigned long code = strtoul(text, &end, 16);
        if (end == text)
            break;
        events.codes[events.count++] = (uint32_t)code;
        if (*end != ',')
            break;
    }
    return events;
}

static void read_switches(struct setup *setup, const settings *sample)
{
    const char *level = setting_text(sample, "profLevel");
    level = level ? level : text_or_empty(sample, "prof_level");
    setup->level0 = same_text(level, "l0") || same_text(level, "level0");
    setup->samples_cores = setting_is(sample, "ai_core_profiling_mode", "sample-based");
    setup->counts_tasks = setting_is(sample, "ai_core_profiling", "on") && !setup->samples_cores;
    setup->metric_groups[CORE_CUBE] = text_or_empty(sample, "ai_core_metrics");
    setup->metric_groups[CORE_VECTOR] = text_or_empty(sample, "aiv_metrics");
    setup->events[CORE_CUBE] = parse_events(text_or_empty(sample, "ai_core_profiling_events"));
    setup->events[CORE_VECTOR] = parse_events(text_or_empty(sample, "aiv_profiling_events"));
    setup->l2_events = parse_events(text_or_empty(sample, "l2CacheTaskProfilingEvents"));
    const char *of_tlb = strcasestr(text_or_empty(sample, "npuEvents"), "SMMU:");
    setup->tlb_events = parse_events(of_tlb ? of_tlb + strlen("SMMU:") : "");
}

static void read_machine(struct setup *setup, const struct folder *folder,
                         diagnostic_list *diagnostics)
{
    const settings *info = &folder->info;
    uint64_t platform = 0, rank = 0;
    bool stated = setting_unsigned(info, "platform_version", &platform);
    setup->chip = stated ? chip_for_platform(platform) : NULL;
    if (stated && !setup->chip)
        diagnose(diagnostics, SEVERITY_WARNING,
                 path_join(folder->name, document_name(folder, &DOCUMENT[INFO])),
                 format_text("unknown chip (platform_version %s); its records are read as an Atlas "
                             "A2's, and may be wrong",
                             setting_text(info, "platform_version")));
    if (!setup->chip)
        setup->chip = unknown_chip();
    setup->driver = number_or_zero(info, "drvVersion", UINT32_MAX);
    setup->rank =
        setting_unsigned(info, "rank_id", &rank) && rank < INT32_MAX ? (int64_t)rank : NO_RANK;
    setup->pid = (uint32_t)number_or_zero(info, "pid", UINT32_MAX);
    setup->host_name = text_or_empty(info, "hostname");
    setup->program = text_or_empty(info, "pid_name");
    setup->host_uid = text_or_empty(info, "hostUid");
}

static struct device_setup describe_device(const struct folder *folder)
{
    const settings *info = &folder->info;
    struct device_setup device = {
        .pid = (uint32_t)number_or_zero(info, "pid", UINT32_MAX),
        .folder = folder->name,
        .span = folder->span,
        .anchor = folder->device_counter.anchor,
        .cores = {(uint32_t)number_or_zero(info, "DeviceInfo.ai_core_num", UINT16_MAX),
                  (uint32_t)number_or_zero(info, "DeviceInfo.aiv_num", UINT16_MAX)}};
    parse_device_folder(folder->name, &device.id);
    if (setting_real(info, "DeviceInfo.aic_frequency", &device.nominal_mhz))
        device.nominal_mhz = MAX(0, MIN(device.nominal_mhz, 1e6));
    return device;
}

void read_metadata(struct capture *capture, struct setup *setup, diagnostic_list *diagnostics)
{
    struct documents *all = memory_zeroed(capture->folders.count, sizeof *all);
    for (unsigned which = 0; which < DOCUMENTS; which++) {
        for (uint32_t i = 0; i < capture->folders.count; i++)
            all[i].problem[which] =
                read_document(&capture->folders.at[i], &DOCUMENT[which], &all[i].of[which]);
        mend_documents(capture, all, which, diagnostics);
    }
    for (uint32_t i = 0; i < capture->folders.count; i++) {
        struct folder *folder = &capture->folders.at[i];
        folder->info = all[i].of[INFO];
        folder->sample = all[i].of[SAMPLE];
        if (i == 0)
            read_machine(setup, folder, diagnostics);
        if (i == 0 || folder->device == 0) /* the first device knows the switches best */
            read_switches(setup, &folder->sample);
        set_clocks(folder, &all[i], setup->chip, diagnostics);
        if (i == 0) {
            setup->span = folder->span;
            setup->boot = folder->boot;
            if (!setting_is(&folder->info, "CPU.Frequency", ""))
                setup->host_mhz = NS_PER_US / folder->host_counter.ns_per_tick;
        }
        setup->cut_short |= folder->span.end == NO_INSTANT;
        if (folder->device == NO_INDEX)
            setup->has_host = true;
        else
            array_push(&setup->devices, describe_device(folder));
    }
}
