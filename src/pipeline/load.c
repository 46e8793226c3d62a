#include "pipeline/load.h"

#include "model/contents.h"
#include "read/decode/decode.h"
#include "read/import/placement.h"
#include "read/import/runs.h"
#include "read/link/link.h"
#include "read/link/origins.h"

static bool holds_records(const struct profile *profile)
{
    array_each (tally, &profile->tallies)
        if (tally->records)
            return true;
    return false;
}

static bool load_exported(struct profile *profile, const struct exported_run *run)
{
    bool has_named_steps = false;
    if (!import_run(profile, run))
        return false;
    link_framework(profile);
    array_each (device, &profile->devices)
        has_named_steps |= device->numbered_steps.count > 0;
    if (!has_named_steps)
        link_origins(profile);
    survey_contents(profile);
    profile->failed_read = scope_has_failed_read();
    return true;
}

bool load_profile(struct profile *profile, const struct found_capture *found)
{
    struct capture capture = {0};
    struct records records = {0};
    texts_init(&profile->texts);
    if (found->exported)
        return load_exported(profile, found->exported);
    if (found->path != found->run) {
        list_capture(&capture, found->path, &profile->diagnostics);
        if (!capture.folders.count)
            return false;
        read_metadata(&capture, &profile->setup, &profile->diagnostics);
        decode_capture(&capture, &profile->setup, &profile->texts, &records, &profile->diagnostics);
        link_profile(profile, &records);
    }
    if (found->run) {
        struct run run;
        read_run(&run, found->run, &capture, &profile->setup, &profile->diagnostics);
        decode_framework(&run, profile);
        link_framework(profile);
    }
    profile->contents = HAS_START_TIMES;
    survey_contents(profile);
    link_origins(profile);
    profile->setup.placement = NO_PLACEMENT;
    if (found->run_relative)
        read_placement(found->run, &profile->setup.rank, &profile->setup.placement);
    profile->failed_read = scope_has_failed_read();
    if (!holds_records(profile))
        diagnose(&profile->diagnostics, SEVERITY_ERROR, "",
                 "the capture holds no record that can be read");
    return true;
}

uint64_t estimate_memory(const struct found_capture *found)
{
    enum { OVERHEAD_BYTES = 16 << 20 };
    struct capture capture;
    diagnostic_list reported_when_loaded = {0};
    if (found->exported)
        return OVERHEAD_BYTES + exported_bytes(found->exported);
    list_capture(&capture, found->path, &reported_when_loaded);
    return OVERHEAD_BYTES + capture_bytes(&capture) +
           (found->run ? framework_bytes(found->run) : 0);
}
