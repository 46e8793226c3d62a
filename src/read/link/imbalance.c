#include "read/link/imbalance.h"

#include "base/words.h"

static const char *since_start(const struct profile *profile, instant time)
{
    return format_text("%.3f", (double)(time - profile->setup.span.start) / 1e6);
}

bool report_imbalance(struct profile *profile, enum severity severity, const char *file,
                      const struct imbalance *imbalance, const char *noun, const char *finding)
{
    if (!imbalance->count)
        return false;
    const char *when = since_start(profile, imbalance->span.start);
    if (span_length(imbalance->span))
        when = format_text("%s to %s", when, since_start(profile, imbalance->span.end));
    diagnose(
        &profile->diagnostics, severity, file,
        format_text("%s (at %s ms) %s", counted((double)imbalance->count, noun), when, finding));
    return severity >= SEVERITY_WARNING;
}

const char *host_stream(const char *stem)
{
    return format_text("host/data/*.%s.slice_*", stem);
}

static const char *device_stream(const struct device_setup *device, const char *stem)
{
    return format_text("%s/data/%s.data.%u.slice_*", device->folder, stem, device->id);
}

const char *task_log_stream(const struct profile *profile, const struct device_setup *device)
{
    return device_stream(device, profile->setup.chip->task_log == LOG_HWTS ? "hwts" : "stars_soc");
}

const char *counter_stream(const struct profile *profile, const struct device_setup *device)
{
    return device_stream(device,
                         profile->setup.chip->task_log == LOG_HWTS ? "aicore" : "ffts_profile");
}
