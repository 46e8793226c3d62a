#include "pipeline/load.h"

#include "decode/decode.h"
#include "link/link.h"

static bool holds_records(const struct profile *profile)
{
    array_each (tally, &profile->tallies)
        if (tally->records)
            return true;
    return false;
}

bool load_profile(struct profile *profile, const char *path)
{
    struct capture capture;
    struct records records = {0};
    texts_init(&profile->texts);
    list_capture(&capture, path, &profile->diagnostics);
    if (!capture.folders.count)
        return false;
    read_metadata(&capture, &profile->setup, &profile->diagnostics);
    decode_capture(&capture, &profile->setup, &profile->texts, &records, &profile->diagnostics);
    link_profile(profile, &records);
    if (!holds_records(profile))
        diagnose(&profile->diagnostics, SEVERITY_ERROR, "",
                 "the capture holds no record that can be read");
    return true;
}

uint64_t estimate_memory(const char *path)
{
    enum { OVERHEAD_BYTES = 16 << 20 };
    struct capture capture;
    diagnostic_list reported_when_loaded = {0};
    list_capture(&capture, path, &reported_when_loaded);
    return OVERHEAD_BYTES + capture_bytes(&capture);
}
